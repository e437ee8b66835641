// Finds the options of a dropdown, native or custom, and checks afterwards that the choice took.

const OPTION_ROLES = words("option menuitem menuitemradio menuitemcheckbox treeitem radio");
const PLAIN_OPTION_ROLES = words("generic StaticText button link checkbox");
const MAX_OPTIONS_NAMED = 40;
const MAX_LIST_SCROLLS = 200;
const MAX_LEVELS_AROUND = 4;

// The custom dropdown at work, with what the page showed before it was opened.
const choice = { control: null, known: new Set(), pageText: "" };

function indexOfLabel(label, labels) {
  const wanted = squeeze(label);
  return labels.includes(wanted) ? labels.indexOf(wanted) : labels.findIndex((each) => each.toLowerCase() === wanted.toLowerCase());
}

function pick(label, options, labelOf) {
  const labels = options.map(labelOf);
  const index = indexOfLabel(label, labels);
  if (index >= 0) return options[index];
  const named = labels.slice(0, MAX_OPTIONS_NAMED).map((each) => native.stringify(each)).join(", ");
  const known = labels.length ? `Its options are ${named}${labels.length > MAX_OPTIONS_NAMED ? " and more" : ""}` : "It shows none";
  throw new Refusal(`has no option ${quoted(label)}. ${known}`);
}

async function chooseNative(select, labels, subject) {
  if (!select.multiple && labels.length !== 1) throw new Refusal("takes exactly one option");
  const labelOf = (option) => squeeze(option.label);
  const chosen = labels.map((label) => pick(label, listedOptions(select), labelOf));
  const unavailable = chosen.find((option) => option.matches(":disabled"));
  if (unavailable) throw new Refusal(`does not offer ${quoted(labelOf(unavailable))}: that option is disabled`);
  closeDropdown();
  // A select that a widget has hidden and drawn anew can still be set.
  if (isOutOfSight(select, getComputedStyle(select), false, "hidden")) enabled(select);
  else await reach(select);
  select.focus({ preventScroll: true });
  if ([...select.options].some((option) => option.selected !== chosen.includes(option))) {
    if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
    else select.selectedIndex = chosen[0].index;
    dispatchChange(select);
  }
  checkLater(subject, () => {
    const shown = [...select.selectedOptions].map(labelOf);
    const took = shown.length === new Set(chosen).size && chosen.every((option) => shown.includes(labelOf(option)));
    if (!select.isConnected || took) return null;
    // A list of commands goes back to its prompt once it has run one.
    return { [select.value ? "error" : "notice"]: `was changed by the page to ${quoted(shown.join(", "))}` };
  });
  return true;
}

// The element, or if it has no role the dropdown that it labels or wraps.
function comboboxOf(element) {
  if (roleOf(element)) return element;
  const isMeant = (box) => box === element.control || element.contains(box) || referenced(box, "aria-labelledby").some((label) => label.contains(element));
  const meant = [...element.getRootNode().querySelectorAll("[role=combobox]")].filter(isMeant);
  return meant.length === 1 ? meant[0] : element;
}

// Returns how to go on: "done" for a native list, "suggested" for a field with a datalist, or else "custom".
async function beginChoice(node, labels, subject) {
  const element = comboboxOf(elementOf(node));
  const field = fieldOf(element);
  if (field?.localName === "select") return (await chooseNative(field, labels, subject)) && "done";
  if (field?.list) return "suggested";
  const opens = element.hasAttribute("aria-haspopup") || element.hasAttribute("aria-expanded");
  const isRoleless = !roleOf(element) && node.nodeType === Node.ELEMENT_NODE;
  if (!opens && !isRoleless && !/^(combobox|listbox|menu|radiogroup|tree|textbox|searchbox)$/.test(roleOf(element))) {
    throw new Refusal("is not a dropdown or a list of options");
  }
  enabled(element);
  Object.assign(choice, { control: element, known: new Set(listed.map((line) => line.node)), pageText: document.body.innerText });
  return "custom";
}

// The options that the dropdown shows now. Those with no role count only where it shows no others.
function shownOptions() {
  const { control, known } = choice;
  const entries = allEntries();
  const marked = entries.filter(({ role }) => OPTION_ROLES.has(role));
  const plain = entries.filter(({ role, name, node }) => PLAIN_OPTION_ROLES.has(role) && name && !isWithin(control, node));
  const inside = (options, homes) => options.filter(({ node }) => homes.some((home) => isWithin(node, home)));
  const lists = [...referenced(control, "aria-controls"), ...referenced(control, "aria-owns")];
  const own = inside(marked, [control, ...lists]);
  if (own.length) return own;
  if (lists.length) return inside(plain, lists.map(popupAround).filter(Boolean));
  const isNew = ({ node }) => !known.has(node);
  const others = control.ariaExpanded === "true" ? marked.filter(({ role }) => role !== "radio") : [];
  return [marked.filter(isNew), others].find((options) => options.length) ?? plain.filter(isNew);
}

