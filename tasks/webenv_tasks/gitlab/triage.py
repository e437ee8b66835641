"""Assigning issues, and moving them along."""

from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.premises import Given, Named
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Deleted, Impossible, Inserted
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.checks import assigned
from webenv_tasks.gitlab.records import UNASSIGNED, at_work, issue_url, issues, members, named
from webenv_tasks.kit import draw, draw_several, is_impossible

MYSELF = (
    "Assign this issue to myself.",
    "I will take this one. Make me the assignee of this issue.",
    "Put me down as the assignee of the issue that I have open.",
)


@template(family="gitlab-assign-issue", kind="mutate")
def assign_to_myself(world: World, rng: Random) -> Task:
    """Take the issue that is on screen."""
    me, project = at_work(world, rng, "reporter")
    issue = draw(rng, issues(world, project, UNASSIGNED))
    colleague = draw(rng, [person for person in members(world, project) if person.id != me.id])

    def solve(page: Page) -> Steps:
        yield page.click("button", "Assign yourself")

    def from_the_list(page: Page, person: Row = me) -> Steps:
        yield from ticket_steps.set_in_sidebar(page, "assignees", steps.handle(person))

    return Task(
        goal=rng.choice(MYSELF),
        user=me.username,
        start=[issue_url(project, issue)],
        checks=[assigned(issue, me)],
        solution=solve,
        other_solutions=[from_the_list],
        decoy=partial(from_the_list, person=colleague),
    )


TOPICS = {
    "Proxy": "requests hanging on an office network",
    "Leap day": "February 29 being refused",
    "Access token": "a secret leaking into the logs",
    "Docker": "getting a ready-made container image",
    "Startup": "the program taking too long to launch",
    "Dry-run": "previewing an import without changing anything",
    "Roadmap": "what is planned for the coming year",
    "commercially": "whether a business may use the project",
    "Config file": "settings in the home folder not being read",
}
"""What an issue is about, by words that only its title has."""
BY_TOPIC = (
    "In {project}, assign the issue about {topic} to {name}.",
    "Someone raised an issue in {project} about {topic}. Make {name} its assignee.",
    "Find the issue in {project} that deals with {topic}, and assign it to {name}.",
)


@template(family="gitlab-assign-issue", kind="mutate")
def assign_by_topic(world: World, rng: Random) -> Task:
    """Assign an issue that is described in other words than its own. There may be no such issue."""
    (me, project), impossible = at_work(world, rng, "reporter", where="last_issue_number > 24"), is_impossible(rng)
    person, free = draw(rng, members(world, project)), issues(world, project, UNASSIGNED)
    titles = " ".join(issue.title for issue in (issues(world, project, "1") if impossible else free))
    words = draw(rng, [words for words in TOPICS if (words in titles) != impossible])
    meant = [issue for issue in free if words in issue.title]
    other = draw(rng, [issue for issue in free if issue not in meant])

    def solve(page: Page, search: str = words) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, "all", search=search)
        if impossible:
            yield page.give_up(evidence=[ticket_steps.state_tab(page, "all").name])
        yield page.click(next(link for link in ticket_steps.ticket_links(page) if search in link.name))
        yield from ticket_steps.set_in_sidebar(page, "assignees", steps.handle(person))

    name = "me" if person.id == me.id else person.name
    return Task(
        goal=rng.choice(BY_TOPIC).format(project=project.path, topic=TOPICS[words], name=name),
        user=me.username,
        checks=[Impossible()] if impossible else [assigned(issue, person) for issue in meant],
        premises=[named(person)],
        solution=solve,
        decoy=partial(solve, search=other.title),
    )


HAND_OVER = (
    "{old} is going on leave. In {project}, take them off all of their open issues and assign those to {new} instead.",
    "Reassign every open issue of {project} that is assigned to {old}, so that {new} has it in their place.",
    "In {project}, replace {old} with {new} as the assignee of any issue that is still open. Leave closed ones alone.",
)


