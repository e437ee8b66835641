// Whatever a page or a model wrote enters the document as a text node, never as markup.
const byId = (id) => document.getElementById(id);
const present = (parts) => parts.flat(Infinity).filter((part) => part !== null && part !== undefined && part !== false);
const fill = (id, ...parts) => byId(id).replaceChildren(...present(parts));

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const quiet = (tag, ...children) => make(tag, { className: "quiet" }, children);
const badge = (text, className = text) => make("span", { className: `badge ${className}` }, text);
const sign = (passed, outcome = passed ? "passed" : "failed") => make("span", { className: outcome, role: "img", ariaLabel: outcome }, passed ? "✓" : "✗");
const section = (title, text, className = "") => (text ? [make("h3", {}, title), make("pre", { className }, text)] : []);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const address = (episode, step) => "#" + [episode.task, episode.seed, episode.trial, step].map(encodeURIComponent).join("/");
const localUrl = (path) => "./" + path.split("/").map(encodeURIComponent).join("/");

// A fold stays open from step to step, so that one can page through the prompts.
const openFolds = new Set();
function folded(title, ...content) {
  const fold = make("details", { open: openFolds.has(title) }, make("summary", {}, title), content);
  fold.firstChild.onclick = () => (fold.open ? openFolds.delete(title) : openFolds.add(title));
  return fold;
}
