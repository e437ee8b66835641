"""Filtering issues, and reading what the lists say."""

from functools import partial
from random import Random

from webenv.premises import Absent, Given, Named, Ranked
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, AtPage, Bool, Impossible, Number
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.checks import at_list
from webenv_tasks.gitlab.records import HOME, OPEN_TO_ALL, issues, members, named, projects, regular
from webenv_tasks.kit import day_of, draw, draw_several, is_impossible

STATES = {"opened": "open issues", "closed": "closed issues", "all": "issues (open and closed alike)"}


def busy_project(world: World, rng: Random) -> Row:
    return draw(rng, projects(world, f"{OPEN_TO_ALL} AND last_issue_number >= 35"))


def at_issues(project: Row, **query: object) -> AtPage:
    return at_list(f"/{project.path}/-/issues", **query).defaults(state="opened", sort="created_date")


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


@template(family="gitlab-filter-issues", kind="navigate")
def list_issues_by_label(world: World, rng: Random) -> Task:
    """Filter by a label that is described, or by having none. The project may have no such label."""
    me, project, state, impossible = (
        regular(world, rng),
        busy_project(world, rng),
        draw(rng, STATES),
        is_impossible(rng),
    )
    offered = {"None", *(row.name for row in world["gitlab"].find("labels", project_id=project.id))}
    label, other = draw_several(rng, [name for name in LABELS if name in offered], 2)
    label = draw(rng, UNUSED_LABELS) if impossible else label

    def solve(page: Page, label: str = label) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        if impossible:
            yield page.give_up(evidence=["enhancement", "documentation"])
        yield from ticket_steps.filter_tickets(page, state, label=label)

    return Task(
        goal=rng.choice(BY_LABEL).format(
            project=project.path, issues=STATES[state], condition=(LABELS | UNUSED_LABELS)[label]
        ),
        user=me.username,
        checks=[Impossible() if impossible else at_issues(project, state=state, label_name=label)],
        premises=[Absent("gitlab.labels", project_id=project.id, name=label)] if impossible else [],
        solution=solve,
        decoy=partial(solve, label=other),
    )


ORDERS = {
    "created_date": ("Newest", "by creation date, newest first"),
    "created_asc": ("Oldest", "by creation date, oldest first"),
    "updated_desc": ("Recently updated", "by update time, latest first"),
    "comments_desc": ("Most comments", "by number of comments, highest first"),
}
SORTED = (
    "Show the {issues} of {project}, sorted {order}.",
    "Open the list of {issues} in {project} and order it {order}.",
    "I would like to go through the {issues} of {project}. List them {order}.",
)


@template(family="gitlab-filter-issues", kind="navigate")
def list_issues_sorted(world: World, rng: Random) -> Task:
    """List a project's issues of one state in an order."""
    me, project, state = regular(world, rng), busy_project(world, rng), draw(rng, STATES)
    sort, other = draw_several(rng, ORDERS, 2)

    def solve(page: Page, sort: str = sort) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, state, sort=ORDERS[sort][0])

    return Task(
        goal=rng.choice(SORTED).format(project=project.path, issues=STATES[state], order=ORDERS[sort][1]),
        user=me.username,
        checks=[at_issues(project, state=state, sort=sort)],
        solution=solve,
        decoy=partial(solve, sort=other),
    )


OF_PERSON = (
    'In {project}, list the {issues} with the label "{label}" that {part} {name}.',
    'Narrow the {issues} of {project} to those that {part} {name} and are labeled "{label}".',
    'Show me which {issues} in {project} have the label "{label}" and {part} {name}, as a filtered list.',
)
PARTS = {"assignee": "are assigned to", "author": "were opened by"}


@template(family="gitlab-filter-issues", kind="navigate")
def list_issues_of_person(world: World, rng: Random) -> Task:
    """Combine a label with an assignee or an author."""
    me, project, state = regular(world, rng), busy_project(world, rng), draw(rng, STATES)
    person, label = draw(rng, members(world, project, "developer")), rng.choice(["bug", "enhancement"])
    part, other = draw_several(rng, PARTS, 2)

    def solve(page: Page, part: str = part) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, state, label=label, **{part: person.name})

    return Task(
        goal=rng.choice(OF_PERSON).format(
            project=project.path, issues=STATES[state], label=label, part=PARTS[part], name=person.name
        ),
        user=me.username,
        checks=[at_issues(project, state=state, label_name=label, **{f"{part}_username": person.username})],
        premises=[named(person), Named("gitlab.labels", project_id=project.id, name=label)],
        solution=solve,
        decoy=partial(solve, part=other),
    )


