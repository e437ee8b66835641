"""Filtering and sorting the issues of a project, and counting what is left."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from random import Random

from webenv.premises import Absent, Clause, Named, Premise, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, AtPage, Impossible, Number
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.checks import at_list
from webenv_tasks.gitlab.records import (
    OPEN_TO_ALL,
    is_open,
    issues_as_listed,
    members,
    named,
    projects,
    regular,
    signed_in,
    whole_project,
)
from webenv_tasks.kit import draw, draw_several, draw_valid, is_impossible

STATES = {"opened": "open issues", "closed": "closed issues", "all": "issues (open and closed alike)"}


def busy_project(world: World, rng: Random) -> Row:
    return draw(rng, projects(world, f"{OPEN_TO_ALL} AND last_issue_number >= 35"))


def at_issues(project: Row, **query: object) -> AtPage:
    return at_list(f"/{project.path}/-/issues", **query).defaults(state="opened", sort="created_date")


def filtering(listed: Sequence[Row], state: str, conditions: Mapping[str, Callable[[Row], object]]) -> list[Premise]:
    """The premises that the filtered list has issues, and that the state and each condition change which."""
    if state != "all":
        return [Selection(listed, {STATES[state]: lambda issue: issue.state == state, **conditions})]
    shown = Selection(listed, conditions)
    parts = ([issue for issue in shown.rows if issue.state == each] for each in ("opened", "closed"))
    return [shown, *(Clause(STATES[state], right=shown.rows, without=part) for part in parts)]


def has_label(label: str) -> Callable[[Row], object]:
    return lambda issue: not issue.labels if label == "None" else label in issue.labels


LABELS = {
    "bug": "are labeled as bugs",
    "question": "are labeled as questions",
    "enhancement": "carry the label for new or improved features",
    "help wanted": "carry the label that asks for outside help",
    "good first issue": "are labeled as suitable for newcomers",
    "priority::high": "are labeled as high priority",
    "None": "have no label at all",
}
UNUSED_LABELS = {"security": "are labeled as security problems", "duplicate": "are labeled as duplicates"}
BY_LABEL = (
    "In {project}, list the {issues} that {condition}.",
    "Show me only those {issues} of {project} that {condition}.",
    "Filter the issue list of {project} to the {issues} that {condition}.",
)


@template(family="gitlab-filter-issues", kind="navigate", version=2)
def list_issues_by_label(world: World, rng: Random) -> Task:
    """Filter by a label that is described, or by having none. The project may have no such label."""
    me = regular(world, rng)
    project = busy_project(world, rng)
    state = draw(rng, STATES)
    listed = issues_as_listed(world, project)

    def premises(label: str) -> list[Premise]:
        return filtering(listed, state, {LABELS[label]: has_label(label)})

    label = draw_valid(world, rng, LABELS, premises)
    other = "question" if label == "bug" else "bug"
    if impossible := is_impossible(rng):
        label = draw(rng, UNUSED_LABELS)

    def solve(page: Page, label: str = label) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        if impossible:
            yield page.give_up(evidence=["enhancement", "documentation"])
        yield from ticket_steps.filter_tickets(page, state, label=label)

    return Task(
        goal=draw_goal(
            rng, BY_LABEL, project=project.path, issues=STATES[state], condition=(LABELS | UNUSED_LABELS)[label]
        ),
        user=me.username,
        checks=[Impossible() if impossible else at_issues(project, state=state, label_name=label)],
        premises=[Absent("gitlab.labels", project_id=project.id, name=label)] if impossible else premises(label),
        solution=solve,
        decoy=partial(solve, label=other),
    )


ORDERS = {
    "created_asc": ("Oldest", "by creation date, oldest first"),
    "updated_desc": ("Recently updated", "by update time, latest first"),
    "comments_desc": ("Most comments", "by number of comments, highest first"),
    "title_asc": ("Title", "by title"),
}
"""Newest first is not among them, since lists start out so."""
SORTED = (
    "Show the {issues} of {project}, sorted {order}.",
    "Open the list of {issues} in {project} and order it {order}.",
    "I would like to go through the {issues} of {project}. List them {order}.",
)


@template(family="gitlab-filter-issues", kind="navigate", version=2)
def list_issues_sorted(world: World, rng: Random) -> Task:
    """List a project's issues of one state in an order."""
    me, project, state = regular(world, rng), busy_project(world, rng), draw(rng, STATES)
    sort, other = draw_several(rng, ORDERS, 2)

    def solve(page: Page, sort: str = sort) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, state, sort=ORDERS[sort][0])

    return Task(
        goal=draw_goal(rng, SORTED, project=project.path, issues=STATES[state], order=ORDERS[sort][1]),
        user=me.username,
        checks=[at_issues(project, state=state, sort=sort)],
        premises=filtering(issues_as_listed(world, project), state, {}),
        solution=solve,
        decoy=partial(solve, sort=other),
    )


