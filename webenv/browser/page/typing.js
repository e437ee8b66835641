// Gets a field ready for the keys that Python sends, and checks afterwards that it holds the text.

const NARROW_FIELD_PIXELS = 80;
// An editor may draw only a part of a text that has more lines than this.
const LINES_ALWAYS_DRAWN = 3;

// The field at work, and all that have had input since. Boxes for a code pass the focus on as they fill.
const typing = { field: null, filled: new Set(), lastValue: "", textBeside: "", focusBefore: null };

listen(window, "input", () => {
  if (!typing.field) return;
  typing.filled.add(focusedElement());
  typing.lastValue = focusedElement().value;
}, true);

// Says how to go on: `{done}`, or `{clicks}` to open the field with, or else as `beginTyping` does.
async function prepareTyping(node, text, subject) {
  const field = fieldOf(node);
  if (field?.localName === "select") return { done: await chooseNative(field, [text], subject), isList: true };
  if (field ? !takesText(field) : !mayOpenField(elementOf(node))) throw new Refusal("is not a text field");
  if (whyTooLong(text)) throw new Refusal(whyTooLong(text));
  if (field?.readOnly) throw new Refusal("is read-only");
  if (!field || isEditor(field)) {
    enabled(field ?? node);
    Object.assign(typing, { field, focusBefore: focusedElement() });
    return { clicks: !field && CELL_ROLES.has(roleOf(elementOf(node))) ? [1, 2] : [1] };
  }
  const point = await reach(field);
  field.focus({ preventScroll: true });
  if (field.type in SET_BY_VALUE) {
    const value = setValue(field, text.trim());
    checkLater(subject, () => field.isConnected && field.value !== value && { error: `was changed by the page to ${quoted(field.value)}` });
    return { done: true };
  }
  // Some fields give way to another when they get the focus.
  await rest();
  const focused = focusedElement();
  if (!takesText(focused) || (focused !== field && field.checkVisibility() && !isWithin(focused, parentOf(field)))) throw new Refusal("does not take the focus");
  return { point, ...beginTyping(focused, text, subject, { replacing: true }) };
}

// Whether a click may turn the element into a field, as a cell of a data grid does.
function mayOpenField(element) {
  const role = roleOf(element);
  return /^(textbox|searchbox|combobox|spinbutton|gridcell)$/.test(role) || (role === "cell" && element.hasAttribute("tabindex")) || getComputedStyle(element).cursor === "text";
}

// After a click on the node. Null if that has brought no field.
async function prepareClicked(node, text, subject) {
  if (takeMiss()) throw new Refusal("moved from under the pointer");
  await rest();
  const isAtWork = takesText(focusedElement()) && focusedElement() !== typing.focusBefore;
  if (!isAtWork) typing.field?.focus({ preventScroll: true });
  const field = focusedElement();
  const isRelated = field !== typing.focusBefore || isWithin(field, elementOf(node)) || isWithin(node, field);
  return takesText(field) && isRelated ? beginTyping(field, text, subject, { replacing: true }) : null;
}

// For `write`. Null if the focus is in another frame.
function prepareWriting(text, subject) {
  const field = focusedElement();
  if (/^i?frame$/.test(field.localName) || (window !== top && !document.hasFocus())) return null;
  if (field.readOnly) throw new Refusal("is read-only");
  if (takesText(field) && !(field.type in SET_BY_VALUE)) return beginTyping(field, text, subject, { replacing: false });
  typing.field = null;
  if (field.localName === "select" || field.type in SET_BY_VALUE) return { slowly: true };
  // A space would press a button, and most pages listen for some key without taking any text.
  const refusal = "takes no text. Click a field first";
  if (CONTROL_ROLES.has(roleOf(field)) && !/^(combobox|listbox|option|spinbutton|menuitem|treeitem)$/.test(roleOf(field))) throw new Refusal(refusal);
  if (!isHeard(field, "key")) throw new Refusal(refusal);
  const before = document.body?.innerText;
  if (field === document.body) checkLater(subject, () => document.body.innerText === before && focusedElement() === field && { error: refusal });
  return { slowly: true };
}

// `editor` says that the field keeps a selection of its own, and `slowly` that each key must be handled before the next.
function beginTyping(field, text, subject, { replacing }) {
  Object.assign(typing, { field, filled: new Set(), lastValue: "", textBeside: textBeside(field) });
  checkLater(subject, () => typingOutcome(field, field.localName === "input" ? text.replaceAll("\n", " ") : text, replacing));
  if (!field.select || isEditor(field)) return { editor: true, multiline: true };
  if (replacing) field.select();
  const isBox = (field.maxLength > 0 && field.maxLength < text.length) || (field.offsetWidth < NARROW_FIELD_PIXELS && field.type !== "number");
  return { slowly: isBox && field.localName === "input", multiline: field.localName !== "input", empty: !field.value && !field.validity.badInput };
}

