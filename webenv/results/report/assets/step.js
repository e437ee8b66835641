// One line of a trace: what the agent saw, and what it did.
function whatWasSeen(line, viewport) {
  const { observation, action, screenshot } = line;
  if (!observation) return quiet("p", "Nothing was observed.");
  const text = markedText(observation.text, targetLine(line));
  const unseen = Boolean(screenshot) && line.target === null && text.length > 1;
  return [
    make("h3", {}, action === undefined ? "The page at the end" : "The page before the action"),
    make("div", { className: "window" }, make("p", {}, observation.url), picture(line, viewport)),
    unseen && quiet("p", "The action's target is out of sight."),
    screenshot && line.replayed ? quiet("p", "This screenshot was made later, by replay.") : null,
    make("h3", {}, "Observation"),
    make("pre", {}, text),
    section("Tabs", observation.tabs),
  ];
}

function picture(line, [width, height]) {
  const absent = () => quiet("p", "No screenshot. “webenv report DIR --screenshots” makes the missing ones by replay. In a long shift, choose them with “--steps”.");
  if (line.drifted) return quiet("p", "No screenshot: the replay drifted here, to a page other than the one that the agent saw.");
  if (!line.screenshot?.startsWith("traces/") || line.screenshot.split("/").includes("..")) return absent();
  const image = make("img", { src: localUrl(line.screenshot), alt: "Screenshot", width, height });
  const frame = make("div", { className: "picture" }, image);
  image.onerror = () => frame.replaceWith(absent());
  const [left, top, right, bottom] = line.target ?? line.point ?? [];
  if (left !== undefined) {
    const mark = make("div", { className: line.target ? "target" : "target point", title: "The action's target" });
    const [across, down] = [width, height].map((whole) => (pixels) => `${(100 * pixels) / whole}%`);
    Object.assign(mark.style, { left: across(left), top: down(top) });
    if (line.target) Object.assign(mark.style, { width: across(right - left), height: down(bottom - top) });
    frame.append(mark);
  }
  return frame;
}

// The observation's line for the element that the action names. Its first group is what follows the id.
function targetLine({ observation, element }) {
  return observation && Number.isInteger(element) ? new RegExp(`(?<=(?:^|\\n)\\t*)\\[${element}\\] (.*)`).exec(observation.text) : null;
}

function markedText(text, found) {
  if (!found) return [text];
  return [text.slice(0, found.index), make("mark", {}, found[0]), text.slice(found.index + found[0].length)];
}

function whatWasDone({ kind, action, error, forced, taken_back: takenBack, turn }) {
  const { thought, reply, prompt, details, usage } = turn ?? {};
  const { calls, ...tokens } = usage ?? {};
  const models = calls?.length ? [...new Set(calls.map((call) => call.model))].join(", ") : null;
  const facts = Object.entries({ models, ...tokens, ...details }).filter(([, value]) => value !== null);
  return [
    section("Action", action === "" ? "(empty)" : action, "action"),
    section("Stopped by the runner, not by the agent", forced),
    takenBack ? quiet("p", "The agent took this step back, by restoring a snapshot.") : null,
    section("Error", kind === "step" && error, "failed"),
    section("Thought", thought),
    section("Reply", reply),
    prompt?.length ? folded("Prompt", messages(prompt)) : null,
    facts.length > 0 && folded("Tokens and details", make("pre", {}, facts.map(([name, value]) => `${name}: ${asText(value)}\n`))),
  ];
}

function messages(prompt) {
  if (!Array.isArray(prompt)) return make("pre", {}, asText(prompt));
  return prompt.map((message) => {
    const { role, ...rest } = message ?? {};
    const plain = Object.keys(rest).length === 1 && typeof rest.content === "string";
    return section(asText(role ?? "message"), asText(plain ? rest.content : role ? rest : message));
  });
}
