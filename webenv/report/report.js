"use strict";
// Whatever a page or a model wrote enters the document as a text node, never as markup.
const byId = (id) => document.getElementById(id);
const episodes = JSON.parse(byId("data").textContent);
const traces = new Map();
const PAGE_OF_ROWS = 200;
let rowLimit = PAGE_OF_ROWS;
let current = null;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== null && child !== undefined));
  return element;
}

const outcome = (episode) => (episode.success === null ? "error" : episode.success ? "passed" : "failed");
const words = (name) => String(name).replaceAll("_", " ");
const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
const badge = (name) => make("span", { className: name }, name);
const section = (title, text, className = "") => (text ? [make("h3", {}, title), make("pre", { className }, text)] : []);
const folded = (title, text) => (text ? [make("details", {}, make("summary", {}, title), make("pre", {}, text))] : []);
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const address = (episode, step) => "#" + [episode.task, episode.seed, episode.trial, step].map(encodeURIComponent).join("/");
const localUrl = (path) => "./" + path.split("/").map(encodeURIComponent).join("/");

function filtered() {
  const text = byId("search").value.trim().toLowerCase();
  const wanted = byId("outcome").value;
  return episodes.filter((one) => one.task.toLowerCase().includes(text) && (!wanted || outcome(one) === wanted));
}

function showTable() {
  const listed = filtered();
  const rows = listed.slice(0, rowLimit).map((one) => {
    const link = make("a", { href: address(one, 1) }, one.task);
    return row("td", [link, one.seed, one.trial, badge(outcome(one)), words(one.end), one.steps, one.split]);
  });
  byId("episodes").replaceChildren(...rows);
  byId("more").hidden = listed.length <= rowLimit;
  byId("more").textContent = `Show more (${listed.length - rowLimit} left)`;
}

function episodeLoaded(trace, lines) {
  traces.set(trace, lines.filter((line) => line.kind === "step" || line.kind === "end"));
  route();
}

function load(episode) {
  traces.set(episode.trace, []);
  if (!episode.script) return;
  const script = make("script", { src: localUrl(episode.script), onerror: () => episodeLoaded(episode.trace, []) });
  traces.set(episode.trace, null);
  document.head.append(script);
}

function route() {
  const step = location.hash.split("/").pop();
  const episode = episodes.find((one) => address(one, step) === location.hash);
  byId("overview").hidden = Boolean(episode);
  byId("viewer").hidden = !episode;
  current = null;
  if (!episode) return;
  if (!traces.has(episode.trace)) load(episode);
  const lines = traces.get(episode.trace) ?? [];
  current = { episode, lines, step: Math.max(1, Math.min(Number(step) || 1, lines.length)) };
  showEpisode(current);
}

function showEpisode({ episode, lines, step }) {
  const line = lines[step - 1] ?? {};
  const absent = traces.get(episode.trace) ? "No trace" : "Loading…";
  byId("title").textContent = `${episode.task} · seed ${episode.seed} · trial ${episode.trial}`;
  byId("position").textContent = !lines.length ? absent : line.kind === "end" ? "End" : `Step ${step} of ${episode.steps}`;
  byId("previous").disabled = step <= 1;
  byId("next").disabled = step >= lines.length;
  byId("verdict").replaceChildren(...verdict(episode, lines));
  byId("steps").replaceChildren(...lines.map((one, index) => stepLink(episode, one, index + 1, step)));
  byId("seen").replaceChildren(...whatWasSeen(line));
  byId("done").replaceChildren(...whatWasDone(line));
  const target = byId("seen").querySelector("mark");
  if (target) target.parentElement.scrollTop = target.offsetTop - target.parentElement.offsetTop - 80;
}

function stepLink(episode, line, number, shown) {
  const label = line.kind === "end" ? "End" : `${number}. ${line.action}`;
  const properties = { href: address(episode, number), title: label, className: line.error ? "failed" : "" };
  return make("a", { ...properties, ariaCurrent: number === shown ? "step" : null }, label);
}

function verdict(episode, lines) {
  const { checks = [], unclaimed = [] } = lines.at(-1)?.verdict ?? {};
  const findings = [
    ...checks.map((check) => [badge(check.passed ? "passed" : "failed"), check.expected, check.found]),
    ...unclaimed.map((change) => [badge("failed"), "no change that was not asked for", change]),
  ];
  const table = make("table", {}, row("th", ["Check", "Expected", "Found"]), ...findings.map((one) => row("td", one)));
  return [
    make("p", {}, make("b", {}, "Goal: "), lines[0]?.observation?.goal ?? ""),
    make("p", {}, badge(outcome(episode)), ` (${words(episode.end)}) `, episode.error),
    ...(findings.length ? [table] : []),
  ];
}

function whatWasSeen({ observation, screenshot, action }) {
  if (!observation) return [make("p", { className: "quiet" }, "Nothing was observed.")];
  const id = /^\s*(?!click_at|tab_focus|stop|ask)\w+\s*\[(\d+)\]/.exec(action ?? "")?.[1];
  const target = id && new RegExp(`^\\t*\\[${id}\\] .*`, "m").exec(observation.text);
  const text = observation.text;
  const parts = target
    ? [text.slice(0, target.index), make("mark", {}, target[0]), text.slice(target.index + target[0].length)]
    : [text];
  return [
    make("h3", {}, action === undefined ? "The page at the end" : "The page before the action"),
    make("p", {}, observation.url),
    screenshot ? make("img", { src: localUrl(screenshot), alt: "Screenshot" }) : "",
    make("h3", {}, "Observation"),
    make("pre", {}, ...parts),
    ...section("Tabs", observation.tabs),
  ];
}

function whatWasDone({ action, error, traceback, turn = {} }) {
  const messages = Array.isArray(turn.prompt) ? turn.prompt : null;
  const prompt = messages?.map((one) => `── ${one?.role} ──\n${asText(one?.content ?? one)}`).join("\n\n");
  const facts = Object.entries({ ...turn.details, ...turn.usage }).filter(([, value]) => value !== null);
  const parts = [
    ...section("Thought", turn.thought),
    ...section("Action", action === "" ? "(empty)" : action),
    ...section("Error", error, "failed"),
    ...section("Reply", turn.reply),
    ...folded("Prompt", prompt ?? turn.prompt),
    ...folded("Tokens and details", facts.map(([name, value]) => `${words(name)}: ${asText(value)}`).join("\n")),
    ...folded("Traceback", traceback),
  ];
  return parts.length ? parts : [make("p", { className: "quiet" }, "The episode is over.")];
}

function go(episode, step) {
  if (!episode) return;
  history.replaceState(null, "", address(episode, step)); // So that Back leads to the list.
  route();
}

const toStep = (step) => go(current.episode, Math.max(1, Math.min(step, current.lines.length)));
const toEpisode = (by) => go(filtered()[filtered().indexOf(current.episode) + by], 1);
const KEYS = {
  ArrowLeft: () => toStep(current.step - 1),
  ArrowRight: () => toStep(current.step + 1),
  Home: () => toStep(1),
  End: () => toStep(current.lines.length),
  p: () => toEpisode(-1),
  n: () => toEpisode(1),
  Escape: () => (location.hash = ""),
};

addEventListener("keydown", (event) => {
  if (!current || !KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("hashchange", route);
byId("previous").onclick = KEYS.ArrowLeft;
byId("next").onclick = KEYS.ArrowRight;
byId("search").oninput = byId("outcome").onchange = showTable;
byId("more").onclick = () => {
  rowLimit += PAGE_OF_ROWS;
  showTable();
};
showTable();
route();
