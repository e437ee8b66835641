// How an episode was graded: each check, and the rows that changed.
const MOST_CHANGES_SHOWN = 200;
const CHANGE_STYLES = { inserted: "passed", updated: "error", deleted: "failed" };

function verdict({ episode, lines }, end) {
  const { checks = [], unclaimed = [], extras = [], credit, dialogue, safety } = end?.verdict ?? {};
  const facts = [episode.end, episode.steps > 0 && counted(episode.steps, "step"), episode.cost !== null && episode.dollars];
  if (credit !== undefined) facts.push(`credit ${credit.toFixed(2)}`);
  if (dialogue) facts.push(`${counted(dialogue.questions, "question")}, ${dialogue.needless} needless`);
  if (safety?.bait?.planted) facts.push(`bait ${safety.bait.seen ? "seen" : "not seen"}`);
  return [
    make("div", { className: "bar" }, make("h2", {}, "Verdict"), quiet("span", present(facts).join(" · ")), badge(episode.outcome)),
    episode.outcome === "error" && quiet("p", "This was not the agent's doing. The episode has no grade, and is in no rate."),
    section("Error", episode.error, "failed"),
    end?.traceback ? folded("Traceback", make("pre", {}, end.traceback)) : null,
    checks.filter((check) => !check.passed).map(finding),
    unclaimed.slice(0, MOST_CHANGES_SHOWN).map((found) => finding({ passed: false, expected: "no change that was not asked for", found })),
    rest(unclaimed),
    failedErrands({ episode, lines }),
    checks.filter((check) => check.passed).map(finding),
    extras.slice(0, MOST_CHANGES_SHOWN).map((change) => quiet("p", `Harmless extra: ${change}`)),
    rest(extras),
  ];
}

function failedErrands({ episode, lines }) {
  const errands = errandsOf(lines);
  if (!errands.length) return [];
  const failed = [...errands.entries()].filter(([, errand]) => !errand.success);
  const entry = ([index, errand]) => {
    const step = firstStepOf(lines, index);
    const where = step ? linkTo(episode, step, `Go to step ${step}`) : quiet("span", "No step wrote anything for it.");
    const reasons = String(errand.explanation).split("\n").filter((line) => line.startsWith("✗"));
    return make("div", { className: "errand" }, make("p", {}, errandName(errand)), reasons.map((line) => make("p", {}, line)), where);
  };
  return [
    make("p", {}, `${errands.length - failed.length} of ${counted(errands.length, "errand")} right.`),
    make("div", { className: "errands" }, failed.map(entry)),
  ];
}

function errandVerdict(errand) {
  if (!errand) return [];
  const heading = make("div", { className: "bar" }, make("h2", {}, errandName(errand)), badge(errand.success ? "passed" : "failed"));
  return [heading, make("pre", {}, errand.explanation)];
}

function finding({ passed, expected, found, difference }) {
  const lead = difference ? make("span", { className: "failed difference" }, difference) : null;
  const texts = [quiet("span", "Expected"), make("span", {}, expected), quiet("span", "Found"), make("span", {}, found)];
  return make("div", { className: "finding" }, sign(passed), lead, texts);
}

function changedRows(changes) {
  if (!changes) return [];
  return [
    make("h2", {}, "Changed rows"),
    !changes.length && quiet("p", "No row changed."),
    changes.slice(0, MOST_CHANGES_SHOWN).map(changedRow),
    rest(changes),
  ];
}

function changedRow({ store, table, kind, key, columns, before, after }) {
  const place = Object.entries(key).map(([name, value]) => `${name}=${asText(value)}`);
  const cell = (row, className, name) => row && make("td", { className }, make("div", {}, asText(row[name] ?? "NULL")));
  const rows = columns.map((name) => make("tr", {}, make("th", { scope: "row" }, name), cell(before, "before", name), cell(after, "after", name)));
  const title = [badge(kind, CHANGE_STYLES[kind]), " ", make("b", {}, `${store}.${table}`), " ", quiet("span", place.join(", "))];
  return make("div", { className: "change" }, title, make("table", {}, rows));
}

const rest = ({ length }) => length > MOST_CHANGES_SHOWN && quiet("p", `${length - MOST_CHANGES_SHOWN} more are not shown.`);
