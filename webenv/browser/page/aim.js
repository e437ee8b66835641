// Finds a point at which the pointer reaches a listed element, and makes sure that it reaches nothing else.

const SAMPLE_POINTS = [0.5, 0.15, 0.85, 0.03, 0.97].flatMap((y) => [0.5, 0.15, 0.85, 0.03, 0.97].map((x) => [x, y]));
const SCROLL_ALIGNMENTS = [null, "center", "end", "start"];
const MOVING_TARGET_MS = 500;

// What an action could not do, in words for the agent.
class Refusal extends Error {}

let lastChanged = null;

function listedNode(line) {
  const { node, record, words } = listed[line] ?? {};
  if (!node?.isConnected) throw new Refusal("is no longer on the page");
  // A countdown changes all the time, so a change of digits alone is refused only once in a row.
  const current = record?.textContent;
  if (current !== words && !(node === lastChanged && current.replace(/\d/g, "") === words.replace(/\d/g, ""))) {
    lastChanged = node;
    throw new Refusal(`has changed since it was observed, and now reads ${quoted(squeeze(current))}`);
  }
  activity.acted = true;
  return node;
}

function enabled(node) {
  const element = elementOf(node);
  if (isDisabled(element.control ?? element)) throw new Refusal("is disabled");
  return node;
}

function describe(hit) {
  const isLandmark = (element) => CONTROL_ROLES.has(roleOf(element)) || /dialog/.test(roleOf(element));
  const element = closest(hit, isLandmark) ?? hit;
  const role = roleOf(element);
  const text = nameOf(element, role) || squeeze(element.innerText ?? "");
  return `${role || `a <${element.localName}>`}${text ? ` ${quoted(text)}` : ""}`;
}

function isOtherControl(hit, element) {
  return closest(hit, (each) => each === element || CONTROL_ROLES.has(roleOf(each)) || each.onclick) !== element;
}

// The elements on which a click counts as a click on the node.
function surfacesOf(node) {
  const element = elementOf(node);
  return [element, ...(element.labels ?? [])];
}

function areaBoxes(area) {
  const image = document.querySelector(`img[usemap="#${CSS.escape(area.closest("map").name)}"]`);
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const axis = (index) => (area.shape.startsWith("circ") ? [numbers[index] - numbers[2], numbers[index] + numbers[2]] : numbers.filter((_, at) => at % 2 === index));
  image.scrollIntoView({ block: "nearest", behavior: "instant" });
  const { left, top } = image.getBoundingClientRect();
  return [{ left: left + Math.min(...axis(0)), right: left + Math.max(...axis(0)), top: top + Math.min(...axis(1)), bottom: top + Math.max(...axis(1)) }];
}

// Looks at the node where it is now. A point on a control inside it is taken only for want of another.
function probe(node, isIgnorable) {
  const surfaces = surfacesOf(node);
  const found = {};
  for (const place of [node, ...surfaces.slice(1)]) {
    for (const whole of place.localName === "area" ? areaBoxes(place) : boxesOf(place)) {
      found.rendered = true;
      const box = intersection(whole, viewportBox());
      for (const [across, down] of box ? SAMPLE_POINTS : []) {
        const point = { x: box.left + (box.right - box.left) * across, y: box.top + (box.bottom - box.top) * down };
        const hit = elementAt(point.x, point.y);
        const surface = hit && surfaces.find((each) => isWithin(hit, each));
        if (surface ? !isOtherControl(hit, surface) : hit && isIgnorable(hit)) return { point };
        if (surface) found.fallback ??= point;
        else found.cover ??= hit;
      }
    }
  }
  return found;
}

async function pointOn(node, isIgnorable = () => false) {
  const deadline = now() + MOVING_TARGET_MS;
  for (;;) {
    if (!node.isConnected) throw new Refusal("is no longer on the page");
    let found;
    for (const block of SCROLL_ALIGNMENTS) {
      // An element in a frame can be in the frame's view while the frame is out of the page's.
      if (block || window !== top) bringIntoView(node, block ?? "nearest");
      found = probe(node, isIgnorable);
      if (found.point ?? found.fallback) return found.point ?? found.fallback;
    }
    if (now() < deadline && shortAnimations().length) await nextFrame();
    else if (!found.rendered || !elementOf(node).checkVisibility({ visibilityProperty: true })) throw new Refusal("is no longer visible");
    else throw new Refusal(whyUnreachable(node, found.cover));
  }
}

function bringIntoView(node, block) {
  const place = surfacesOf(node).findLast((surface) => boxesOf(surface).length && isRestyledControl(elementOf(node))) ?? elementOf(node);
  const boxed = place.getClientRects().length ? place : (place.firstElementChild ?? parentOf(place));
  boxed?.scrollIntoView({ block, inline: block === "nearest" ? block : "center", behavior: "instant" });
  const [box] = node.nodeType === Node.TEXT_NODE ? boxesOf(node) : [];
  if (box && !intersection(box, viewportBox())) window.scrollBy({ top: box.top - innerHeight / 2, behavior: "instant" });
}

function whyUnreachable(node, cover) {
  const modal = document.querySelector("dialog:modal");
  if (modal && !isWithin(node, modal)) return `is covered by ${describe(modal)}`;
  if (!cover) return "cannot be scrolled into view";
  return isWithin(node, cover) ? "does not take the pointer" : `is covered by ${describe(cover)}`;
}

// The page may shift between aiming and pressing. The guard swallows a press that lands on anything else.
const guard = { surfaces: null, missed: false };

function guardEvent(event) {
  if (!guard.surfaces || !event.isTrusted) return;
  if (event.type === "pointerdown") {
    const hit = elementAt(event.clientX, event.clientY);
    guard.missed = !guard.surfaces.some((surface) => hit && isWithin(hit, surface));
  }
  if (guard.missed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
for (const name of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) listen(window, name, guardEvent, true);

function takeMiss() {
  const { missed } = guard;
  Object.assign(guard, { surfaces: null, missed: false });
  return missed;
}

async function aim(node, { pressing }) {
  const point = await pointOn(pressing ? enabled(node) : node);
  if (pressing) guard.surfaces = surfacesOf(node);
  return point;
}

// A field that is left may send its value, and a click that ends before the answer comes would act on the old one.
function leavesHeardField(node) {
  const field = focusedElement();
  return Boolean(field.select) && !isWithin(node, field) && isHeard(field, "leave");
}

// Between such a press and its release. Gives the node's new point if it had to wait, since the page may have shifted.
async function holdPress(node, requestsBefore) {
  if (activity.requests === requestsBefore || guard.missed) return null;
  await awaitRequests(LONG_TIMER_MS * activity.timeoutScale);
  if (!node.isConnected) throw new Refusal("was replaced when the field before it was left, so the click was lost");
  return pointOn(node);
}

// Turns a point in a child frame into a point in this one.
function aimThrough(frame, inner, { pressing }) {
  let cover;
  for (const shift of [0, 1]) {
    let { x, y, scale } = frameOrigin(frame);
    if (shift) {
      window.scrollBy({ top: y + inner.y * scale - innerHeight / 2, behavior: "instant" });
      ({ x, y } = frameOrigin(frame));
    }
    const point = { x: x + inner.x * scale, y: y + inner.y * scale };
    cover = elementAt(point.x, point.y);
    if (cover !== frame) continue;
    if (pressing) guard.surfaces = [];
    return point;
  }
  throw new Refusal(whyUnreachable(frame, cover));
}
