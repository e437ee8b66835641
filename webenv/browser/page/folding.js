// Makes the tree say each thing once: a row of a table and a sentence with links in it are one line each.

const MAX_FOLDED_ROW_CHARS = 600;
const CELL_SEPARATOR = " | ";

const isText = (entry) => entry.role === "StaticText";
const holdsControl = (entry) => CONTROL_ROLES.has(entry.role) || entry.children.some(holdsControl);
// Within a control, an icon with no name says nothing.
const isDecoration = (entry) => entry.role === "image" && !entry.name && !entry.children.length && entry.node.localName !== "img";

function wordsOf(entries, { skipControls = false, limit = Infinity } = {}) {
  let text = "";
  for (const entry of entries) {
    if (text.length > limit) break;
    if (entry.folded || (skipControls && CONTROL_ROLES.has(entry.role))) continue;
    const part = entry.name || wordsOf(entry.children, { skipControls, limit });
    if (part) text += text && !/^[.,;:!?)]( |$)/.test(part) && !text.endsWith("(") ? ` ${part}` : part;
  }
  return text;
}

// Leaves out the children whose words the name already holds, and icons that say nothing. Controls stay.
function withoutWordsOf(name, children) {
  return children.flatMap((child) => {
    const repeats = !CONTROL_ROLES.has(child.role) && child.role !== "deletion" && child.name && name.includes(child.name);
    return repeats || isDecoration(child) ? withoutWordsOf(name, child.children) : [child];
  });
}

// What a person reads on an entry: a field's value, or a control's own words in place of a name that is not shown.
function shownText(entry) {
  if (CHECKABLE_ROLES.has(entry.role)) return "";
  if (entry.states?.value) return String(entry.states.value);
  return entry.shown ?? wordsOf([entry]);
}

// A row of short, plain cells reads as one line, with only its controls beneath it.
function foldRow(row) {
  const cells = row.children;
  const isPlain = (entry) => (!STRUCTURE_ROLES.has(entry.role) || !entry.children.length) && entry.children.every(isPlain);
  if (cells.every((cell) => CELL_ROLES.has(cell.role) && cell.children.every(isPlain)) && !cells.every((cell) => cell.takesFocus)) {
    const texts = cells.map((cell) => wordsOf(cell.children.map((child) => ({ name: shownText(child), children: [] }))) || cell.name);
    const line = texts.join(CELL_SEPARATOR);
    // Text that holds the separator could pass for two cells.
    if (line.length <= MAX_FOLDED_ROW_CHARS && !texts.some((text) => /(^| )\|( |$)/.test(text))) {
      if (row.name) row.states.description = row.name;
      row.name = line;
      cells.forEach((cell, column) => {
        cell.folded = !Object.keys(cell.states).length && !cell.takesFocus;
        if (!cell.folded) cell.name ||= texts[column];
        for (const child of cell.children) if (isText(child)) child.folded = true;
      });
      return;
    }
  }
  for (const cell of cells) {
    if (!cell.name && cell.children.length === 1 && isText(cell.children[0]) && !cell.children[0].children.length) cell.name = cell.children.pop().name;
  }
}

// Text that links have cut into pieces is joined again, with the links beneath it. Null if the entries are not such text.
function asSentence(entries) {
  const texts = entries.filter(isText);
  const isPiece = (entry) => (isText(entry) ? entry.raw !== undefined : entry.role === "link" && entry.shown && !entry.children.length);
  if (texts.length < 2 || !entries.every(isPiece)) return null;
  const name = squeeze(entries.map((entry) => `${entry.afterSpace ? " " : ""}${entry.raw ?? entry.shown}`).join(""));
  const box = union(entries.map((entry) => entry.box));
  return { ...texts[0], name, box, raw: undefined, children: entries.filter((entry) => !isText(entry)) };
}

// The box around boxes that are given as left, top, right and bottom. Null if there are none.
function union(boxes) {
  const given = boxes.filter(Boolean);
  const edge = (side, pick) => given.reduce((best, box) => pick(best, box[side]), given[0][side]);
  return given.length ? [edge(0, Math.min), edge(1, Math.min), edge(2, Math.max), edge(3, Math.max)] : null;
}
