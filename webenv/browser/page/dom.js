// Reads the page as it is rendered: through shadow roots and slots, and with the listeners that the DOM does not reveal.

const EVENTS_OF_KIND = {
  pointer: ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "mouseenter", "mouseover", "drop"],
  release: ["mouseup", "pointerup"],
  drop: ["drop"],
  wheel: ["wheel", "mousewheel"],
  leave: ["blur", "focusout", "change"],
  key: ["keydown", "keypress", "keyup"],
};
const listenedTo = new WeakMap();
const knownRoots = new WeakMap();
const shadowRoots = new Set();

wrap(EventTarget.prototype, "addEventListener", function (original, args) {
  const target = this ?? window;
  const result = original.apply(target, args);
  listenedTo.set(target, (listenedTo.get(target) ?? new Set()).add(args[0]));
  return result;
});
wrap(Element.prototype, "attachShadow", function (original, args) {
  return rememberRoot(original.apply(this, args));
});

function rememberRoot(root) {
  if (!knownRoots.has(root.host)) shadowRoots.add(new WeakRef(root));
  knownRoots.set(root.host, root);
  return root;
}

function liveShadowRoots() {
  for (const root of shadowRoots) if (!root.deref()) shadowRoots.delete(root);
  return [...shadowRoots].map((root) => root.deref()).filter((root) => root?.isConnected);
}

const squeeze = (text) => text.replace(/[ \t\n\r\f\u00a0]+/g, " ").trim();
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const shadowOf = (element) => element.shadowRoot ?? knownRoots.get(element);
// Within `:is`, a selector that this Chromium lacks is no error.
const isOpen = (field) => field.matches(":is(select:open, input:open)");
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
const elementOf = (node) => (node.nodeType === Node.TEXT_NODE ? parentOf(node) : node);

function listensTo(target, kind) {
  const types = listenedTo.get(target);
  return EVENTS_OF_KIND[kind].some((type) => types?.has(type) || target[`on${type}`]);
}

// `listensTo(element, "pointer")`, spelt out since the walk asks it of every element.
function hasListener(element) {
  if (listenedTo.has(element)) return listensTo(element, "pointer");
  return Boolean(element.onclick ?? element.onmousedown ?? element.onmouseup ?? element.onpointerdown ?? element.onmouseover ?? element.onmouseenter ?? element.ondblclick ?? element.ondrop);
}

const pageListensTo = (kind) => [window, document, document.body].some((target) => target && listensTo(target, kind));
// Whether the page would hear such an event on the node.
const isHeard = (node, kind) => pageListensTo(kind) || closest(node, (element) => listensTo(element, kind)) !== null;

function forEachChild(element, visit) {
  const tag = element.localName;
  if (tag === "slot") {
    const assigned = element.assignedNodes?.() ?? [];
    if (assigned.length) return assigned.forEach(visit);
  } else if (tag === "details" && !element.open) {
    const summary = element.querySelector(":scope > summary");
    return summary && visit(summary);
  }
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) visit(child);
}

function closest(node, test) {
  for (let element = elementOf(node); element; element = parentOf(element)) if (test(element)) return element;
  return null;
}

const isWithin = (node, ancestor) => closest(node, (element) => element === ancestor) !== null;

function referenced(element, attribute) {
  const ids = element.getAttribute(attribute)?.trim().split(/\s+/) ?? [];
  return ids.map((id) => element.getRootNode().getElementById?.(id)).filter(Boolean);
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit && isWithin(inner, hit); ) hit = inner;
  return hit;
}

function focusedElement() {
  let element = document.activeElement ?? document.documentElement;
  while (shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  return element;
}

function boxesOf(node) {
  if (node.nodeType === Node.ELEMENT_NODE) {
    const boxes = [...node.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
    if (boxes.length || !node.firstChild) return boxes;
  }
  // Text, or an element whose content is floated or that has `display: contents`.
  const range = document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
}

function intersection(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return left < right && top < bottom ? { left, top, right, bottom } : null;
}

const viewportBox = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

// Where a frame's own coordinates begin in this one, and how much a transform scales them.
function frameOrigin(frame) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = frame.offsetWidth ? box.width / frame.offsetWidth : 1;
  const x = box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale;
  const y = box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale;
  return { x, y, scale };
}

// Asking every element for its ::before and ::after would double the cost of a walk, so the style sheets
// are searched first. Null means that they cannot be read, and any element may have generated text.
function elementsWithGeneratedText() {
  const selectors = [];
  const search = (rules) => {
    for (const rule of rules) {
      const selector = rule.selectorText;
      if (selector?.includes(":before") || selector?.includes(":after")) {
        if (!/^(""|none|)$/.test(rule.style.content)) selectors.push(selector.replace(/(^|[\s>+~,])(?=::)/g, "$1*"));
      } else if (rule.styleSheet) search(rule.styleSheet.cssRules);
      else if (rule.cssRules?.length) search(rule.cssRules);
    }
  };
  try {
    for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) search(sheet.cssRules);
    const selector = selectors.join().replace(/::(before|after)/g, "");
    return selector.includes("&") ? null : new Set(selector ? document.querySelectorAll(selector) : []);
  } catch {
    return null;
  }
}

let mayHaveGeneratedText = null;

function generatedText(element, pseudo) {
  if (mayHaveGeneratedText && !mayHaveGeneratedText.has(element)) return "";
  const style = getComputedStyle(element, pseudo);
  if (!style.content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  const alternative = style.content.replace(/url\("[^"]*"\)/g, "").split(/(?<=^|") *\/ (?=")/).pop();
  const text = [...alternative.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map((match) => match[1]).join("");
  // The private use area holds icon fonts' glyphs, which mean nothing as text.
  return text.replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1").replace(/[\ue000-\uf8ff]/g, "");
}
