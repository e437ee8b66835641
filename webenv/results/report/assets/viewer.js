// The address says which episode and step are shown, so a step can be linked to.
const LOST = "The file of this step is missing. “webenv report DIR” writes it again.";
const traces = new Map();
let current = null;
let overviewScroll = 0;

function episodeLoaded(trace, lines) {
  traces.set(trace, lines);
  route();
}

function load(episode) {
  traces.set(episode.trace, episode.script ? null : []);
  if (!episode.script) return;
  document.head.append(make("script", { src: localUrl(episode.script), onerror: () => episodeLoaded(episode.trace, []) }));
}

// Far into a long episode a step is only an outline, until the part that has the rest of it is loaded.
const requestedParts = new Set();

function loadPart({ script, trace }, part) {
  const src = localUrl(script.replace(/js$/, `${part}.js`));
  if (requestedParts.has(src)) return;
  requestedParts.add(src);
  document.head.append(make("script", { src, onerror: () => fillIn(trace, part, []) }));
}

async function partLoaded(trace, part, packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  fillIn(trace, part, await new Response(unpacked).json());
}

function fillIn(trace, part, steps) {
  const outlines = traces.get(trace).filter((line) => line.part === part);
  outlines.forEach((line, index) => Object.assign(line, steps[index] ?? { lost: true }, { part: null }));
  route();
}

function route() {
  const step = location.hash.split("/").pop();
  const episode = location.hash ? episodes.find((one) => address(one, step) === location.hash) : undefined;
  const { episode: before, trace: listed } = current ?? {};
  if (!before) overviewScroll = scrollY;
  byId("overview").hidden = Boolean(episode);
  byId("viewer").hidden = !episode;
  if (episode !== before) scrollTo(0, episode ? 0 : overviewScroll);
  current = null;
  if (!episode) return;
  if (!traces.has(episode.trace)) load(episode);
  const trace = traces.get(episode.trace) ?? [];
  const lines = trace.filter((line) => line.kind === "step" || line.kind === "end");
  current = { episode, trace, lines, step: Math.max(1, Math.min(parseInt(step) || 1, lines.length)) };
  if (trace !== listed || episode !== before) showEpisode(current, trace[0] ?? {});
  showStep(current, trace[0]?.options?.viewport ?? [1280, 720]);
}

function showEpisode({ episode, lines }, start) {
  const index = table.listed.indexOf(episode);
  const end = lines.find((line) => line.kind === "end");
  const goal = lines[0]?.observation?.goal ?? start.goal ?? end?.goal;
  fill("title", episode.task, quiet("span", ` seed ${episode.seed}, trial ${episode.trial} `), badge(episode.outcome));
  fill("place", index >= 0 && `${(index + 1).toLocaleString("en")} of ${table.listed.length.toLocaleString("en")}`);
  // A shift's goal is long, and says nothing of its errands.
  fill("goal", !goal ? [] : errandsOf(lines).length ? folded("Goal", goal) : [make("b", {}, "Goal  "), goal]);
  fill("verdict", verdict({ episode, lines }, end));
  listSteps({ episode, lines });
  fill("changes", changedRows(end?.verdict && end.changes));
  byId("previous-episode").disabled = !table.listed[index - 1];
  byId("next-episode").disabled = !table.listed[index + 1];
}

function showStep({ episode, lines, step }, viewport) {
  const line = lines[step - 1] ?? {};
  const absent = traces.get(episode.trace) ? "No trace" : "Loading…";
  const stepless = lines.length === 1 && line.kind === "end" && !line.observation;
  const unseen = (stepless && "No steps were recorded.") || (line.part && "Loading…") || (line.lost && LOST);
  fill("position", !lines.length ? absent : line.kind === "end" ? "End" : `Step ${step} of ${episode.steps}`);
  if (line.part) loadPart(episode, line.part);
  fill("seen", unseen ? quiet("p", unseen) : whatWasSeen(line, viewport));
  fill("errand", errandVerdict(errandsOf(lines)[line.errand]));
  fill("done", whatWasDone(line));
  byId("previous").disabled = step <= 1;
  byId("next").disabled = step >= lines.length;
  markStep(line, step);
  const mark = byId("seen").querySelector("mark");
  if (mark) mark.parentElement.scrollTop = mark.offsetTop - mark.parentElement.clientHeight / 3;
}

function go(episode, step) {
  if (!episode) return;
  history.replaceState(null, "", address(episode, step)); // So that Back leads to the list.
  route();
}

const toStep = (step) => go(current.episode, Math.max(1, Math.min(step, current.lines.length)));
const toEpisode = (by) => go(table.listed[table.listed.indexOf(current.episode) + by], 1);
const KEYS = {
  ArrowLeft: () => toStep(current.step - 1),
  ArrowRight: () => toStep(current.step + 1),
  Home: () => toStep(1),
  End: () => toStep(current.lines.length),
  f: () => toStep(nextFailedStep(current) || current.step),
  p: () => toEpisode(-1),
  n: () => toEpisode(1),
  Escape: () => {
    history.pushState(null, "", "#");
    route();
  },
};

addEventListener("keydown", (event) => {
  if (!current || !KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("hashchange", route);
byId("all").onclick = (event) => {
  event.preventDefault();
  KEYS.Escape();
};
byId("previous").onclick = KEYS.ArrowLeft;
byId("next").onclick = KEYS.ArrowRight;
byId("next-failed").onclick = KEYS.f;
byId("previous-episode").onclick = KEYS.p;
byId("next-episode").onclick = KEYS.n;
route();
