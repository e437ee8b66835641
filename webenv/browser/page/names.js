// Accessible names, and the values and states that follow them on a line.

const UNREAD_TAGS = words("script style template noscript head title desc defs datalist");
const DEFAULT_BUTTON_NAMES = { submit: "Submit", reset: "Reset", image: "Submit", file: "Choose File" };
const CAPTION_OF = { __proto__: null, fieldset: "legend", table: "caption", figure: "figcaption", svg: "title" };
const CHECKABLE_ROLES = words("checkbox radio switch menuitemcheckbox menuitemradio");
const MAX_PATH_CHARS = 80;
const RANGE_ROLES = words("slider spinbutton progressbar meter");

// `element.labels` searches the whole document for each control, which is quadratic in a long form.
let labelsOfControl = null;

function labelsOf(control) {
  if (!("labels" in control)) return [];
  if (control.getRootNode() !== document) return [...(control.labels ?? [])];
  if (!labelsOfControl) labelsOfControl = Map.groupBy(document.querySelectorAll("label"), (label) => label.control);
  return labelsOfControl.get(control) ?? [];
}

function nameOf(element, role) {
  const name = givenName(element) || (NAMED_BY_CONTENT.has(role) && squeeze(textWithin(element, element)));
  return name || squeeze(element.getAttribute("title") || element.getAttribute("placeholder") || element.getAttribute("aria-placeholder") || "");
}

// The name that the author gave, as opposed to one made of the element's content.
function givenName(element, followReferences = true) {
  if (followReferences && element.hasAttribute("aria-labelledby")) {
    const parts = referenced(element, "aria-labelledby").map((label) => givenName(label, false) || textWithin(label, element));
    if (squeeze(parts.join(" "))) return squeeze(parts.join(" "));
  }
  const label = squeeze(element.getAttribute("aria-label") ?? "");
  if (label) return label;
  const labelled = squeeze(labelsOf(element).map((each) => textWithin(each, element)).join(" "));
  if (labelled) return labelled;
  const tag = element.localName;
  if (tag === "img" || tag === "area") return squeeze(element.alt);
  if (tag === "input" && ROLE_OF_INPUT[element.type] === "button") {
    const own = element.type === "file" ? "" : element.alt || element.value;
    return squeeze(own || (DEFAULT_BUTTON_NAMES[element.type] ?? ""));
  }
  const caption = CAPTION_OF[tag] && element.querySelector(`:scope > ${CAPTION_OF[tag]}`);
  return caption ? squeeze(textWithin(caption, element)) : "";
}

// The text that `element` contributes to the name of `named`.
function textWithin(element, named) {
  let text = generatedText(element, "::before");
  forEachChild(element, (child) => {
    if (child.nodeType === Node.TEXT_NODE) text += child.data;
    else if (child.nodeType === Node.ELEMENT_NODE && child !== named) text += contribution(child, named);
  });
  return text + generatedText(element, "::after");
}

function contribution(element, named) {
  const tag = element.localName;
  if (UNREAD_TAGS.has(tag) || element.getAttribute("aria-hidden") === "true") return "";
  const { display, visibility } = getComputedStyle(element);
  if (display === "none" || visibility !== "visible") return "";
  if (tag === "br" || /^(group|menu|listbox|tree)$/.test(element.getAttribute("role"))) return " ";
  if (/^(input|select|textarea)$/.test(tag) && ROLE_OF_INPUT[element.type] !== "button") {
    return ` ${CHECKABLE_ROLES.has(element.type) ? "" : valueOf(element, "")} `;
  }
  const given = "labels" in element && tag !== "input" ? element.getAttribute("aria-label") : givenName(element, false);
  const text = given || textWithin(element, named) || element.getAttribute("title") || "";
  return given || (display !== "inline" && display !== "contents") ? ` ${text} ` : text;
}

function valueOf(element, role) {
  const spoken = element.getAttribute("aria-valuetext");
  switch (element.localName) {
    case "select": {
      const labels = [...element.selectedOptions].map((option) => squeeze(option.label));
      return element.multiple ? labels : (labels[0] ?? "");
    }
    case "input":
      if (element.type === "password") return "•".repeat(element.value.length);
      if (element.type === "file") return [...element.files].map((file) => file.name).join(", ");
      if (ROLE_OF_INPUT[element.type] === "button" || CHECKABLE_ROLES.has(element.type)) return "";
      return (RANGE_ROLES.has(role) && spoken) || element.value;
    case "textarea":
      return element.value;
  }
  if (RANGE_ROLES.has(role)) return spoken ?? element.getAttribute("aria-valuenow") ?? element.getAttribute("value") ?? "";
  return role === "textbox" || role === "searchbox" ? element.innerText.replace(/\n$/, "") : "";
}

const listedOptions = (select) => [...select.options].filter((option) => !option.hidden && option.style.display !== "none");
const ariaState = (value) => ({ true: true, false: false })[value] ?? value;

function statesOf(element, role, name) {
  const states = {};
  const tag = element.localName;
  const isField = tag === "input" || tag === "select" || tag === "textarea";
  if (isField || RANGE_ROLES.has(role) || role === "textbox" || role === "searchbox") {
    const value = valueOf(element, role);
    const placeholder = squeeze(element.getAttribute("placeholder") ?? "");
    if (value.length) states.value = value;
    else if (placeholder && placeholder !== name) states.placeholder = placeholder;
    const options = tag === "select" ? listedOptions(element) : [...(element.list?.options ?? [])];
    if (options.length) states.options = options.filter((o) => !o.matches(":disabled")).map((o) => squeeze(o.label || o.value));
    const unavailable = options.filter((option) => option.matches(":disabled") && option.value);
    if (unavailable.length) states.unavailable = unavailable.map((option) => squeeze(option.label));
    if (element.type === "file") states.upload = true;
    if (element.required) states.required = true;
    if (element.readOnly) states.readonly = true;
  }
  if (role === "slider") {
    states.min = element.getAttribute("aria-valuemin") ?? element.getAttribute("min") ?? "0";
    states.max = element.getAttribute("aria-valuemax") ?? element.getAttribute("max") ?? "100";
  }
  if (CHECKABLE_ROLES.has(role)) states.checked = element.indeterminate ? "mixed" : Boolean(element.checked);
  if (tag === "select" && isOpen(element)) states.expanded = true;
  if (role === "link" && !name && element.pathname) states.path = clipped(element.pathname, MAX_PATH_CHARS);
  if (tag === "summary") states.expanded = Boolean(element.parentNode.open);
  for (const attribute of element.getAttributeNames()) {
    if (attribute === "title") {
      const title = squeeze(element.getAttribute(attribute));
      if (title && title !== name) states.description = title;
    } else if (attribute.startsWith("aria-")) {
      addAriaState(states, attribute.slice("aria-".length), ariaState(element.getAttribute(attribute)), isField);
    }
  }
  if (CONTROL_ROLES.has(role) && isDisabled(element)) states.disabled = true;
  if (element === element.getRootNode().activeElement && element !== document.body && document.hasFocus()) states.focused = true;
  return states;
}

function addAriaState(states, name, value, isField) {
  if (name === "expanded" || name === "pressed" || (name === "checked" && !isField)) states[name] = value;
  else if (value && value !== "none" && /^(selected|current|invalid|required|readonly|haspopup|sort|busy)$/.test(name)) states[name] = value;
}
