// A select, drawn as a searchable dropdown or as chips. The select stays, hidden, and holds the value.
const MOST_CHIPS = 6;
const LONGEST_CHIP = 24;
const style = drawn.choices;
let named = 0;

const selectOf = (part) => part.closest(".choice").previousElementSibling;

function optionsOf(select, wanted = "") {
  const offered = [...select.options].filter((option) => !option.hidden && (option.value || !select.required));
  return offered.filter((option) => option.label.toLowerCase().includes(wanted)).map((option) => {
    const item = make("div", { role: "option", "data-index": option.index, "aria-selected": option.selected }, option.label);
    if (option.matches(":disabled")) item.ariaDisabled = true;
    return item;
  });
}

function fitsChips(select) {
  const labels = optionsOf(select).map((option) => option.textContent);
  return labels.length <= MOST_CHIPS && labels.every((label) => label.length <= LONGEST_CHIP) && select.parentElement.matches(".field");
}

// Scripts may set a select, disable it or change its options, and no event tells.
function refresh(select) {
  const control = select.nextElementSibling.firstElementChild;
  const state = JSON.stringify([select.selectedIndex, select.matches(":disabled"), select.innerHTML]);
  if (control.dataset.state === state) return;
  control.dataset.state = state;
  control.ariaDisabled = select.matches(":disabled") || null;
  control.replaceChildren(...(control.role === "listbox" ? optionsOf(select) : [select.selectedOptions[0]?.label ?? ""]));
}

function redraw(select) {
  const asChips = style === "chips" && fitsChips(select);
  const control = make("div", asChips
    ? { role: "listbox", "aria-orientation": "horizontal", tabindex: 0 }
    : { role: "combobox", "aria-haspopup": "dialog", "aria-expanded": false, tabindex: 0 });
  const [label] = select.labels;
  if (label && !select.ariaLabel) control.setAttribute("aria-labelledby", (label.id ||= `choice-label-${++named}`));
  for (const name of ["aria-label", "aria-invalid", "aria-describedby"]) {
    if (select.hasAttribute(name)) control.setAttribute(name, select.getAttribute(name));
  }
  control.ariaRequired = select.required || null;
  const frame = make("div", { class: "choice" }, control);
  if (!asChips && select.offsetWidth) frame.style.width = `${select.offsetWidth}px`;
  select.classList.add("redrawn");
  select.after(frame);
}

function refreshAll() {
  for (const select of document.querySelectorAll("select:not([multiple], [hidden], .redrawn)")) redraw(select);
  for (const select of document.querySelectorAll("select.redrawn")) refresh(select);
}

function choose(item) {
  if (item.ariaDisabled) return;
  const select = selectOf(item);
  const index = Number(item.dataset.index);
  close();
  select.nextElementSibling.firstElementChild.focus({ preventScroll: true });
  if (index === select.selectedIndex) return;
  select.selectedIndex = index;
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
}

function close() {
  const popup = document.querySelector(".choice > [popover]");
  if (!popup) return;
  popup.previousElementSibling.ariaExpanded = false;
  popup.remove();
}

function toggle(control) {
  const wasOpen = control.ariaExpanded === "true";
  close();
  if (wasOpen || control.ariaDisabled) return;
  const search = make("input", { type: "search", "aria-label": "Search the options", placeholder: "Search", autocomplete: "off" });
  const list = make("div", { role: "listbox", "aria-label": "Options" }, ...optionsOf(selectOf(control)));
  const popup = make("div", { popover: "manual" }, search, list);
  control.after(popup);
  control.ariaExpanded = true;
  popup.showPopover({ source: control });
  search.focus({ preventScroll: true });
}

function start() {
  on("click", ".choice > [role=combobox]", toggle);
  on("click", ".choice [role=option]", choose);
  on("click", "body", (body, event) => event.composedPath().some((each) => each.matches?.(".choice")) || close());
  on("input", ".choice input", (search) => {
    search.nextElementSibling.replaceChildren(...optionsOf(selectOf(search), search.value.trim().toLowerCase()));
  });
  on("keydown", ".choice", (frame, event) => {
    const { key, target } = event;
    const items = [...frame.querySelectorAll("[role=option]:not([aria-disabled])")];
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
    const chip = target.role === "listbox" && items[items.findIndex((item) => item.ariaSelected === "true") + step];
    if (key === "Escape" && frame.lastElementChild.popover) close();
    else if (target.role === "combobox" && ["Enter", " ", "ArrowDown"].includes(key)) toggle(target);
    else if (target.type === "search" && key === "Enter") items.slice(0, 1).forEach(choose);
    else if (chip) choose(chip);
    else return;
    event.preventDefault();
  });
  for (const type of ["click", "change"]) window.addEventListener(type, refreshAll);
  new MutationObserver(refreshAll).observe(document.body, { childList: true, subtree: true });
  refreshAll();
}

if (style) start();
