// Hover menus. They open on real movement, not on :hover, or a pointer left resting after a click
// would cover the next page with a menu at a moment of the browser's choosing.
let open = null;

function show(menu) {
  if (menu === open) return;
  for (const [each, shown] of [[open, false], [menu, true]]) {
    if (!each) continue;
    each.firstElementChild.setAttribute("aria-expanded", shown);
    each.lastElementChild.hidden = !shown;
  }
  open = menu;
}

for (const type of ["mousemove", "focusin"]) {
  document.addEventListener(type, (event) => show(event.target.closest?.(".menu") ?? null));
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") show(null);
});
