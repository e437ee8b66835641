// Scrolls the page or a pane. Chromium's own wheel scrolls over some later frames, so an observation would depend on timing.

const SCROLL_SHARE = 0.85;
const SCROLLBAR_ARROW_PIXELS = 18;
const WAYS = { up: ["y", -1], down: ["y", 1], left: ["x", -1], right: ["x", 1] };

const pageScroller = () => document.scrollingElement ?? document.documentElement;
const positionOf = (pane) => `${pane.scrollLeft} ${pane.scrollTop}`;

function canScroll(element, axis) {
  return element !== document.body && element !== document.documentElement && scrolls(element, getComputedStyle(element), axis);
}

function largestPane(root, axis) {
  const area = (element) => {
    const box = intersection(element.getBoundingClientRect(), viewportBox());
    return box ? (box.right - box.left) * (box.bottom - box.top) : 0;
  };
  const overflows = (node) => node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1;
  const panes = [root, ...listed.map(({ node }) => node)].filter(overflows);
  return panes.filter((pane) => isWithin(pane, root) && canScroll(pane, axis)).sort((a, b) => area(b) - area(a))[0];
}

// Without a target: an open dialog's pane, else the page, else the largest pane of a page that does not scroll.
function paneFor(node, axis) {
  const page = pageScroller();
  const isPane = (element) => canScroll(element, axis);
  if (node) {
    const element = elementOf(node);
    const holdsPanes = /dialog|grid|table|listbox|tree/.test(roleOf(element));
    return (isPane(element) ? element : null) ?? (holdsPanes ? largestPane(element, axis) : null) ?? closest(element, isPane) ?? page;
  }
  const modal = [...document.querySelectorAll("dialog:modal, [aria-modal=true]")].findLast((each) => each.checkVisibility());
  const inModal = modal && (largestPane(modal, axis) ?? closest(modal, isPane));
  if (inModal) return inModal;
  if (axis === "y" ? page.scrollHeight > innerHeight + 1 : page.scrollWidth > innerWidth + 1) return page;
  return largestPane(document.documentElement, axis) ?? document.body ?? page;
}

// Most of a pane's height or width, as the wheel's two deltas.
function stepOf(pane, direction) {
  const [axis, sign] = WAYS[direction];
  const size = axis === "y" ? Math.min(pane.clientHeight, innerHeight) : Math.min(pane.clientWidth, innerWidth);
  const distance = sign * Math.round(size * SCROLL_SHARE);
  return axis === "y" ? [0, distance] : [distance, 0];
}

// Returns whether a script has taken the wheel's turn for itself.
function turnWheel(element, deltaX, deltaY, point) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const { x, y } = point ?? { x: left + width / 2, y: top + height / 2 };
  return !element.dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true }));
}

// Returns whether the pane has moved.
function scrollPane(pane, direction) {
  const before = positionOf(pane);
  const [left, top] = stepOf(pane, direction);
  if (!/auto|scroll/.test(getComputedStyle(pane).overflow) && listensTo(pane, "wheel") && turnWheel(pane, left, top)) return true;
  pane.scrollBy({ left, top, behavior: "instant" });
  return positionOf(pane) !== before;
}

// An editor, or a list that moves its content by a transform, has no overflow that tells of it. It only takes the wheel.
function wheelTaker(node, pane) {
  const element = elementOf(node);
  const { left, top, width, height } = element.getBoundingClientRect();
  const middle = elementAt(left + width / 2, top + height / 2);
  const start = middle && isWithin(middle, element) ? middle : element;
  const taker = closest(start, (each) => each === pane || each === document.body || listensTo(each, "wheel"));
  return taker && taker !== pane && taker !== document.body && taker.clientHeight < innerHeight ? { start, taker } : null;
}

