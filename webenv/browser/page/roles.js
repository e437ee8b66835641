// Roles, spelt as Chromium's accessibility tree spells them.

const words = (text) => new Set(text.trim().split(/\s+/));

const CONTROL_ROLES = words(`button link checkbox radio switch textbox searchbox combobox listbox option slider
  spinbutton tab menuitem menuitemcheckbox menuitemradio treeitem DisclosureTriangle Date DateTime InputTime
  ColorWell generic`);
const NAMED_BY_CONTENT = words(`button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio
  treeitem heading tooltip DisclosureTriangle deletion insertion`);
const CELL_ROLES = words("cell gridcell columnheader rowheader");
// These say something even without a name. Any other container is listed only if it has one.
const STRUCTURE_ROLES = words(`banner navigation main complementary contentinfo search article dialog alertdialog
  alert status log table grid treegrid row menu menubar tablist tabpanel tree toolbar radiogroup progressbar meter
  blockquote Iframe Canvas Video Audio`);
const CONTAINER_ROLES = words(`group region form list listitem figure image paragraph note document application feed
  separator timer marquee math term definition rowgroup caption`);

const ROLE_OF_TAG = {
  __proto__: null,
  button: "button", textarea: "textbox", option: "option", summary: "DisclosureTriangle",
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  nav: "navigation", main: "main", aside: "complementary", search: "search", article: "article", dialog: "dialog",
  section: "region", form: "form", fieldset: "group", details: "group", figure: "figure", blockquote: "blockquote",
  ul: "list", ol: "list", menu: "list", li: "listitem", table: "table", tr: "row", td: "cell",
  img: "image", svg: "image", canvas: "Canvas", video: "Video", audio: "Audio", iframe: "Iframe", frame: "Iframe",
  progress: "progressbar", meter: "meter", output: "status", del: "deletion", s: "deletion", ins: "insertion",
};
const ROLE_OF_INPUT = {
  __proto__: null,
  button: "button", submit: "button", reset: "button", image: "button", file: "button", checkbox: "checkbox",
  radio: "radio", range: "slider", number: "spinbutton", search: "searchbox", color: "ColorWell", date: "Date",
  time: "InputTime", "datetime-local": "DateTime", month: "DateTime", week: "DateTime",
};

function isKnownRole(role) {
  return [CONTROL_ROLES, NAMED_BY_CONTENT, CELL_ROLES, STRUCTURE_ROLES, CONTAINER_ROLES].some((set) => set.has(role));
}

// The empty string stands for no role.
function roleOf(element) {
  const implied = impliedRole(element);
  for (const token of element.getAttribute("role")?.toLowerCase().split(/\s+/) ?? []) {
    if (implied === "Iframe" || token === "generic") break;
    if (token === "none" || token === "presentation") return CONTROL_ROLES.has(implied) ? implied : "";
    if (token === "img") return "image";
    if (isKnownRole(token)) return token;
  }
  return implied;
}

function impliedRole(element) {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "input":
      return element.list && !/^(range|color|date)$/.test(element.type) ? "combobox" : (ROLE_OF_INPUT[element.type] ?? "textbox");
    case "select":
      return element.multiple || element.size > 1 ? "listbox" : "combobox";
    case "th":
      return element.scope === "row" || (!element.scope && element.parentNode.querySelector("td")) ? "rowheader" : "columnheader";
    case "header":
    case "footer":
      if (element.parentElement?.closest("article, aside, main, nav, section")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    default:
      return ROLE_OF_TAG[tag] ?? (isEditingHost(element) ? "textbox" : "");
  }
}

let hasEditContexts = false;
onConstruction("EditContext", () => (hasEditContexts = true));

function isEditingHost(element) {
  if (element === document.body && document.designMode === "on") return true;
  return (element.hasAttribute("contenteditable") && element.isContentEditable) || (hasEditContexts && Boolean(element.editContext));
}

function isDisabled(element) {
  return element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
}
