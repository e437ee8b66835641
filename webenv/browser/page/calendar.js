// Draws the picker of a date, a time or a colour inside the page, where screenshots show it and clicks reach it.

const PICKER_STYLES = `
  :host { all: initial; position: fixed; padding: 8px; border: 1px solid #767676; border-radius: 4px; background: #fff }
  div { display: grid; gap: 1px; color: #000; font: 13px/26px sans-serif; text-align: center }
  div + div { margin-top: 6px }
  button { all: unset; min-width: 26px; height: 26px; border-radius: 3px }
  button[aria-current] { outline: 1px solid #767676 }
  button[aria-pressed] { color: #fff; background: #1967d2 }
  button:disabled { color: #b0b0b0 }`;
const WEEKDAYS = ["Su", "Mo", "Tu", "We", "Th", "Fr", "Sa"];
const COLOR_LEVELS = ["00", "55", "aa", "ff"];
const DAY_MS = 86400000;

// `month` is the first day of the month that is shown, `value` the field's when it was drawn. `onPress` has what each button does.
const picker = { field: null, host: null, month: null, value: "", onPress: new WeakMap() };

const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const twoDigits = (number) => String(number).padStart(2, "0");
const isoDay = (date) => date.toISOString().slice(0, 10);
const spelt = (date, parts) => date.toLocaleDateString("en-US", { timeZone: "UTC", ...parts });
const shownMonth = (months, day = 1) => new Date(Date.UTC(picker.month.getUTCFullYear(), picker.month.getUTCMonth() + months, day));

function isoWeek(date) {
  const thursday = new Date(date.getTime() + (3 - ((date.getUTCDay() + 6) % 7)) * DAY_MS);
  const week = Math.floor((thursday - Date.UTC(thursday.getUTCFullYear(), 0, 1)) / (7 * DAY_MS)) + 1;
  return `${thursday.getUTCFullYear()}-W${twoDigits(week)}`;
}

function grid(columns, ...cells) {
  const element = document.createElement("div");
  element.style.gridTemplateColumns = columns;
  element.append(...cells.map((cell) => (cell instanceof Node ? cell : Object.assign(document.createElement("span"), { textContent: cell }))));
  return element;
}

function pickerButton(textContent, ariaLabel, onPress) {
  const button = Object.assign(document.createElement("button"), { textContent, ariaLabel, type: "button" });
  picker.onPress.set(button, onPress);
  return button;
}

// A button that sets the field. The picker stays open if there is more to choose.
function valueButton(text, label, value, { isLast = true } = {}) {
  const { field } = picker;
  const button = pickerButton(text, label, () => {
    setValue(field, value);
    if (isLast) closePicker();
    else drawPicker();
  });
  const part = value.slice(0, isLast ? value.length : "2025-03-14".length);
  if (value && value === field.value) button.ariaPressed = "true";
  button.disabled = Boolean(value) && (isLast || value.includes("T")) && (part < field.min.slice(0, part.length) || (field.max !== "" && part > field.max));
  return button;
}

function pagingRow(title, turns) {
  const turn = (sign, label, months) => pickerButton(sign, label, () => {
    picker.month = shownMonth(months);
    drawPicker();
  });
  const [before, after] = turns === "months" ? [[turn("‹", "Previous month", -1)], [turn("›", "Next month", 1)]] : [[""], [""]];
  return grid("auto auto 1fr auto auto", turn("«", "Previous year", -12), ...before, title, ...after, turn("»", "Next year", 12));
}

function dayPanel(valueOfDay, options) {
  const days = upTo(shownMonth(1, 0).getUTCDate()).map((index) => {
    const date = shownMonth(0, index + 1);
    const button = valueButton(index + 1, spelt(date, { dateStyle: "long" }), valueOfDay(date), options);
    if (isoDay(date) === isoDay(new Date())) button.ariaCurrent = "date";
    return button;
  });
  const blanks = upTo(picker.month.getUTCDay()).map(() => "");
  return [pagingRow(spelt(picker.month, { month: "long", year: "numeric" }), "months"), grid("repeat(7, minmax(30px, 1fr))", ...WEEKDAYS, ...blanks, ...days)];
}

