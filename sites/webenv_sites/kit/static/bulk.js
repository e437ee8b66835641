// Keeps a form's "Select all" box, its rows' boxes and its [data-selected] count in step.
on("change", "form:has([data-selects]) [type=checkbox]", (changed) => {
  const all = changed.form.querySelector("[data-selects]");
  const boxes = [...changed.form.querySelectorAll(`[type=checkbox][name="${all.dataset.selects}"]`)];
  if (changed === all) for (const box of boxes) box.checked = all.checked;
  const count = boxes.filter((box) => box.checked).length;
  all.checked = count === boxes.length;
  all.indeterminate = count > 0 && !all.checked;
  changed.form.querySelector("[data-selected]")?.replaceChildren(`${count} selected`);
});
