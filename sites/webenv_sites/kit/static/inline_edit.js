on("click", ".inline-edit > button", (opener) => {
  const shown = opener.parentElement;
  const { address, name, label } = shown.dataset;
  const input = make("input", { "aria-label": label, value: shown.firstElementChild.textContent });
  const saveButton = make("button", { type: "button", class: "button small primary" }, "Save");
  const cancelButton = make("button", { type: "button", class: "button small" }, "Cancel");
  const problem = make("p", { class: "field-error", role: "alert", hidden: "" });
  const editor = make("div", { class: "inline-editor" }, input, saveButton, cancelButton, problem);

  function close() {
    editor.remove();
    shown.hidden = false;
    opener.focus();
  }

  async function save() {
    const reply = await request(address, { [name]: input.value });
    if (reply.error) {
      input.ariaInvalid = true;
      Object.assign(problem, { textContent: reply.error, hidden: false });
      return;
    }
    shown.firstElementChild.textContent = reply.value;
    close();
    toast(reply.message);
  }

  saveButton.addEventListener("click", save);
  cancelButton.addEventListener("click", close);
  input.addEventListener("keydown", (event) => {
    const act = { Enter: save, Escape: close }[event.key];
    if (!act) return;
    // Enter would otherwise submit a form around the editor.
    event.preventDefault();
    act();
  });
  shown.hidden = true;
  shown.after(editor);
  input.focus();
});
