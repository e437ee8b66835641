// Finds the field that an element stands for, and sets those that take a value and not keys.

const SET_BY_VALUE = { date: "2025-03-14", time: "14:30", "datetime-local": "2025-03-14T14:30", month: "2025-03", week: "2025-W11", color: "#336699", range: "50" };
const FIELD_SELECTOR = "input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])";

function dispatchChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

// The node if it is a field, or else the field that it labels, draws or wraps.
function fieldOf(node) {
  const element = elementOf(node);
  if (element.matches(FIELD_SELECTOR) || element.isContentEditable || element.editContext) return element;
  const root = shadowOf(element) ?? element;
  const inner = root.querySelectorAll(FIELD_SELECTOR);
  return element.closest("label")?.control ?? editorsIn(root).get(element) ?? (inner.length === 1 && node === element ? inner[0] : null);
}

function takesText(field) {
  if (field.localName === "input") return !/^(button|checkbox|radio)$/.test(ROLE_OF_INPUT[field.type]);
  return field.localName === "textarea" || isEditor(field) || /^(textbox|searchbox)$/.test(roleOf(field));
}

// A field needs no click, so a hint or an icon that lies over it is no obstacle. An overlay is.
function reach(field) {
  const wrapper = parentOf(field);
  const isHint = (hit) => hit.getBoundingClientRect().height <= 2 * field.getBoundingClientRect().height && isWithin(hit, wrapper);
  return pointOn(enabled(field), isHint);
}

function setValue(field, text) {
  const american = field.type === "date" && /^(\d\d?)\/(\d\d?)\/(\d{4})$/.exec(text);
  const value = american ? `${american[3]}-${american[1].padStart(2, "0")}-${american[2].padStart(2, "0")}` : text.replace(" ", "T");
  const trial = Object.assign(field.cloneNode(), { value });
  const taken = field.type === "range" ? value !== "" && Number(trial.value) === Number(value) : trial.value.toLowerCase() === value.toLowerCase() || (value && trial.value && field.type !== "color");
  if (!taken) {
    const range = `a number from ${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}`;
    throw new Refusal(`takes ${field.type === "range" ? range : `a value such as ${SET_BY_VALUE[field.type]}`}`);
  }
  // Frameworks shadow `value` on the element, and would take the change for their own.
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(field, value);
  dispatchChange(field);
  return trial.value;
}

function fileFieldOf(node) {
  const element = elementOf(node);
  const field = element.closest("label")?.control ?? (element.matches("input") ? element : element.querySelector("input[type=file]"));
  if (field?.type === "file") return enabled(field);
  if (field || roleOf(element) === "link" || (element.type === "submit" && element.form)) throw new Refusal("is not a file field");
  return null;
}
