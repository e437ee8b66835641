// The form that the variation drew for each widget. An empty one is the usual.
const drawn = Object.fromEntries(new URLSearchParams(document.currentScript.dataset.widgets));

const isInView = (element) => element.getBoundingClientRect().top < innerHeight;

// Not an IntersectionObserver, which reports after the frame: a step could end between a scroll and its effect.
function onViewChange(look) {
  for (const type of ["load", "scroll", "click", "resize"]) window.addEventListener(type, look, { capture: type === "scroll" });
}

// A layout starts the fonts, and the page's load event then waits for them, so what is in view by then stays so.
document.body.getBoundingClientRect();