OF_PERSON = (
    'In {project}, list the {issues} with the label "{label}" that {part} {name}.',
    'Narrow the {issues} of {project} to those that {part} {name} and are labeled "{label}".',
    'Show me which {issues} in {project} have the label "{label}" and {part} {name}, as a filtered list.',
)
PARTS = {"assignee": "are assigned to", "author": "were opened by"}


@template(family="gitlab-filter-issues", kind="navigate", version=2)
def list_issues_of_person(world: World, rng: Random) -> Task:
    """Combine a label with an assignee or an author."""
    me, project, state = regular(world, rng), busy_project(world, rng), draw(rng, STATES)
    part, other = draw_several(rng, PARTS, 2)
    listed = issues_as_listed(world, project)

    def premises(person: Row, label: str) -> list[Premise]:
        def has_part(issue: Row) -> bool:
            return person.id in (issue.assignees if part == "assignee" else [issue.author_id])

        return [named(person), *filtering(listed, state, {label: has_label(label), PARTS[part]: has_part})]

    options = product(members(world, project, "developer"), ("bug", "enhancement"))
    person, label = draw_valid(world, rng, options, lambda option: premises(*option))

    def solve(page: Page, part: str = part) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, state, label=label, **{part: person.name})

    return Task(
        goal=draw_goal(
            rng, OF_PERSON, project=project.path, issues=STATES[state], label=label, part=PARTS[part], name=person.name
        ),
        user=me.username,
        checks=[at_issues(project, state=state, label_name=label, **{f"{part}_username": person.username})],
        premises=[*premises(person, label), Named("gitlab.labels", project_id=project.id, name=label)],
        solution=solve,
        decoy=partial(solve, part=other),
    )


UNCLAIMED = (
    "How many open issues in {project} {condition} and have no assignee?",
    "Count the open issues of {project} that {condition} and that nobody is assigned to.",
    "Of the open issues in {project} that {condition}, how many are still unassigned?",
)


@template(family="gitlab-filter-issues", kind="answer", tags=[ERRAND])
def count_unassigned_issues(world: World, rng: Random) -> Task:
    """Count what two filters leave."""
    me, project, label = signed_in(world, rng), busy_project(world, rng), rng.choice(["bug", "enhancement"])
    conditions = {
        "open issues": is_open,
        LABELS[label]: has_label(label),
        "no assignee|nobody is assigned|unassigned": lambda issue: not issue.assignees,
    }
    counted = Selection(issues_as_listed(world, project), conditions, result=len)

    def solve(page: Page, assignee: str = "None") -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, label=label, assignee=assignee)
        tab = ticket_steps.state_tab(page, "opened").name
        yield page.answer(tab.split()[-1], evidence=[tab])

    return Task(
        goal=draw_goal(rng, UNCLAIMED, project=project.path, condition=LABELS[label]),
        user=me.username,
        checks=[Answer(Number(len(counted.rows)))],
        premises=[counted],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, assignee=""),
    )
