// Finds where to drop what is dragged, and checks afterwards that the drag took.

// A sortable list puts an item before or after another by which half of it the pointer is in.
const PAST_THE_MIDDLE = 0.15;

// The drag under way: its two nodes, and how the page was before it.
const dragging = { source: null, destination: null, items: null, places: [], before: "" };

const placeOf = (element) => [...element.parentNode.children].indexOf(element);

// The two as items of one list, which are the children of their nearest common ancestor. Null if they are not alike.
function asItems(source, destination) {
  const dragged = closest(source, (element) => parentOf(element) && isWithin(destination, parentOf(element)));
  const other = dragged && closest(destination, (element) => parentOf(element) === parentOf(dragged));
  return other && other !== dragged && other.localName === dragged.localName ? { dragged, other } : null;
}

// All that a drag may change: where the two lie from each other, the tree, and the count of requests.
function lookOfDrag() {
  const [one, two] = [dragging.source, dragging.destination].map((node) => (node.isConnected ? elementOf(node).getBoundingClientRect() : {}));
  const tree = allEntries().map(({ name, states }) => [name, { ...states, focused: undefined }]);
  return native.stringify([...[one.left - two.left, one.top - two.top, one.width, one.height].map(Math.round), tree, activity.requests]);
}

function beginDrag(source, destination) {
  const items = asItems(source, destination);
  Object.assign(dragging, { source, destination, items, places: items ? [placeOf(items.dragged), placeOf(items.other)] : [] });
  dragging.before = lookOfDrag();
}

// What is being dragged often lies under the pointer, and may already have changed the destination's text.
async function aimAtDrop(destination, isInOneFrame) {
  const point = await pointOn(destination, () => true);
  const items = isInOneFrame && dragging.items;
  if (!items) return point;
  const [from, to] = [items.dragged.getBoundingClientRect(), items.other.getBoundingClientRect()];
  const own = elementOf(destination).getBoundingClientRect();
  const [across, down] = [to.left - from.left, to.top - from.top];
  const past = Math.abs(down) >= Math.abs(across)
    ? { ...point, y: point.y + Math.sign(down) * own.height * PAST_THE_MIDDLE }
    // The two may also be columns, and then the item goes above the one that it is dropped on.
    : { x: point.x + Math.sign(across) * own.width * PAST_THE_MIDDLE, y: point.y - own.height * PAST_THE_MIDDLE };
  // A destination that is partly out of sight may end before that point.
  const isOver = ({ x, y }) => items.other.getRootNode().elementsFromPoint(x, y).includes(items.other);
  return isOver(past) || !isOver(point) ? past : point;
}

function checkDragLater(subject) {
  const { source, destination, items, places, before } = dragging;
  // What is drawn on a canvas cannot be compared.
  const isDrawn = [source, destination].some((node) => elementOf(node)?.matches("canvas, :has(canvas)"));
  checkLater(subject, () => {
    if (!isDrawn && lookOfDrag() === before) return { error: "was dragged, but the page did not change" };
    if (!items?.dragged.isConnected || items.dragged.parentNode !== items.other.parentNode) return null;
    const place = placeOf(items.dragged);
    const isAmiss = !places.includes(place) && Math.abs(place - placeOf(items.other)) > 1;
    return isAmiss && { error: `was dragged, but came to lie at place ${place + 1} of its list, and not at ${places[1] + 1}` };
  });
}
