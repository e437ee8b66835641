// A grid's ticks outlast paging, sorting and a visit to a record. They are kept in the tab, under the form's
// data-selection, which changes with the filters and after each bulk action.
function storedTicks(form) {
  const stored = JSON.parse(sessionStorage.getItem(form.getAttribute("action")));
  return new Set(stored?.key === form.dataset.selection ? stored.ids : []);
}

function keepTicks(form, ids) {
  sessionStorage.setItem(form.getAttribute("action"), JSON.stringify({ key: form.dataset.selection, ids: [...ids] }));
  showTicks(form);
}

function rowBoxes(form) {
  return [...form.querySelectorAll("[type=checkbox][name=ids]")];
}

function showTicks(form) {
  const ids = storedTicks(form);
  const boxes = rowBoxes(form);
  for (const box of boxes) box.checked = ids.has(box.value);
  const elsewhere = [...ids].filter((id) => !boxes.some((box) => box.value === id));
  form.elements.elsewhere.value = elsewhere.join(",");

  const all = form.querySelector("[data-selects]");
  all.checked = boxes.every((box) => box.checked);
  all.indeterminate = !all.checked && boxes.some((box) => box.checked);

  const count = (number) => number.toLocaleString("en-US");
  const away = elsewhere.length ? `, ${count(elsewhere.length)} of them on other pages` : "";
  form.querySelector("[data-ticked]").textContent = `${count(ids.size)} selected${away}`;
  form.querySelector("[data-unticks]").hidden = !ids.size;
}

on("change", "[data-selection] [type=checkbox]", ({ form }) => {
  const ids = storedTicks(form);
  for (const box of rowBoxes(form)) ids[box.checked ? "add" : "delete"](box.value);
  keepTicks(form, ids);
});

on("click", "[data-matching]", async (button) => {
  const reply = await request(button.dataset.matching);
  if (reply.error) toast(reply.error, "error");
  else keepTicks(button.form, reply.ids.map(String));
});

on("click", "[data-unticks]", ({ form }) => keepTicks(form, []));

for (const form of document.querySelectorAll("[data-selection]")) {
  // Storing them anew drops the ticks of other filters, which would otherwise come back with those.
  const restore = () => keepTicks(form, storedTicks(form));
  restore();
  addEventListener("pageshow", restore);
  // Further pages may be added to the table in place.
  new MutationObserver(restore).observe(form.querySelector("table"), { childList: true, subtree: true });
}
