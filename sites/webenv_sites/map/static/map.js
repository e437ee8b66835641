// Moves the map. The server draws each view, and the address's fragment remembers it as #zoom/east/north.

const canvas = document.getElementById("canvas");
const SIDES = { north: [0, 1], south: [0, -1], east: [1, 0], west: [-1, 0] };
const KEYS = { ArrowUp: "north", ArrowDown: "south", ArrowRight: "east", ArrowLeft: "west" };
const ZOOM_KEYS = { "+": 1, "=": 1, "-": -1 };
const LEAST_DRAG = 4;
const MARGIN = 60;

const numbers = (text) => text.split(/[ /]/).map(Number);
const drawing = () => canvas.querySelector("svg");
const scales = canvas ? numbers(canvas.dataset.scales) : [];
let wanted = canvas && numbers(drawing().dataset.view);
let drag = null;

// Moves may follow each other faster than they are drawn. Only the latest is shown.
async function show(view, remember = true) {
  wanted = view;
  const headers = { Accept: "application/json", "Map-View": view.join("/") };
  const reply = await fetch(location.href, { headers, cache: "no-store" }).then((sent) => sent.json()).catch(() => ({}));
  if (wanted !== view) return;
  if (reply.picture) canvas.innerHTML = reply.picture;
  else toast(reply.error ?? "The map could not be drawn. Try again.", "error");
  drawing().style.translate = "";
  wanted = numbers(drawing().dataset.view);
  if (remember) history.replaceState(null, "", `#${drawing().dataset.view}`);
}

// By some pixels to the right and up, and some steps closer.
function move(right, up, closer = 0) {
  const [zoom, x, y] = wanted;
  const metres = scales[zoom] / drawing().getScreenCTM().a;
  const next = Math.min(Math.max(zoom + closer, 0), scales.length - 1);
  show([next, Math.round(x + right * metres), Math.round(y + up * metres)]);
}

function pan(side) {
  const [right, up] = SIDES[side];
  move((right * canvas.clientWidth) / 3, (up * canvas.clientHeight) / 3);
}

// The server fits what the page is about to a usual window. A smaller one starts from further out.
function fitToPane() {
  const [width, height] = numbers(canvas.dataset.extent);
  const needed = Math.max(width / (canvas.clientWidth - MARGIN), height / (canvas.clientHeight - MARGIN));
  const zoom = Math.max(scales.findLastIndex((scale) => scale >= needed), 0);
  if (zoom < wanted[0]) show([zoom, wanted[1], wanted[2]], false);
}

function followAddress() {
  const isView = /^#\d{1,2}\/-?\d{1,9}\/-?\d{1,9}$/.test(location.hash);
  if (isView) show(numbers(location.hash.slice(1)), false);
  return isView;
}

if (canvas) {
  if (!followAddress()) fitToPane();
  addEventListener("hashchange", followAddress);
}

on("click", "[data-zoom]", (button) => move(0, 0, Number(button.dataset.zoom)));
on("click", "[data-pan]", (button) => pan(button.dataset.pan));

on("keydown", ".map", (map, event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in KEYS || event.key in ZOOM_KEYS)) return;
  event.preventDefault();
  if (event.key in KEYS) pan(KEYS[event.key]);
  else move(0, 0, ZOOM_KEYS[event.key]);
});

on("dblclick", ".canvas", (pane, event) => {
  const { x, y, width, height } = pane.getBoundingClientRect();
  move(event.clientX - x - width / 2, y + height / 2 - event.clientY, 1);
});

on("pointerdown", ".canvas", (pane, event) => {
  if (event.button !== 0) return;
  drag = { x: event.clientX, y: event.clientY, page: event.target.closest("[data-opens-page]") };
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, release, { once: true });
});

document.addEventListener("pointermove", (event) => {
  if (drag) drawing().style.translate = `${event.clientX - drag.x}px ${event.clientY - drag.y}px`;
});

function release(event) {
  if (!drag) return;
  const { x, y, page } = drag;
  drag = null;
  const cancelled = event.type === "pointercancel";
  if (!cancelled && Math.hypot(event.clientX - x, event.clientY - y) >= LEAST_DRAG) return move(x - event.clientX, event.clientY - y);
  drawing().style.translate = "";
  if (!cancelled && page) location.assign(page.dataset.opensPage);
}
