// A page's last section shows only once it is scrolled to. It keeps its room, so nothing shifts under the pointer.
function defer() {
  const section = [...document.querySelectorAll("main :is(section, table):not(section *, table *, dialog *)")].at(-1);
  if (!section || isInView(section) || document.querySelector("dialog[open], [aria-invalid=true]")) return;
  const sign = make("div", { class: "late-sign", role: "progressbar", "aria-label": "Scroll here to load more" });
  section.before(sign);
  section.classList.add("late");
  onViewChange(() => {
    if (!isInView(section)) return;
    sign.remove();
    section.classList.remove("late");
  });
}

if (drawn.content) window.addEventListener("load", defer);
