// Tells what of a rendered element a person can see, or can bring into sight.

// A virtual list hides its overflow, and moves it by script when the wheel turns.
function scrolls(element, style, axis) {
  const [overflow, size, room] = axis === "x" ? ["overflowX", "scrollWidth", "clientWidth"] : ["overflowY", "scrollHeight", "clientHeight"];
  const mayScroll = /auto|scroll/.test(style[overflow]) || (style[overflow] === "hidden" && listensTo(element, "wheel"));
  return mayScroll && element[size] > element[room] + 1;
}

// Rendered, but transparent, collapsed, clipped away or parked off the page.
function isOutOfSight(element, style, inline, overflow) {
  if (style.opacity === "0") return true;
  if (inline) return false;
  const positioned = /absolute|fixed/.test(style.position);
  if (!positioned && overflow === "visible") return false;
  const box = element.getBoundingClientRect();
  if (overflow !== "visible" && (box.width <= 1 || box.height <= 1)) return !holdsFixed(element);
  if (!positioned) return false;
  if (/^rect\((\dpx,? ?){4}\)$/.test(style.clip) || style.clipPath === "inset(50%)") return true;
  if (!box.width || !box.height) return false;
  if (style.position === "fixed") return !intersection(box, viewportBox());
  const offPage = (box.right + scrollX < 0 && style.direction === "ltr") || box.bottom + scrollY < 0;
  return offPage && !closest(element, (ancestor) => ancestor !== document.scrollingElement && (ancestor.scrollTop || ancestor.scrollLeft));
}

// Overflow does not clip a fixed child, and dialogs are often mounted in a box of no height.
function holdsFixed(element) {
  return [...element.children].some((child) => getComputedStyle(child).position === "fixed");
}

// Sites hide the native box of a checkbox or a file field and draw their own in its place or on its label.
function isRestyledControl(element) {
  return element.localName === "select" || (element.localName === "input" && /^(checkbox|radio|file|range)$/.test(element.type));
}

// A field for a code is often transparent, over boxes that the page draws.
function liesOverItsDrawing(element, style) {
  const isField = /^(input|textarea)$/.test(element.localName) && style.opacity === "0" && style.position === "absolute";
  if (!isField || style.pointerEvents === "none" || element.tabIndex < 0 || parseInt(style.zIndex) < 0) return false;
  const shared = intersection(element.getBoundingClientRect(), parentOf(element).getBoundingClientRect());
  return Boolean(shared) && Math.min(shared.right - shared.left, shared.bottom - shared.top) > SLIVER_PIXELS;
}
