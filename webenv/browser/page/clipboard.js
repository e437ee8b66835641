// Chromium has one clipboard for all its episodes. Pages may write to it, but paste only their episode's text.

const clipboard = { text: "", copied: null };

function selectedText() {
  const field = focusedElement();
  const inField = typeof field.selectionStart === "number" && field.type !== "password";
  return inField ? field.value.slice(field.selectionStart, field.selectionEnd) : String(getSelection());
}

for (const name of ["copy", "cut"]) {
  listen(window, name, () => (clipboard.copied = selectedText() || clipboard.copied), true);
  listen(window, name, (event) => (clipboard.copied = event.clipboardData?.getData("text/plain") || clipboard.copied));
}

listen(window, "paste", (event) => {
  if (!event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!hasRoomFor(clipboard.text)) return;
  if (dispatchPaste(event.composedPath()[0], clipboard.text) && clipboard.text) insertText(clipboard.text);
}, true);

// Returns false if the page has dealt with the text itself.
function dispatchPaste(target, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

if (window.Clipboard) {
  Clipboard.prototype.writeText = async (text) => void (clipboard.copied = clipboard.text = String(text));
  Clipboard.prototype.readText = async () => clipboard.text;
}

function takeCopied() {
  const { copied } = clipboard;
  clipboard.copied = null;
  return copied;
}