function textOfEditor(field) {
  const surface = surfaceOf(field);
  return surface ? editorText(surface, field) : field.innerText;
}

// An editor hears of a new selection with the next frame.
async function awaitSelection() {
  await nextFrame();
  await rest();
}

// Pastes, since an editor would indent typed lines and close their brackets. False if it takes no pasted text.
async function pasteIntoEditor(text) {
  await awaitSelection();
  const before = textOfEditor(typing.field);
  const { anchorNode } = getSelection();
  if (dispatchPaste(focusedElement(), text)) {
    // Some editors move the selection to a hidden element, let the browser paste there, and collect that a moment later.
    if (getSelection().anchorNode === anchorNode) return false;
    insertText(text);
  }
  // The text may go in later, by a timer of another frame's, which this one knows nothing of.
  const deadline = now() + LONG_TIMER_MS * activity.timeoutScale;
  const hasTaken = () => textOfEditor(typing.field) !== before || showsLines(before, text);
  while (!hasTaken() && now() < deadline) await nextFrame();
  return hasTaken();
}

function typingOutcome(field, text, replacing) {
  typing.field = null;
  // A framework may have drawn the field anew.
  const current = field.isConnected ? field : focusedElement();
  if (!takesText(current)) return null;
  return !current.select || isEditor(current) ? editorOutcome(current, text, replacing) : fieldOutcome(current, text, replacing);
}

const linesOf = (text) => text.replaceAll("\u00a0", " ").replace(/[\u200b\ufeff]/g, "").split("\n").map((line) => line.trimEnd()).filter(Boolean);
const unspaced = (text) => linesOf(text).join("").replace(/\s/g, "");
const essence = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function showsLines(shown, text) {
  const [ours, theirs] = [linesOf(text), linesOf(shown)];
  // An editor draws a tab as spaces.
  const isSame = (line, index) => (ours[index].includes("\t") ? unspaced(line) === unspaced(ours[index]) : line === ours[index]);
  if (theirs.length === ours.length) return theirs.every(isSame);
  if (theirs.length > ours.length) return unspaced(shown) === unspaced(text); // Long lines are wrapped.
  const whole = unspaced(text);
  return theirs.length >= LINES_ALWAYS_DRAWN && theirs.every((line) => whole.includes(unspaced(line)));
}

function editorOutcome(field, text, replacing) {
  const shown = textOfEditor(field);
  const took = showsLines(shown, text) || (!text && shown.trim() === field.placeholder) || (!replacing && essence(shown).includes(essence(linesOf(text).at(-1) ?? "")));
  return !took && { error: `did not take the text, and reads ${quoted(shown.trim())}` };
}

function fieldOutcome(field, text, replacing) {
  const boxes = [...typing.filled].filter((each) => each.isConnected && each.select);
  const value = boxes.length > 1 ? boxes.map((box) => box.value).join("") : field.value;
  // A field that completes what is typed selects its addition.
  const typed = boxes.length <= 1 && field.selectionStart > 0 && field.selectionStart < field.selectionEnd ? value.slice(0, field.selectionStart) : value;
  if (replacing ? typed.trim() === text.trim() : typed.includes(text)) return null;
  const shown = quoted(field.type === "password" ? "•".repeat(value.length) : value);
  if (replacing ? isReformatted(typed, text) : essence(typed).includes(essence(text))) return { notice: `now reads ${shown}` };
  if (!value && essence(typing.lastValue ?? "").endsWith(essence(text))) return { notice: "took the text, and was emptied by the page" };
  if (text.endsWith(typed) && hasMovedBeside(field, text.slice(0, text.length - typed.length))) return { notice: `now reads ${shown}, with the rest beside it` };
  return { error: `did not take the text, and reads ${shown}` };
}

const textBeside = (field) => parentOf(field)?.textContent ?? "";

// A field for tags or for a path turns each finished word into a chip or a crumb.
function hasMovedBeside(field, text) {
  const [before, after] = [typing.textBeside, textBeside(field)];
  return text.match(/[\p{L}\p{N}]+/gu)?.every((word) => after.split(word).length > before.split(word).length);
}

// A mask may add punctuation or a country's code, and change the case. It may not change an amount.
function isReformatted(shown, text) {
  const amounts = [shown, text].map((each) => /^\p{Sc}?(-?\d*\.?\d+)[%\p{Sc}]?$/u.exec(each.replace(/[\s,]/g, ""))?.[1]);
  if (amounts.every(Boolean)) return Number(amounts[0]) === Number(amounts[1]);
  const [ours, theirs] = [essence(text), essence(shown)];
  return theirs.endsWith(ours) && (theirs === ours || (shown.startsWith("+") && /^\d{1,3}$/.test(theirs.slice(0, theirs.length - ours.length))));
}
