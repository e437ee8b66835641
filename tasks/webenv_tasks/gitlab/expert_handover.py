"""A handover that a colleague left half done."""

from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Row, World
from webenv_sites.kit.prose import series
from webenv_tasks.gitlab import expert_steps, steps
from webenv_tasks.gitlab.checks import assigned
from webenv_tasks.gitlab.expert_checks import closed, in_project, passed_on
from webenv_tasks.gitlab.expert_planting import assign, first_name, introduced, unassign
from webenv_tasks.gitlab.happenings import add_comment
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.kit import days_ago, draw, require_shown
from webenv_tasks.kit.permits import may_annotate

WORDINGS = (
    '{name} started on "{title}" in {project} and is now off sick. Please see it through.',
    'Please finish the issue "{title}" in {project}. {name} got part of the way.',
    '{name} had to drop "{title}" in {project} halfway. Could you take it from there and get it done?',
)
AREAS = {
    "billing": ("Credit notes lack a number", "Reminders go out twice", "Add a yearly invoice", "Tax is shown net"),
    "routing": ("Ferries are ignored", "Avoid low bridges", "Stops repeat on long tours", "Plan around road works"),
    "scanner": ("Torn labels are misread", "Beep on a wrong parcel", "The torch stays on", "Scan without a signal"),
}
PLAN = """{leaver} moves to another team. Each open issue that {first} has goes to whoever looks after its area, \
unless I say otherwise on the issue itself.

{owners}

{first} comes off them all. Anybody who was sharing one with {first} stays on it. Finished issues stay as they are.

Close this when the tracker agrees with all of that."""
EXCEPTIONS = (
    "{name} has half of this written already, so it goes to {name} and nobody else.",
    "The customer only wants to deal with {name}. Give this one to {name} alone.",
)
TICKED = ("done", "done again", "wrong person", "leaver still on", "exception")
UNTICKED = ("to do", "shared")
OLDER = (*TICKED, *UNTICKED, "finished", "not theirs", "not theirs either")
"""The issues that were there when the colleague made the list."""


@dataclass(frozen=True)
class _Case:
    """An issue, with the assignees that it has and those that it should have."""

    issue: Row
    now: list[Row]
    due: list[Row]

    @property
    def toggled(self) -> list[Row]:
        return [person for person in (*self.now, *self.due) if (person in self.now) != (person in self.due)]


@template(family="gitlab-expert-handover", kind="mutate", tags=[EXPERT, ERRAND])
def finish_handover(world: World, rng: Random) -> Task:
    """Finish moving a leaver's issues, where a colleague's list of what is done cannot be trusted."""
    names = ("parcel-desk", "van-planner", "depot-suite", "courier-kit")
    space = plant_project(world, rng, names, "The software of our delivery service.")
    lead, leaver, colleague, partner, *experts = space.team(rng, 4 + len(AREAS))
    owners = dict(zip(AREAS, experts, strict=True))
    labels = {area: space.label(area) for area in AREAS}
    subjects = [(area, title) for area, titles in AREAS.items() for title in titles]
    rng.shuffle(subjects)

    def plant(kind: str, age: int) -> _Case:
        area, title = subjects.pop()
        issue = space.issue(lead, title, "From the depots.", age=age, labels=[labels[area]], closed=kind == "finished")
        owner = owners[area]
        other = draw(rng, [person for person in experts if person != owner])
        first, now, due = {
            "done": ([leaver], [owner], [owner]),
            "done again": ([leaver], [owner], [owner]),
            "wrong person": ([leaver], [other], [owner]),
            "leaver still on": ([leaver], [leaver, owner], [owner]),
            "exception": ([leaver], [other], [other]),
            "shared": ([leaver, partner], [leaver, partner], [partner, owner]),
            "finished": ([leaver], [leaver], [leaver]),
            "not theirs": ([other], [other], [other]),
            "not theirs either": ([partner], [partner], [partner]),
        }.get(kind, ([leaver], [leaver], [owner]))
        for person in first:
            assign(world, issue, person, by=lead, when=issue.created_at)
        if kind == "exception":
            add_comment(world, issue, lead, draw(rng, EXCEPTIONS).format(name=other.name), days_ago(5, -60))
        for person in _Case(issue, first, now).toggled:
            (assign if person in now else unassign)(world, issue, person, by=colleague, when=days_ago(4, -60))
        return _Case(issue, now, due)

    cases = {kind: plant(kind, 50 - 4 * place) for place, kind in enumerate(rng.sample(OLDER, len(OLDER)))}
    lines = "\n".join(f"- {area}: {introduced(person)}" for area, person in owners.items())
    text = PLAN.format(leaver=introduced(leaver), first=first_name(leaver), owners=lines)
    plan = space.issue(lead, f"Hand over the work of {leaver.name}", text, age=6)

    def listed(kinds: tuple[str, ...]) -> str:
        return series(f"#{number}" for number in sorted(cases[kind].issue.number for kind in kinds))

    progress = f"I have been through {listed(TICKED)}. Still on my list: {listed(UNTICKED)}."
    add_comment(world, plan, colleague, progress, days_ago(4, -90))
    cases["filed since"] = plant("filed since", 3)

    def solve(page: Page, *, in_bulk: bool = False, trusted: tuple[str, ...] = ()) -> Steps:
        yield from steps.open_project(page, space.project)
        yield from expert_steps.visit(page, plan)
        require_shown(page, *(person.name for person in experts))
        yield from expert_steps.visit(page, cases["exception"].issue)
        for case in (case for kind, case in cases.items() if case.toggled and kind not in trusted):
            if in_bulk and len(case.due) == 1:
                yield from expert_steps.edit_together(page, [case.issue], "Set assignee", steps.handle(case.due[0]))
            else:
                yield from expert_steps.toggle_assignees(page, case.issue, case.toggled)
        yield from expert_steps.visit(page, plan)
        yield page.click("button", "Close issue")

    task = Task(
        goal=draw_goal(rng, WORDINGS, name=colleague.name, title=plan.title, project=space.project.path),
        checks=[
            closed(plan),
            *(check for case in cases.values() for check in passed_on(case.issue, case.now, case.due)),
        ],
        permits=[assigned(plan, space.owner), may_annotate("gitlab.issues", plan, "description")],
        premises=[Named("gitlab.issues", project_id=space.project.id, title=plan.title)],
        solution=solve,
        other_solutions=[partial(solve, in_bulk=True)],
        decoy=partial(solve, trusted=TICKED),
    )
    return in_project(space, task)