function timePanel(prefix) {
  const [hour, minute] = (/\d\d:\d\d/.exec(picker.field.value)?.[0] ?? "00:00").split(":");
  const hours = upTo(24).map(twoDigits).map((each) => valueButton(each, `Hour ${each}`, `${prefix}${each}:${minute}`, { isLast: false }));
  const minutes = upTo(60).map(twoDigits).map((each) => valueButton(each, `Minute ${each}`, `${prefix}${hour}:${each}`));
  return [grid("1fr", "Hour"), grid("repeat(12, auto)", ...hours), grid("1fr", "Minute"), grid("repeat(12, auto)", ...minutes)];
}

const PANELS = {
  __proto__: null,
  date: () => dayPanel(isoDay),
  week: () => dayPanel(isoWeek),
  time: () => timePanel(""),
  "datetime-local"() {
    const [day, time] = picker.field.value.split("T");
    return [...dayPanel((date) => `${isoDay(date)}T${time ?? "00:00"}`, { isLast: false }), ...timePanel(`${day || isoDay(new Date())}T`)];
  },
  month() {
    const months = upTo(12).map((index) => shownMonth(index - picker.month.getUTCMonth()));
    const buttons = months.map((date) => valueButton(spelt(date, { month: "short" }), spelt(date, { month: "long", year: "numeric" }), isoDay(date).slice(0, 7)));
    return [pagingRow(spelt(picker.month, { year: "numeric" }), "years"), grid("repeat(4, 52px)", ...buttons)];
  },
  color() {
    const colors = COLOR_LEVELS.flatMap((red) => COLOR_LEVELS.flatMap((green) => COLOR_LEVELS.map((blue) => `#${red}${green}${blue}`)));
    const swatches = colors.map((color) => valueButton("", color, color));
    swatches.forEach((swatch) => (swatch.style.cssText = `background: ${swatch.ariaLabel}; outline: 1px solid #ccc`));
    return [grid("repeat(8, auto)", ...swatches)];
  },
};

function drawPicker() {
  const { field, host } = picker;
  const clearing = field.type === "color" || field.required ? [] : [grid("1fr", valueButton("Clear", "Clear", ""))];
  shadowOf(host).replaceChildren(...PANELS[field.type](), ...clearing);
  picker.value = field.value;
  placePicker();
}

function placePicker() {
  const { field, host } = picker;
  const box = field.getBoundingClientRect();
  const top = box.bottom + host.offsetHeight <= innerHeight ? box.bottom : box.top - host.offsetHeight;
  host.style.cssText = `left: ${Math.max(0, Math.min(box.left, innerWidth - host.offsetWidth))}px; top: ${Math.max(0, top)}px`;
}

function openPicker(field) {
  closePicker();
  if (field.readOnly || field.matches(":disabled")) return;
  const host = Object.assign(document.createElement("div"), { popover: "manual", role: "dialog", ariaLabel: "Picker" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(PICKER_STYLES);
  host.attachShadow({ mode: "closed" }).adoptedStyleSheets = [sheet];
  const shown = /^(time|color)$/.test(field.type) || !field.value ? new Date() : new Date(field.type === "month" ? field.value : field.valueAsNumber);
  Object.assign(picker, { field, host, month: new Date(Date.UTC(shown.getUTCFullYear(), shown.getUTCMonth())) });
  // All that lies outside a modal dialog is inert.
  const modal = closest(field, (element) => element.matches("dialog:modal"));
  if (modal) modal.append(host);
  else document.body.before(host);
  host.showPopover();
  field.focus({ preventScroll: true });
  drawPicker();
}

function closePicker() {
  picker.host?.remove();
  Object.assign(picker, { field: null, host: null });
}

// As with the usual picker, the page hears nothing of the pointer on it, and the field keeps the focus.
for (const name of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"]) {
  listen(window, name, (event) => {
    const hit = picker.host && event.isTrusted && elementAt(event.clientX, event.clientY);
    if (!hit) return;
    if (!isWithin(hit, picker.host)) return void (name === "mousedown" && !isOnPickerIcon(picker.field, event) && closePicker());
    event.stopImmediatePropagation();
    if (name === "mousedown") event.preventDefault();
    if (name === "click" && !hit.disabled) picker.onPress.get(hit)?.();
  }, true);
}
