"""Assigning issues, and moving them along."""

import re
from functools import partial
from random import Random

from webenv.observation import Element
from webenv.premises import Named, Premise, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Deleted, Impossible, Inserted
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.checks import assigned
from webenv_tasks.gitlab.records import (
    UNASSIGNED,
    at_work,
    is_not_first,
    is_open,
    issue_url,
    issues,
    issues_as_listed,
    members,
    named,
    whole_project,
)
from webenv_tasks.kit import draw, draw_several, draw_valid, is_impossible, return_to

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

    def from_the_list(page: Page, name: str = "me") -> Steps:
        yield from ticket_steps.set_in_sidebar(page, "assignees", steps.option_for(page, name))

    return Task(
        goal=draw_goal(rng, MYSELF),
        user=me.username,
        start=[issue_url(project, issue)],
        checks=[assigned(issue, me)],
        solution=solve,
        other_solutions=[from_the_list],
        decoy=partial(from_the_list, name=colleague.name),
    )


TOPICS = {
    "Proxy|gateway": "requests hanging on an office network",
    "Leap day|February 28": "February 29 being refused",
    "Access token|my credentials": "a secret leaking into the logs",
    "Docker|my NAS": "getting a ready-made container image",
    "Startup|Long pause": "the program taking too long to launch",
    "Dry-run|loading a file would": "previewing an import without changing anything",
    "Roadmap|Where is .* heading": "what is planned for the coming year",
    "commercially|firm charge": "whether a business may use the project",
    "Config file|per-user preferences": "settings in the home folder not being read",
}
"""What an issue is about, by a pattern that only the titles for it match."""
BY_TOPIC = (
    "In {project}, assign the issue about {topic} to {name}.",
    "Someone raised an issue in {project} about {topic}. Make {name} its assignee.",
    "Find the issue in {project} that deals with {topic}, and assign it to {name}.",
)


def is_titled(issue: Row | ticket_steps.Listed, pattern: str) -> bool:
    return bool(re.search(pattern, issue.title, re.IGNORECASE))


@template(family="gitlab-assign-issue", kind="mutate", version=2, tags=[ERRAND])
def assign_by_topic(world: World, rng: Random) -> Task:
    """Assign an issue that is described in other words than its own. There may be no such issue."""
    me, project = at_work(world, rng, "reporter", where="last_issue_number > 24")
    person = draw(rng, members(world, project))
    name = "me" if person.id == me.id else person.name
    listed = issues_as_listed(world, project)
    free = [issue for issue in listed if is_open(issue) and not issue.assignees]

    def about(words: str) -> Selection[Row]:
        return Selection(filter(is_open, listed), {TOPICS[words]: lambda issue: is_titled(issue, words)}, one=True)

    # A topic that has been reported twice would have two readings.
    reports = {words: [issue for issue in listed if is_titled(issue, words)] for words in TOPICS}
    present = [words for words, found in reports.items() if len(found) == 1 and found[0] in free]
    words = draw_valid(world, rng, present, lambda words: [about(words)])
    (meant,) = about(words).rows
    other = draw(rng, [issue for issue in free if issue.id != meant.id])
    if impossible := is_impossible(rng):
        words = draw(rng, [words for words, found in reports.items() if not found])

    def solve(page: Page, words: str = words) -> Steps:
        """It reads the titles page by page. Telling that one is about the topic takes judgement."""
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, "all")
        while not (titles := [each.title for each in ticket_steps.read_tickets(page) if is_titled(each, words)]):
            if not page.has("link", "Next"):
                yield page.give_up(evidence=[issue.title for issue in listed[-3:]])
            yield page.click("link", "Next")
        yield page.click("link", page.worked_out(titles[0], evidence=[topic, titles[0]]))
        yield from ticket_steps.set_in_sidebar(page, "assignees", steps.option_for(page, name))

    topic = TOPICS[words]
    return Task(
        goal=draw_goal(rng, BY_TOPIC, project=project.path, topic=topic, name=name),
        user=me.username,
        checks=[Impossible() if impossible else assigned(meant, person)],
        premises=[named(person)] if impossible else [named(person), about(words)],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, words=re.escape(other.title)),
    )


HAND_OVER = (
    "{old} is going on leave. In {project}, take them off all of their open issues and assign those to {new} instead.",
    "Reassign every open issue of {project} that is assigned to {old}, so that {new} has it in their place.",
    "In {project}, replace {old} with {new} as the assignee of any issue that is still open. Leave closed ones alone.",
)


