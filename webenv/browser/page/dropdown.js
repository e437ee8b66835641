// Opens the list of a <select> inside the page, where screenshots show it and clicks and keys reach it.
//
// Chromium's usual list is a window of its own, which no screenshot shows and which blocks frames that are drawn on
// demand. With `appearance: base-select` it draws the list in the page instead. A select has that only while it is open.

const OPEN_MARK = "data-webenv-open";
const KEPT_STYLES = ["width", "height", "padding", "margin", "border", "border-radius", "font", "color", "background-color"];
const LIST_STYLES = `
  [${OPEN_MARK}], [${OPEN_MARK}]::picker(select) { appearance: base-select !important }
  [${OPEN_MARK}] { align-items: center; min-width: 0; min-height: 0; overflow: hidden; white-space: nowrap }
  [${OPEN_MARK}]::picker(select) { border: 1px solid #767676; color: #000; background: #fff }
  [${OPEN_MARK}] option:focus { outline: none; color: #fff; background: #1967d2 }
  [${OPEN_MARK}] option:disabled { color: #8a8a8a }`;
// Chromium joins the letters that are typed at a select into one search, until this long has passed without one.
const TYPE_AHEAD_MS = 1000;

const dropdown = { select: null, sheet: null, root: null };

const isDropdown = (element) => element?.localName === "select" && !element.multiple && element.size <= 1;
const isDrawnInPage = (select) => getComputedStyle(select, "::picker(select)").appearance === "base-select";
const openDropdown = () => (dropdown.select && isOpen(dropdown.select) ? dropdown.select : null);

function opensList({ key, altKey }) {
  return key === " " || key === "Enter" || key === "F4" || (altKey && /^Arrow(Up|Down)$/.test(key));
}

// The focus moves to the options of an open list. To the page it seems to stay on the select.
function hideInnerFocus(event) {
  if (event.currentTarget.contains(event.relatedTarget)) event.stopImmediatePropagation();
}

// Whatever opens the select next opens its list in the page. It keeps its size, so that nothing around it moves.
function drawListInPage(select) {
  if (select === dropdown.select || isDrawnInPage(select)) return;
  closeDropdown();
  const style = getComputedStyle(select);
  const kept = [...KEPT_STYLES, "box-sizing"].map((name) => `${name}: ${style.getPropertyValue(name)} !important`);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${LIST_STYLES} [${OPEN_MARK}] { ${kept.join(";")} }`);
  Object.assign(dropdown, { select, sheet, root: select.getRootNode() });
  dropdown.root.adoptedStyleSheets = [...dropdown.root.adoptedStyleSheets, sheet];
  select.setAttribute(OPEN_MARK, "");
  for (const name of ["focus", "blur", "focusin", "focusout"]) listen(select, name, hideInnerFocus, true);
  select.getBoundingClientRect(); // The new style must be in force before the event's default action.
}

// Chromium closes a list whose appearance changes.
function closeDropdown() {
  const { select, sheet, root } = dropdown;
  if (!select) return;
  if (select.contains(focusedElement())) select.focus({ preventScroll: true, focusVisible: false });
  select.removeAttribute(OPEN_MARK);
  root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
  select.getBoundingClientRect();
  dropdown.select = null;
}

// Gives a select its own look and keys back once its list has closed. A list also closes when the focus leaves it.
function restoreClosedDropdown() {
  if (!openDropdown()?.contains(focusedElement())) closeDropdown();
}

function isInSightInList(option) {
  const { left, top, width, height } = option.getBoundingClientRect();
  return elementAt(left + width / 2, top + height / 2) === option;
}

// The list's own pane is out of a script's reach, so the last option in sight is brought to the other edge.
function scrollList(select, direction) {
  const inSight = listedOptions(select).filter(isInSightInList);
  const option = inSight.at(direction === "up" ? 0 : -1);
  const before = option?.getBoundingClientRect().top;
  option?.scrollIntoView({ block: direction === "up" ? "end" : "start", container: "nearest", behavior: "instant" });
  return option?.getBoundingClientRect().top !== before;
}

// A press on a label is passed on to its control, at the label's point.
function pressedControl(event) {
  const hit = elementAt(event.clientX, event.clientY);
  return hit?.localName === "select" ? hit : (hit?.closest("label")?.control ?? hit);
}

listen(window, "mousedown", (event) => {
  const select = event.isTrusted && event.button === 0 && pressedControl(event);
  if (!isDropdown(select)) return;
  if (!openDropdown()) select.focus({ preventScroll: true });
  drawListInPage(select);
}, true);

listen(window, "keydown", (event) => {
  restoreClosedDropdown();
  const select = focusedElement().closest("select");
  if (!select || !event.isTrusted) return;
  // Awaited like a timer of the page's, so that the next action starts a new search however soon it comes.
  if (/^\S$/u.test(event.key)) native.setTimeout(endWork.bind(null, beginWork("timer", "type-ahead")), TYPE_AHEAD_MS + 50);
  if (isDropdown(select) && opensList(event)) drawListInPage(select);
}, true);

// As with the usual list, the page hears no keys while it is open.
for (const name of ["keydown", "keypress", "keyup"]) {
  listen(window, name, (event) => openDropdown() && event.stopImmediatePropagation(), true);
}

wrap(HTMLSelectElement.prototype, "showPicker", function (original, args) {
  if (!isDropdown(this)) return;
  drawListInPage(this);
  original.apply(this, args);
});