// A list may be there only for screen readers, with no size, beside the items that are drawn.
function popupAround(list) {
  const popup = list.checkVisibility() ? closest(list, (element) => element.offsetHeight > 1) : null;
  return popup && !isWithin(choice.control, popup) ? popup : null;
}

function isListOpen() {
  const { control } = choice;
  if (!control.isConnected) throw new Refusal("is no longer on the page");
  return control.ariaExpanded === "true" || (control.ariaExpanded !== "false" && shownOptions().some(({ role, node }) => OPTION_ROLES.has(role) || !isWithin(node, control)));
}

const showsOption = (label) => indexOfLabel(label, shownOptions().map(({ name }) => name)) >= 0;

// Gets the field ready that filters the open list: the control's own, or one that opening it has brought. False if there is none.
function prepareSearch() {
  const { control, known } = choice;
  const isSearch = (field) => field?.select && takesText(field) && !field.readOnly && field.checkVisibility();
  const focused = focusedElement();
  const brought = allEntries().find(({ node, role }) => /^(textbox|searchbox|combobox)$/.test(role) && !known.has(node))?.node;
  const field = [fieldOf(control), brought, control.ariaExpanded === "true" && roleOf(focused) === "searchbox" && focused].find(isSearch);
  field?.focus({ preventScroll: true });
  field?.select();
  return Boolean(field);
}

// A virtual list has only the options that are in sight, so it is scrolled to each end until the label shows.
async function scrollToOption(label, options) {
  const labels = () => shownOptions().map(({ name }) => name).join("\n");
  for (const direction of ["down", "up"]) {
    for (let scrolls = 0; scrolls < MAX_LIST_SCROLLS && !showsOption(label); scrolls++) {
      const [first] = shownOptions();
      const before = labels();
      const pane = first && closest(first.node, (element) => canScroll(element, "y"));
      if (!pane || (pane !== choice.control && isWithin(choice.control, pane))) return;
      const moved = scrollPane(pane, direction);
      await settle(options);
      if (!moved && labels() === before) break;
    }
  }
}

// Null if the option is one of several and already chosen, since a click would undo that.
function aimAtOption(label, subject) {
  const options = shownOptions();
  const option = pick(label, options, ({ name }) => name);
  const { disabled, checked, selected } = option.states ?? {};
  if (disabled) throw new Refusal(`does not offer ${quoted(option.name)}: that option is disabled`);
  // A dropdown may mark as selected the option that is merely highlighted.
  const list = elementOf(option.node).closest("[aria-multiselectable=true]");
  if (checked || (selected && list && (list === choice.control || shows(textOfControl(choice.control), option.name)))) return null;
  const others = options.map(({ name }) => name).filter((name) => name !== option.name);
  if (option.role !== "menuitem") checkLater(subject, () => choiceOutcome(option, others));
  return aim(option.node, { pressing: true });
}

// What a control shows, without its open list. One that is a bare field shows its choice beside itself.
function textOfControl(control) {
  const isInOpenList = ({ node, role }) => OPTION_ROLES.has(role) && control.ariaExpanded === "true" && closest(node, (each) => each !== control && roleOf(each) === "listbox");
  const entries = allEntries().filter((entry) => !isInOpenList(entry));
  const shownBy = (entry) => entry.states?.value ?? entry.shown ?? (entry.children.length ? "" : entry.name);
  let around = control;
  for (let level = 0; level <= MAX_LEVELS_AROUND && around && around !== document.body; level++, around = parentOf(around)) {
    const text = squeeze([...new Set(entries.filter(({ node }) => isWithin(node, around)).map(shownBy))].join(" "));
    if (text) return text;
  }
  return "";
}

// "Dark red" does not show that "red" was chosen.
function shows(text, label, others = []) {
  const spaced = (each) => ` ${each.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim() || each} `;
  const longer = others.map(spaced).filter((other) => other !== spaced(label) && other.includes(spaced(label)));
  return longer.reduce((left, other) => left.replaceAll(other, " "), spaced(text)).includes(spaced(label));
}

function choiceOutcome({ node, name }, others) {
  const { control, pageText } = choice;
  if (!control.isConnected || !control.checkVisibility()) return null;
  const element = node.isConnected ? elementOf(node) : null;
  const state = element?.checkVisibility() ? ariaState(element.ariaChecked ?? element.ariaSelected) ?? element.checked : undefined;
  if (state === false && isWithin(node, control)) return { error: `did not take ${quoted(name)}` };
  const text = textOfControl(control);
  if (state === true || shows(text, name, others)) return null;
  const isWrong = others.some((other) => shows(text, other)) || document.body.innerText === pageText;
  return isWrong ? { error: `did not take ${quoted(name)}, and shows ${quoted(text)}` } : { notice: `shows ${quoted(text)} after the click on ${quoted(name)}` };
}