@template(family="gitlab-assign-issue", kind="mutate", version=2, tags=[ERRAND])
def hand_over_issues(world: World, rng: Random) -> Task:
    """Move one person's open issues to another, with the bulk editor or one by one."""
    me, project = at_work(world, rng, "reporter")
    team = [person for person in members(world, project, "developer") if person.id != me.id]
    listed = issues_as_listed(world, project)

    def theirs(person: Row) -> Selection[Row]:
        conditions = {"open|closed": is_open, person.name: lambda issue: person.id in issue.assignees}
        return Selection(listed, conditions)

    def premises(person: Row) -> list[Premise]:
        chosen = theirs(person)
        is_shared = any(len(issue.assignees) > 1 for issue in chosen.rows)
        return [chosen, named(person), Require("a few are theirs alone", 2 <= len(chosen.rows) <= 5 and not is_shared)]

    old = draw_valid(world, rng, team, premises)
    new = draw(rng, [person for person in team if person.id != old.id])
    meant = theirs(old).rows

    def solve(page: Page, first: int = 0) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, assignee=old.name)
        yield from ticket_steps.edit_in_bulk(
            page, ticket_steps.read_tickets(page)[first:], "Set assignee", steps.handle(new)
        )

    def one_by_one(page: Page) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, assignee=old.name)
        listing = page.url
        for issue in ticket_steps.read_tickets(page):
            yield from return_to(page, listing)
            yield from ticket_steps.open_ticket(page, issue.number)
            yield from ticket_steps.set_in_sidebar(page, "assignees", steps.called(old.name), steps.called(new.name))

    return Task(
        goal=draw_goal(rng, HAND_OVER, project=project.path, old=old.name, new=new.name),
        user=me.username,
        max_steps=45,
        checks=[
            *(Deleted("gitlab.issue_assignees", {"issue_id": issue.id, "user_id": old.id}) for issue in meant),
            *(assigned(issue, new) for issue in meant),
        ],
        premises=[*premises(old), named(new)],
        reads=whole_project(project),
        solution=solve,
        other_solutions=[one_by_one],
        decoy=partial(solve, first=1),
    )


MOVE_CARD = (
    'On the issue board of {project}, move the card "{title}" to the {target} list.',
    'The issue "{title}" is in the wrong column of the board in {project}. Drag it to {target}.',
    'Update the board of {project}: "{title}" belongs under {target} now, and no longer where it is.',
)


@template(family="gitlab-assign-issue", kind="mutate", version=2, tags=[ERRAND])
def move_card(world: World, rng: Random) -> Task:
    """Drag a card from one list of the board to another, which swaps its labels."""
    me, project = at_work(world, rng, "reporter", where="id IN (SELECT project_id FROM board_lists)")
    sql = "SELECT labels.* FROM board_lists b JOIN labels ON id = label_id WHERE b.project_id = ? ORDER BY position"
    source, target = draw_several(rng, world["gitlab"].all(sql, project.id), 2)
    listed = "state = 'opened' AND id IN (SELECT issue_id FROM issue_labels WHERE label_id = ?)"
    cards = issues(world, project, listed, source.id)[::-1]
    issue = draw(rng, cards[1:10])

    def find_card(page: Page) -> Element:
        return next(card for card in page.all("article") if page.has("link", issue.title, within=card))

    def solve(page: Page, lane: str = target.name) -> Steps:
        yield from steps.open_project(page, project, "Board")
        yield page.drag(find_card(page), page.find("region", f"List: {lane}"))

    def by_its_labels(page: Page) -> Steps:
        yield from steps.open_project(page, project, "Board")
        lane = next(
            each for each in page.all("region") if page.has("link", issue.title, within=each) and "List: " in each.name
        )
        yield page.click("link", issue.title)
        yield from ticket_steps.set_in_sidebar(page, "labels", lane.name.removeprefix("List: "), target.name)

    return Task(
        goal=draw_goal(rng, MOVE_CARD, project=project.path, title=issue.title, target=target.name),
        user=me.username,
        checks=[
            Deleted("gitlab.issue_labels", {"issue_id": issue.id, "label_id": source.id}),
            Inserted("gitlab.issue_labels", issue_id=issue.id, label_id=target.id),
        ],
        premises=[
            Named("gitlab.issues", project_id=project.id, title=issue.title),
            is_not_first(cards, issue, issue.title),
        ],
        reads=whole_project(project),
        solution=solve,
        other_solutions=[by_its_labels],
        decoy=partial(solve, lane="Closed"),
    )
