// Flattens the tree for Python, and remembers which node each line stood for.

const HTML_ATTRIBUTES = ["href", "type", "name", "role", "alt", "title", "placeholder", "action"];
const RECORD_SELECTOR = "tr, li, article, [role=row], [role=listitem]";
const MAX_RECORD_CHARS = 1000;

// By line: `{node, role, name, hasId, record, words}`.
let listed = [];

// A node keeps its key for as long as the document lasts. Python turns keys into ids.
const keys = { slots: new WeakMap(), count: 0, snapshots: 0 };

// A script that changes an element's text replaces the text's node, so a text that is alone goes by its element.
const keyHolder = (node) => (node.nodeType === Node.TEXT_NODE && !node.previousSibling && !node.nextSibling ? node.parentNode : node);

// A node with several lines, such as an element and its text, has a key for each.
function keyOf(entry) {
  const holder = isText(entry) ? keyHolder(entry.node) : entry.node;
  let slot = keys.slots.get(holder);
  if (!slot) keys.slots.set(holder, (slot = { key: ++keys.count }));
  while (slot.snapshot === keys.snapshots) slot = slot.next ??= { key: ++keys.count };
  slot.snapshot = keys.snapshots;
  return slot.key;
}

// One array a line: depth, role, name, states, key or 0, then on request the visible box and the HTML.
function snapshot({ boxes, html }) {
  const lines = [];
  const wordsOfRecord = new Map();
  listed = [];
  keys.snapshots++;
  const flatten = (entries, depth) => {
    for (const entry of entries) {
      const skipped = entry.folded && !html;
      if (!skipped) {
        const hasId = !entry.folded && !entry.passive;
        const line = [depth, entry.role, entry.name.toWellFormed(), entry.states ?? null, hasId ? keyOf(entry) : 0];
        if (boxes || html) line.push(entry.role === "Iframe" ? frameBox(entry) : (entry.box ?? null));
        if (html) line.push(markupOf(entry));
        if (entry.role === "Iframe") loadAtOnce(entry.node);
        lines.push(line);
        listed.push(remember(entry, hasId, wordsOfRecord));
      }
      flatten(entry.children, skipped ? depth : depth + 1);
    }
  };
  flatten(new Walk(boxes).run(), 0);
  return lines;
}

// Otherwise a lazy frame's content, and so the ids, would depend on the viewport.
function loadAtOnce(frame) {
  if (frame.loading === "lazy") frame.loading = "eager";
}

function frameBox({ box, node }) {
  const { x, y, scale } = frameOrigin(node);
  return box ? [...box, x, y, scale] : null;
}

function markupOf({ node, role, folded }) {
  const markup = { tag: role === "StaticText" ? "" : node.localName, attributes: {}, folded: Boolean(folded) };
  for (const name of markup.tag ? HTML_ATTRIBUTES : []) {
    if (node.hasAttribute(name)) markup.attributes[name] = clipped(node.getAttribute(name), 300);
  }
  return markup;
}

// Frameworks reuse a row's nodes for another record, so the words of a control's row are part of its identity.
function remember({ node, role, name }, hasId, wordsOfRecord) {
  if (!CONTROL_ROLES.has(role) && role !== "row") return { node, role, name, hasId };
  let record = node.closest(RECORD_SELECTOR) ?? (role === "button" && node.parentElement?.childElementCount < 8 ? node.parentElement : node);
  if (!wordsOfRecord.has(record)) wordsOfRecord.set(record, record.textContent);
  if (record === document.body || wordsOfRecord.get(record).length > MAX_RECORD_CHARS) record = node;
  return { node, role, name, hasId, record, words: wordsOfRecord.get(record) ?? record.textContent };
}

// The words of the row or the card that a line is part of.
const wordsOfRecordAt = (line) => elementOf(listed[line].node)?.closest(RECORD_SELECTOR)?.textContent.slice(0, MAX_RECORD_CHARS).toWellFormed() ?? "";

function formStates() {
  return [...document.forms].map((form) => {
    const values = [...new FormData(form)].map(([name, value]) => [name, value.name ?? value.replace(/\r\n/g, "\n")]);
    return { action: URL.parse(form.getAttribute("action") ?? "", document.baseURI)?.href ?? "", values };
  });
}

// A script may have moved the page to another address since, of which the response says nothing.
function responseStatus() {
  const [load] = performance.getEntriesByType("navigation");
  return (load?.name.split("#")[0] === location.href.split("#")[0] && load.responseStatus) || 200;
}