UNCLAIMED = (
    "How many open issues in {project} {condition} and have no assignee?",
    "Count the open issues of {project} that {condition} and that nobody is assigned to.",
    "Of the open issues in {project} that {condition}, how many are still unassigned?",
)


@template(family="gitlab-filter-issues", kind="answer")
def count_unassigned_issues(world: World, rng: Random) -> Task:
    """Count what two filters leave."""
    me, project, label = regular(world, rng), busy_project(world, rng), rng.choice(["bug", "enhancement"])
    labelled = "state = 'opened' AND id IN (SELECT issue_id FROM issue_labels JOIN labels ON id = label_id"
    labelled += " WHERE labels.project_id = ?1 AND name = ?2)"
    total = len(issues(world, project, labelled, label))
    count = len(issues(world, project, f"{labelled} AND id NOT IN (SELECT issue_id FROM issue_assignees)", label))

    def solve(page: Page, assignee: str = "None") -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, label=label, assignee=assignee)
        tab = ticket_steps.state_tab(page, "opened").name
        yield page.answer(tab.split()[-1], evidence=[tab])

    return Task(
        goal=rng.choice(UNCLAIMED).format(project=project.path, condition=LABELS[label]),
        user=me.username,
        checks=[Answer(Number(count))],
        premises=[Given("several are unassigned, and some are not", 1 < count < total)],
        solution=solve,
        decoy=partial(solve, assignee=""),
    )


KEYWORDS = ("timestamps", "accents", "concurrent", "migration", "summary", "fuzzy", "bulk", "undo", "flaky", "JSON")
LATEST = (
    'Of the issues {mine} whose title has the word "{word}", open the one that was {changed} most recently. Is it'
    " closed?",
    'Go to the most recently {changed} issue with "{word}" in its title, among those {mine}, and tell me whether it has'
    " been closed.",
    'Look through the issues {mine} for titles that mention "{word}". Open the latest by the date it was {changed}, and'
    " say if it is closed.",
)
STAY = "Leave that issue's page open."


def latest_issue_task(world: World, rng: Random, part: str, changed: str) -> Task:
    me = regular(world, rng)
    mine = (
        "author_id = ?" if part == "author" else "issues.id IN (SELECT issue_id FROM issue_assignees WHERE user_id = ?)"
    )
    rows = world["gitlab"].all(
        f"SELECT issues.*, path FROM issues JOIN projects ON projects.id = project_id WHERE {mine}"
        f" ORDER BY issues.{changed}_at DESC",
        me.id,
    )
    by_word = {word: [row for row in rows if word.lower() in row.title.lower()] for word in KEYWORDS}
    is_closed = rng.random() < 0.5
    word = draw(rng, [w for w, found in by_word.items() if found[1:] and (found[0].state == "closed") == is_closed])
    issue = by_word[word][0]

    def solve(page: Page, place: int = 0) -> Steps:
        sort = "Recently updated" if changed == "updated" else ""
        yield from ticket_steps.list_mine(page, "My issues", part)
        yield from ticket_steps.filter_tickets(page, "all", search=word, sort=sort)
        yield page.click([link for link in ticket_steps.ticket_links(page) if word.lower() in link.name.lower()][place])
        state = ticket_steps.ticket_state(page)
        yield page.answer("Yes" if state == "Closed" else "No", evidence=[state])

    relation = "that I created" if part == "author" else "assigned to me"
    return Task(
        goal=f"{rng.choice(LATEST).format(mine=relation, word=word, changed=changed)} {STAY}",
        user=me.username,
        checks=[Answer(Bool(is_closed)), AtPage(f"{HOME}/{issue.path}/-/issues/{issue.number}")],
        premises=[Ranked(day_of(row[f"{changed}_at"]) for row in by_word[word])],
        solution=solve,
        decoy=partial(solve, place=1),
    )


@template(family="gitlab-issue-state", kind="answer")
def state_of_my_latest_issue(world: World, rng: Random) -> Task:
    """Open the user's newest issue on a topic, in any project, and say whether it is closed."""
    return latest_issue_task(world, rng, "author", "created")


@template(family="gitlab-issue-state", kind="answer")
def state_of_updated_issue(world: World, rng: Random) -> Task:
    """Open the assigned issue on a topic that changed last, and say whether it is closed."""
    return latest_issue_task(world, rng, "assignee", "updated")
