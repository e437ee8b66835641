// Finds and reads code editors. One draws its own text, and takes its keys in a field that is too small or faint to see.

const SLIVER_PIXELS = 3;
const MIN_EDITOR_PIXELS = 16;
const MAX_WRAPPERS = 3;
const WIDGET_SELECTOR = "button, input, select, a[href], [role=button], [role=listbox], [role=menu], [role=dialog]";

const shortestSide = ({ width, height }) => Math.min(width, height);

function isHiddenKeyField(field) {
  const takesText = field.localName === "textarea" || field.editContext;
  if (!takesText || field.getAttribute("tabindex") === "-1" || field.ariaHidden === "true") return false;
  if (!field.checkVisibility({ visibilityProperty: true })) return false;
  const isSliver = (element) => shortestSide(element.getBoundingClientRect()) <= SLIVER_PIXELS;
  const wrapper = parentOf(field);
  return isSliver(field) || getComputedStyle(field).opacity === "0" || (getComputedStyle(wrapper).overflow === "hidden" && isSliver(wrapper));
}

// The element that shows the text of a hidden field.
function surfaceOf(field) {
  if (!isHiddenKeyField(field)) return null;
  let around = parentOf(field);
  for (let wrappers = 0; around && around !== document.body && wrappers < MAX_WRAPPERS; wrappers++, around = parentOf(around)) {
    if (shortestSide(around.getBoundingClientRect()) >= MIN_EDITOR_PIXELS) return looksLikeEditor(around) ? around : null;
  }
  return null;
}

// A form may also keep a field out of sight, beside a widget that stands in for it.
function looksLikeEditor(element) {
  if (element.matches("form") || element.querySelector("form, iframe, [contenteditable]:not([contenteditable=false])")) return false;
  // The field follows the caret, so its surface is mostly positioned.
  if (getComputedStyle(element).position !== "static") return true;
  const takesClicks = (part) => !roleOf(part) && (hasListener(part) || part.hasAttribute("tabindex"));
  return [element, ...element.children].some(takesClicks);
}

// Each editor's surface, with its field.
function editorsIn(root) {
  const pairs = [...root.querySelectorAll("textarea, [role=textbox]")].map((field) => [surfaceOf(field), field]);
  return new Map(pairs.filter(([surface]) => surface));
}

const isEditor = (field) => Boolean(field.isContentEditable || field.editContext || surfaceOf(field));

function widgetsIn(surface) {
  const widgets = [...surface.querySelectorAll(WIDGET_SELECTOR)].filter((widget) => !widget.closest("[aria-hidden=true]"));
  return widgets.filter((widget) => !surface.contains(widget.parentElement.closest(WIDGET_SELECTOR)));
}

// The pieces of text that an editor draws, row by row. Their order in the document means nothing.
function drawnRows(surface) {
  const pieces = [];
  const walker = document.createTreeWalker(surface, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const element = node.parentElement;
    if (surface.contains(element.closest(`textarea, ${WIDGET_SELECTOR}`)) || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const boxes = boxesOf(node);
    if (boxes.length) pieces.push({ text: node.data, box: boxes[0], lastBox: boxes.at(-1) });
  }
  const middle = ({ top, bottom }) => (top + bottom) / 2;
  pieces.sort((a, b) => (Math.abs(middle(a.box) - middle(b.box)) < a.box.height / 2 ? a.box.left - b.box.left : a.box.top - b.box.top));
  const rows = [];
  let bottom = -Infinity;
  for (const piece of pieces) {
    if (middle(piece.box) > bottom) rows.push([]);
    rows.at(-1).push(piece);
    bottom = Math.max(bottom, piece.lastBox.bottom);
  }
  return rows;
}

// Line numbers count up in a column of their own, left of all the text.
function withoutLineNumbers(rows) {
  const numbered = rows.filter(([first]) => /^\d+$/.test(first.text) && Math.abs(first.box.right - rows[0][0].box.right) < 2);
  const countsUp = numbered.every(([first], index) => Number(first.text) === Number(numbered[0][0].text) + index);
  const rest = rows.map((row) => (numbered.includes(row) ? row.slice(1) : row));
  const standsApart = numbered[0] === rows[0] && rest.flat().every(({ box }) => box.left > rows[0][0].box.right + 1);
  return countsUp && standsApart ? rest : rows;
}

// A long text is drawn only in part, and scrolling shows the rest.
function editorText(surface, field) {
  const rows = drawnRows(surface);
  if (!rows.length) return (field.value ?? "").trim();
  const lines = withoutLineNumbers(rows).map((row) => row.map(({ text }) => text).join(""));
  return lines.join("\n").replaceAll("\u00a0", " ").replace(/[\u200b\u200c]/g, "").trimEnd();
}