// Returns whether anything has moved.
async function scroll(node, direction) {
  const list = openDropdown();
  if (list && (!node || isWithin(node, list))) return WAYS[direction][0] === "y" && scrollList(list, direction);
  const pane = paneFor(node, WAYS[direction][0]);
  activity.acted = true;
  if (node && pane !== pageScroller()) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
  const { start, taker } = (node && wheelTaker(node, pane)) ?? {};
  if (taker) {
    const look = () => `${taker.innerText} ${native.stringify(start.getBoundingClientRect())}`;
    const before = look();
    const taken = turnWheel(start, ...stepOf(taker, direction));
    await rest();
    if (taken || look() !== before) return true;
  }
  return scrollPane(pane, direction);
}

// Turns the wheel at a point. Over a frame, it gives that frame's line and the point within it instead.
function wheel(point, deltaX, deltaY, intoFrames) {
  const hit = elementAt(point.x, point.y);
  const line = intoFrames && /^i?frame$/.test(hit?.localName) ? listed.findIndex(({ node }) => node === hit) : -1;
  if (line >= 0) {
    const { x, y, scale } = frameOrigin(hit);
    return { line, point: { x: (point.x - x) / scale, y: (point.y - y) / scale } };
  }
  activity.acted = true;
  if (openDropdown()?.contains(hit)) return { moved: scrollList(openDropdown(), deltaY < 0 ? "up" : "down") };
  if (hit && turnWheel(hit, deltaX, deltaY, point)) return { moved: true };
  const panes = [];
  for (let pane = hit; pane; pane = parentOf(pane)) if (/auto|scroll/.test(getComputedStyle(pane).overflow)) panes.push(pane);
  const moves = (pane) => {
    const before = positionOf(pane);
    pane.scrollBy({ left: deltaX, top: deltaY, behavior: "instant" });
    return positionOf(pane) !== before;
  };
  return { moved: [...panes, pageScroller()].some(moves) || Boolean(hit && isHeard(hit, "wheel")) };
}

// The pane whose scrollbar lies at a point, with that bar's axis, where it begins and how long it is.
function scrollbarAt({ x, y }) {
  const page = pageScroller();
  const isOnPage = x >= page.clientWidth || y >= page.clientHeight;
  const pane = isOnPage ? page : elementAt(x, y);
  if (!pane || (!isOnPage && !/auto|scroll/.test(getComputedStyle(pane).overflow))) return null;
  const box = isOnPage ? { left: 0, top: 0 } : pane.getBoundingClientRect();
  const [left, top] = [box.left + pane.clientLeft, box.top + pane.clientTop];
  const hasBar = (outer, inner, border) => isOnPage || outer - inner - 2 * border > SLIVER_PIXELS;
  if (x >= left + pane.clientWidth && hasBar(pane.offsetWidth, pane.clientWidth, pane.clientLeft)) return { pane, axis: "y", begin: top, length: pane.clientHeight };
  if (y >= top + pane.clientHeight && hasBar(pane.offsetHeight, pane.clientHeight, pane.clientTop)) return { pane, axis: "x", begin: left, length: pane.clientWidth };
  return null;
}

// A scrollbar that is held repeats its step and drops moves, as time and frames fall. So a drag of its thumb is worked out here.
// Returns "thumb" if it has done that, "track" if the drag begins elsewhere on a bar, and null if on none.
function dragScrollbar(start, end) {
  const { pane, axis, begin, length } = scrollbarAt(start) ?? {};
  const [size, position, side] = axis === "y" ? ["scrollHeight", "scrollTop", "top"] : ["scrollWidth", "scrollLeft", "left"];
  if (!pane || pane[size] <= length || start[axis] >= begin + length) return null;
  const track = length - 2 * SCROLLBAR_ARROW_PIXELS;
  const thumb = Math.max((track * length) / pane[size], SCROLLBAR_ARROW_PIXELS);
  const ratio = (pane[size] - length) / Math.max(track - thumb, 1);
  const grip = start[axis] - begin - SCROLLBAR_ARROW_PIXELS - pane[position] / ratio;
  if (grip < -SLIVER_PIXELS || grip > thumb + SLIVER_PIXELS) return "track";
  activity.acted = true;
  pane.scrollBy({ [side]: Math.round((end[axis] - start[axis]) * ratio), behavior: "instant" });
  return "thumb";
}
