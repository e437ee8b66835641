// A Markdown editor shows either its text box, or the text as the server renders it.
function showPreview(editor, isShown) {
  const button = editor.querySelector(":scope > button");
  editor.querySelector("textarea").hidden = isShown;
  editor.querySelector(":scope > .prose").hidden = !isShown;
  button.textContent = isShown ? "Continue editing" : "Preview";
  button.ariaLabel = button.ariaLabel.replace(/^[^:]*/, button.textContent);
}

on("click", ".markdown-editor > button", async (button) => {
  const editor = button.parentElement;
  const box = editor.querySelector("textarea");
  if (box.hidden) return showPreview(editor, false);
  const reply = await request(editor.dataset.preview, { text: box.value });
  if (reply.error) return toast(reply.error, "error");
  editor.querySelector(":scope > .prose").innerHTML = reply.html || '<p class="muted">Nothing to preview.</p>';
  showPreview(editor, true);
});
