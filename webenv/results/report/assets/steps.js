// The list of an episode's steps. A shift's are grouped by errand, and a group is drawn only once it is opened.
const stepList = { links: new Map(), groups: new Map(), opened: null };
const errandsOf = (lines) => lines.find((line) => line.kind === "end")?.verdict?.errands ?? [];
const firstStepOf = (lines, errand) => lines.findIndex((line) => line.errand === errand) + 1;
const errandName = (errand) => [make("b", {}, errand.title), " ", quiet("small", errand.id)];

function listSteps({ episode, lines }) {
  const errands = errandsOf(lines);
  const numbers = Map.groupBy(lines.map((_, index) => index + 1), (number) => lines[number - 1].errand ?? null);
  const links = (errand) => (numbers.get(errand) ?? []).map((number) => stepLink(episode, lines[number - 1], number));
  Object.assign(stepList, { links: new Map(), groups: new Map(), opened: null });
  byId("viewer").classList.toggle("shift", errands.length > 0);
  byId("errand-tools").hidden = errands.every((errand) => errand.success);
  byId("next-failed").disabled = !lines.some((line) => errands[line.errand]?.success === false);
  if (!errands.length) return fill("steps", links(null));
  const group = (errand, index) => {
    const count = numbers.get(index)?.length ?? 0;
    const heading = [sign(errand.success), errandName(errand), quiet("small", count ? counted(count, "step") : "no write")];
    return stepGroup(index, heading, errand.success, () => (count ? links(index) : make("pre", {}, errand.explanation)));
  };
  fill("steps", errands.map(group), stepGroup(null, make("b", {}, "After the last errand's write"), false, () => links(null)));
}

function stepGroup(errand, heading, isRight, content) {
  const fold = make("details", { className: isRight ? "right" : "" }, make("summary", {}, heading));
  const draw = () => fold.children.length === 1 && fold.append(make("div", {}, content()));
  fold.ontoggle = draw;
  stepList.groups.set(errand, { fold, draw });
  return fold;
}

function stepLink(episode, line, number) {
  const isStep = line.kind === "step";
  const className = present([isStep && Boolean(line.error) && "failed", line.taken_back && "taken-back"]).join(" ");
  const link = linkTo(episode, number, make("span", {}, isStep && number), isStep ? line.action : "End");
  if (line.target_text) link.append(make("small", {}, line.target_text));
  stepList.links.set(number, link);
  return Object.assign(link, { title: line.action ?? "", className });
}

function linkTo(episode, step, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(episode, step);
  };
  return make("a", { href: address(episode, step), onclick }, children);
}

function markStep(line, number) {
  const list = byId("steps");
  const group = stepList.groups.get(line.errand ?? null);
  if (group) {
    if (stepList.opened && stepList.opened !== group) stepList.opened.fold.open = false;
    stepList.opened = group;
    group.draw();
    group.fold.open = true;
  }
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = stepList.links.get(number);
  if (!link) return;
  link.ariaCurrent = "step";
  list.scrollTop = link.offsetTop - list.clientHeight / 3;
}

// The first step of the next stretch that belongs to a failed errand, going round at the end. 0 if there is none.
function nextFailedStep({ lines, step }) {
  const errands = errandsOf(lines);
  const begins = (line, index) => errands[line.errand]?.success === false && line.errand !== lines[index - 1]?.errand;
  return lines.findIndex((line, index) => index >= step && begins(line, index)) + 1 || lines.findIndex(begins) + 1;
}