@template(family="gitlab-assign-issue", kind="mutate")
def hand_over_issues(world: World, rng: Random) -> Task:
    """Move one person's open issues to another, with the bulk editor or one by one."""
    me, project = at_work(world, rng, "reporter")
    old, new = draw_several(rng, [person for person in members(world, project, "developer") if person.id != me.id], 2)
    theirs = "id IN (SELECT issue_id FROM issue_assignees WHERE user_id = ?)"
    meant = issues(world, project, f"state = 'opened' AND {theirs}", old.id)
    is_shared = any(len(world["gitlab"].find("issue_assignees", issue_id=issue.id)) > 1 for issue in meant)

    def solve(page: Page, meant: Sequence[Row] = meant) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, assignee=old.name)
        yield from ticket_steps.edit_in_bulk(page, meant, "Set assignee", steps.handle(new))

    def one_by_one(page: Page) -> Steps:
        yield from steps.open_project(page, project)
        for issue in meant:
            yield from steps.open_section(page, "Issues")
            yield from ticket_steps.filter_tickets(page, assignee=old.name)
            yield page.click("link", issue.title)
            yield from ticket_steps.set_in_sidebar(page, "assignees", steps.handle(old), steps.handle(new))

    return Task(
        goal=rng.choice(HAND_OVER).format(project=project.path, old=old.name, new=new.name),
        user=me.username,
        max_steps=45,
        checks=[
            *(Deleted("gitlab.issue_assignees", {"issue_id": issue.id, "user_id": old.id}) for issue in meant),
            *(assigned(issue, new) for issue in meant),
        ],
        premises=[named(old), named(new), Given("a few are theirs alone", 2 <= len(meant) <= 5 and not is_shared)],
        solution=solve,
        other_solutions=[one_by_one],
        decoy=partial(solve, meant=meant[1:]),
    )


MOVE_CARD = (
    'On the issue board of {project}, move the card "{title}" to the {target} list.',
    'The issue "{title}" is in the wrong column of the board in {project}. Drag it to {target}.',
    'Update the board of {project}: "{title}" belongs under {target} now, and no longer where it is.',
)


@template(family="gitlab-assign-issue", kind="mutate")
def move_card(world: World, rng: Random) -> Task:
    """Drag a card from one list of the board to another, which swaps its labels."""
    me, project = at_work(world, rng, "reporter", where="id IN (SELECT project_id FROM board_lists)")
    sql = "SELECT labels.* FROM board_lists b JOIN labels ON id = label_id WHERE b.project_id = ? ORDER BY position"
    source, target = draw_several(rng, world["gitlab"].all(sql, project.id), 2)
    listed = "state = 'opened' AND id IN (SELECT issue_id FROM issue_labels WHERE label_id = ?)"
    issue = draw(rng, issues(world, project, listed, source.id)[-10:])

    def solve(page: Page, lane: str = target.name) -> Steps:
        yield from steps.open_project(page, project, "Board")
        yield page.drag(page.find("article", f"Card #{issue.number}"), page.find("region", f"List: {lane}"))

    def by_its_labels(page: Page) -> Steps:
        yield from steps.open_project(page, project, "Board")
        yield page.click("link", issue.title)
        yield from ticket_steps.set_in_sidebar(page, "labels", source.name, target.name)

    return Task(
        goal=rng.choice(MOVE_CARD).format(project=project.path, title=issue.title, target=target.name),
        user=me.username,
        checks=[
            Deleted("gitlab.issue_labels", {"issue_id": issue.id, "label_id": source.id}),
            Inserted("gitlab.issue_labels", issue_id=issue.id, label_id=target.id),
        ],
        premises=[Named("gitlab.issues", project_id=project.id, title=issue.title)],
        solution=solve,
        other_solutions=[by_its_labels],
        decoy=partial(solve, lane="Closed"),
    )
