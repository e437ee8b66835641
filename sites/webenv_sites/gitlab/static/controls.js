on("click", "[data-toggles]", (button) => {
  const panel = document.getElementById(button.dataset.toggles);
  panel.hidden = !panel.hidden;
  document.querySelector(`[aria-controls="${panel.id}"]`)?.setAttribute("aria-expanded", !panel.hidden);
  if (panel.hidden) panel.reset?.();
});

// A picker's search box narrows its options. Chosen ones stay in sight, since they will be saved.
on("input", ".picker > input", (search) => {
  const wanted = search.value.trim().toLowerCase();
  for (const option of search.parentElement.querySelectorAll("label")) {
    option.hidden = !option.control.checked && !option.textContent.toLowerCase().includes(wanted);
  }
});

on("keydown", ".picker > input", (search, event) => {
  if (event.key === "Enter") event.preventDefault();
});

on("click", "[data-picks]", (button) => {
  const option = button.form.querySelector(`[name="${button.dataset.picks}"][value="${button.value}"]`);
  option.checked = true;
  option.parentElement.hidden = false;
});

on("click", "[data-copies]", (button) => {
  const field = document.getElementById(button.dataset.copies);
  field.select();
  document.execCommand("copy");
  toast("Copied.");
});

on("change", "[data-goes]", (select) => location.assign(select.value));

// Choosing a template replaces the editor's text.
on("change", "[data-template]", async (select) => {
  if (!select.value) return;
  const reply = await request(`${select.dataset.template}/${select.value}`);
  if (reply.error) return toast(reply.error, "error");
  select.form.content.value = reply.content;
  select.form.path.value ||= reply.name;
});

// A dialog whose form was refused comes back open.
document.querySelector("dialog:has([aria-invalid])")?.showModal();

// The invite dialog collects people as chips. A name that is still in the box counts too.
function collect(box) {
  if (!box.value.trim()) return;
  const chip = make("button", { type: "button", class: "chip", "aria-label": `Remove ${box.value}`, "data-discards": "" }, `${box.value} ×`);
  const field = make("input", { type: "hidden", name: box.name, value: box.value });
  document.getElementById(box.dataset.collects).append(make("span", {}, field, chip));
  box.value = "";
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// The browser's own change event only means that the box was left, and the name may be half typed.
on("change", "[data-collects]", (box, event) => event.isTrusted || collect(box));

on("keydown", "[data-collects]", (box, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  collect(box);
});

on("click", "[data-discards]", (chip) => chip.parentElement.remove());
