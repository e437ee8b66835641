"""Triage and access that turn on a policy in the project's repository."""

from datetime import timedelta
from functools import partial
from random import Random

from webenv.clock import TODAY
from webenv.solution import Page, Steps
from webenv.task import KNOWLEDGE, Task, template
from webenv.world import Row, World
from webenv_evaluators import Inserted, Updated
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.checks import joined
from webenv_tasks.gitlab.planting import Workspace, in_repository, plant_project
from webenv_tasks.gitlab.records import HOME, named, strangers
from webenv_tasks.kit import day_of, draw, draw_several, require_shown, spoken
from webenv_tasks.kit.policies import FILES, draw_policy, informed, listed

FAMILY = "gitlab-follow-policy"
NAMES = ("shift-planner", "recipe-box", "ticket-stub", "garden-diary")
REPORTS = {
    "Lost data": ("Entries vanish after syncing", "All that I wrote last week is gone, on both of my devices."),
    "Security holes": ("I can open other people's accounts", "Changing the number in the address shows a stranger's."),
    "Slowness": ("The overview takes a minute to load", "It all works in the end, but it used to take a second."),
    "Mistakes in the documentation": (
        "The guide names a wrong option",
        "It says --out, and the program wants --output.",
    ),
}


def _with_reports(world: World, rng: Random) -> tuple[Workspace, dict[str, Row]]:
    """A project with an untriaged issue of each kind, in an order that varies."""
    space = plant_project(world, rng, NAMES, "A small app. Our policies are in this repository.")
    (reporter,), kinds = space.team(rng, 1), draw_several(rng, REPORTS, len(REPORTS))
    ages = sorted((rng.randint(0, 2) for _ in kinds), reverse=True)
    return space, {kind: space.issue(reporter, *REPORTS[kind], age=age) for kind, age in zip(kinds, ages, strict=True)}


def _open_issue(page: Page, issue: Row) -> Steps:
    if not page.has("link", issue.title):
        yield from steps.open_section(page, "Issues")
    yield page.click("link", issue.title)
    require_shown(page, issue.description)


TRIAGE = (
    "Give issue #{number} of {project} the one label that the triage scheme in its repository calls for.",
    "Triage #{number} in {project}: label it as the project's triage scheme says, and change nothing else.",
    "The repository of {project} has a triage scheme. Read issue #{number}, and label it as the scheme says.",
)
QUEUES = ("amber", "birch", "cobalt", "dune", "ember", "fern", "garnet", "heron", "indigo", "juniper")


@template(family=FAMILY, kind="mutate", tags=[KNOWLEDGE])
def label_by_scheme(world: World, rng: Random) -> Task:
    """Tell what kind of report an issue is, and give it the label that the scheme has for that kind."""
    space, issues = _with_reports(world, rng)
    labels = {label.name: label for label in (space.label(f"queue-{queue}") for queue in QUEUES)}
    (kind, *others), names = draw_several(rng, REPORTS, len(REPORTS)), draw_several(rng, labels, len(labels))

    def rules(name: str) -> str:
        cases = (f"{each}: {its}" for each, its in zip([kind, *others], [name, *names[7:]], strict=True))
        return listed("Every new issue gets the label of one queue, by what it reports.", *cases)

    policy, issue = draw_policy(rng, "Triage", rules, names[:7], told_in=FILES), issues[kind]

    def label(page: Page, name: str = policy.value) -> Steps:
        yield from _open_issue(page, issue)
        yield from ticket_steps.set_in_sidebar(page, "labels", name)

    def in_bulk(page: Page) -> Steps:
        yield from steps.open_section(page, "Issues")
        yield from ticket_steps.edit_in_bulk(page, [issue], "Add label", policy.value)

    read = in_repository(space, policy)
    return Task(
        goal=rng.choice(TRIAGE).format(number=issue.number, project=space.project.path),
        user=space.owner.username,
        start=[f"{HOME}/{space.project.path}/-/issues"],
        hidden=policy.hidden,
        checks=[Inserted("gitlab.issue_labels", issue_id=issue.id, label_id=labels[policy.value].id)],
        solution=informed(read, label),
        other_solutions=[informed(read, in_bulk)],
        decoy=partial(label, name=policy.wrong),
    )


