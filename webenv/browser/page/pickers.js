// Keeps Chromium's pickers of dates, times and colours closed, and opens those of calendar.js in their place.
// Like a select's usual list, each of Chromium's is a window of its own.

const PICKER_ICON_PIXELS = 24;

let pickerAdvice = "";

const hasPicker = (field) => field?.localName === "input" && field.type in PANELS;

// How to set a field without its picker. Empty if it has none.
function adviceOn(field) {
  if (field?.localName === "select") return field.multiple && field.size === 1 ? "select [id] [label]" : "";
  return hasPicker(field) ? `type [id] [${SET_BY_VALUE[field.type]}]` : "";
}

// A click elsewhere on a date chooses the part of it that the keys go to.
function isOnPickerIcon(field, { clientX, clientY }) {
  const { right, left } = field.getBoundingClientRect();
  const iconLeft = field.type === "color" ? left : right - parseFloat(getComputedStyle(field).paddingRight) - PICKER_ICON_PIXELS;
  return elementAt(clientX, clientY) === field && clientX >= iconLeft;
}

function keepListClosed(field, event) {
  if (field?.localName !== "select" || !adviceOn(field)) return;
  event.preventDefault();
  pickerAdvice = adviceOn(field);
}

listen(window, "mousedown", (event) => keepListClosed(pressedControl(event), event), true);

listen(window, "click", (event) => {
  const [target] = event.composedPath();
  // A closed shadow root hides the field that was clicked, which has the focus.
  const isHidden = target instanceof Element && shadowOf(target) && isWithin(focusedElement(), target);
  const field = isHidden ? focusedElement() : target;
  if (!hasPicker(field)) return;
  event.preventDefault();
  if (picker.field === field) closePicker();
  else if (field.type === "color" || isOnPickerIcon(field, event)) openPicker(field);
}, true);

listen(window, "keydown", (event) => {
  const field = focusedElement();
  const submits = event.key === "Enter" && field.localName === "input" && field.type !== "color";
  if (picker.field && /^(Escape|Enter)$/.test(event.key)) {
    event.preventDefault();
    event.stopImmediatePropagation();
    closePicker();
  } else if (opensList(event) && !submits) {
    keepListClosed(field, event);
    if (!hasPicker(field)) return;
    event.preventDefault();
    openPicker(field);
  }
}, true);

// Enter sends the form from a part of a date, but opens the picker from its button. A script cannot tell which has the focus.
listen(window, "keypress", (event) => {
  const field = focusedElement();
  if (event.key !== "Enter" || !adviceOn(field)) return;
  event.preventDefault();
  const button = [...(field.form?.elements ?? [])].find(({ type }) => type === "submit");
  if (button) button.click();
  else field.form?.requestSubmit();
}, true);

wrap(HTMLInputElement.prototype, "showPicker", function (original, args) {
  if (hasPicker(this)) openPicker(this);
  else original.apply(this, args);
});

// Closes one that opened all the same, as in a frame that is sandboxed without scripts, where no listener runs.
function closeOpenPicker() {
  const field = document.documentElement && focusedElement();
  if (!field || !isOpen(field) || isDrawnInPage(field)) return;
  pickerAdvice = adviceOn(field) || "select [id] [label]";
  // An element that is no longer rendered closes its picker.
  const hiding = field.animate({ display: ["none", "none"] }, { fill: "both" });
  field.getBoundingClientRect();
  hiding.cancel();
}

// Keys may have changed the field since its picker was drawn, or have left it, and the page may have scrolled.
function followPickedField() {
  if (picker.field && picker.field !== focusedElement()) closePicker();
  else if (picker.field && picker.value !== picker.field.value) drawPicker();
  if (picker.field) placePicker();
}

function takePickerAdvice() {
  const advice = pickerAdvice;
  pickerAdvice = "";
  return advice;
}