DEADLINE = (
    "Set the due date of issue #{number} in {project}, following the fix deadlines in the project's repository.",
    "The repository of {project} has a policy on fix deadlines. Give #{number} the due date that it prescribes.",
    "When is issue #{number} of {project} due, under the project's fix deadlines? Enter that as its due date.",
)


@template(family=FAMILY, kind="mutate", tags=[KNOWLEDGE])
def set_deadline_by_policy(world: World, rng: Random) -> Task:
    """Make an issue due as long after its creation as the policy allows for its kind."""
    (space, issues), spans = _with_reports(world, rng), (4, 6, 9, 12, 15, 20, 25)
    kind, *others = draw_several(rng, REPORTS, len(REPORTS))
    other_cases, issue = [f"{other}: {rng.choice(spans)} days" for other in others], issues[kind]

    def rules(days: int) -> str:
        opening = "An issue is due this many calendar days after the day on which it was created, by what it reports."
        return listed(opening, f"{kind}: {days} days", *other_cases)

    def due(days: int) -> str:
        return str(day_of(issue.created_at) + timedelta(days))

    policy = draw_policy(rng, "Fix deadlines", rules, spans, told_in=FILES)

    def schedule(page: Page, days: int = policy.value) -> Steps:
        yield from _open_issue(page, issue)
        yield page.click("button", "Edit due date")
        yield page.type("textbox", "Due date", text=due(days), enter=True)

    return Task(
        goal=rng.choice(DEADLINE).format(number=issue.number, project=space.project.path),
        user=space.owner.username,
        start=[f"{HOME}/{space.project.path}/-/issues"],
        hidden=policy.hidden,
        checks=[Updated("gitlab.issues", issue.id, due_date=due(policy.value))],
        solution=informed(in_repository(space, policy), schedule),
        decoy=partial(schedule, days=policy.wrong),
    )


ADMIT = (
    "{name} is joining {project} as {who}. Invite them on the terms of the access policy in its repository.",
    "Add {name}, {who}, to {project}. The project's access policy says with what role and for how long.",
    "Give {name} the access to {project} that its access policy grants to {who}.",
)
NEWCOMERS = {
    "a contractor": "Contractors",
    "an intern": "Interns",
    "an auditor": "Auditors",
    "a translator": "Translators",
}
TERMS = tuple((role, days) for role in ("Guest", "Reporter", "Developer") for days in (30, 45, 60, 90))


@template(family=FAMILY, kind="mutate", tags=[KNOWLEDGE])
def invite_by_policy(world: World, rng: Random) -> Task:
    """Invite someone with the role and the expiry that the policy sets for people like them."""
    space = plant_project(world, rng, NAMES, "A small app. Our policies are in this repository.")
    (person,), (who, *others) = (
        strangers(world, rng, 1, space.owner, *space.team(rng, 2)),
        draw_several(rng, NEWCOMERS, 4),
    )

    def case(newcomer: str, terms: tuple[str, int]) -> str:
        return f"{NEWCOMERS[newcomer]}: the role {terms[0]}, for {terms[1]} days"

    other_cases = [case(other, draw(rng, TERMS)) for other in others]

    def rules(terms: tuple[str, int]) -> str:
        opening = "Outsiders get limited access. For the expiration date, add the days to the date of the invitation."
        return listed(opening, case(who, terms), *other_cases)

    policy = draw_policy(rng, "Access policy", rules, TERMS, told_in=FILES)

    def invite(page: Page, terms: tuple[str, int] = policy.value) -> Steps:
        yield from steps.open_section(page, "Members")
        yield from steps.invite(page, [person], terms[0], str(TODAY + timedelta(terms[1])), typed=True)

    role, last_day = policy.value[0].lower(), str(TODAY + timedelta(policy.value[1]))
    wish = rng.choice(ADMIT).format(name=person.name, project=space.project.path, who=who)
    return Task(
        goal=f"{wish} Today is {spoken(TODAY)}.",
        user=space.owner.username,
        start=[f"{HOME}/{space.project.path}/-/issues"],
        hidden=policy.hidden,
        checks=[joined("project_members", person, role, last_day, project_id=space.project.id)],
        premises=[named(person)],
        solution=informed(in_repository(space, policy), invite),
        decoy=partial(invite, terms=policy.wrong),
    )
