"""Finding the latest of the user's own issues on a topic."""

from collections import defaultdict
from datetime import datetime, timedelta
from functools import partial
from random import Random

from webenv.premises import Incidental, Ranked, Selection
from webenv.solution import Page, Steps
from webenv.task import Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import stamp
from webenv_evaluators import Answer, AtPage, Bool
from webenv_sites.gitlab.seed.people import REGULARS
from webenv_tasks.gitlab import ticket_steps
from webenv_tasks.gitlab.happenings import add_comment
from webenv_tasks.gitlab.records import (
    HOME,
    user,
    visible_to,
)
from webenv_tasks.kit import day_of, days_ago, draw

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


RELATIONS = {"author": "that I created", "assignee": "assigned to me"}
_PEOPLE = {
    "author": "(SELECT id AS issue_id, author_id AS user_id FROM issues)",
    "assignee": "issue_assignees",
}
"""By their part: the table of who has it in which issue."""


def draw_asker(world: World, rng: Random, part: str, word: str, changed: str) -> Row:
    """A user with several issues on the topic, of which the latest is as likely to be closed as open."""
    theirs = defaultdict(list)
    for issue in world["gitlab"].all(
        f"SELECT issues.*, user_id FROM issues JOIN {_PEOPLE[part]} ON issue_id = id"
        " WHERE user_id <= ? AND instr(lower(title), lower(?)) ORDER BY created_at DESC, id DESC, user_id",
        REGULARS,
        word,
    ):
        theirs[issue.user_id].append(issue)
    # Lists start out by creation, so the issue that was updated last must not be the newest as well.
    places = slice(0, 1) if changed == "created" else slice(1, None)
    state = draw(rng, ("opened", "closed"))
    issue = draw(rng, [each for own in theirs.values() for each in own[places] if own[1:] and each.state == state])
    if changed == "updated":
        revive(world, issue, after=max(each.updated_at for each in theirs[issue.user_id]))
    return user(world, issue.user_id)


def revive(world: World, issue: Row, after: str) -> None:
    """Its author comments on it, a day after that moment."""
    when = stamp(datetime.fromisoformat(after) + timedelta(1))
    if when >= days_ago(1):
        raise Redraw("missing: time for a later comment")
    add_comment(world, issue, user(world, issue.author_id), "A colleague has just asked me about this.", when)


def latest_issue_task(world: World, rng: Random, part: str, changed: str) -> Task:
    word = draw(rng, KEYWORDS)
    me = draw_asker(world, rng, part, word, changed)
    listed = world["gitlab"].all(
        f"SELECT issues.*, path, issues.id IN (SELECT issue_id FROM {_PEOPLE[part]} WHERE user_id = ?) AS is_mine,"
        " instr(lower(title), lower(?)) AS has_word FROM issues JOIN projects ON projects.id = project_id"
        f" WHERE (is_mine OR has_word) AND {visible_to(me)} ORDER BY issues.created_at DESC, issues.id DESC",
        me.id,
        word,
    )
    latest = Selection(
        listed,
        {RELATIONS[part]: lambda issue: issue.is_mine, word: lambda issue: issue.has_word},
        result=lambda issues: max(issues, key=lambda issue: issue[f"{changed}_at"]),
        rank=f"was {changed}|most recently|latest",
        presorted=changed == "created",
    )
    issue = latest.result

    def solve(page: Page, place: int = 0) -> Steps:
        sort = "Recently updated" if changed == "updated" else ""
        yield from ticket_steps.list_mine(page, "My issues", part)
        yield from ticket_steps.filter_tickets(page, "all", search=word, sort=sort)
        yield page.click([link for link in ticket_steps.ticket_links(page) if word.lower() in link.name.lower()][place])
        state = ticket_steps.ticket_state(page)
        yield page.answer("Yes" if state == "Closed" else "No", evidence=[state])

    return Task(
        goal=draw_goal(rng, LATEST, mine=RELATIONS[part], word=word, changed=changed).then(STAY),
        user=me.username,
        checks=[Answer(Bool(issue.state == "closed")), AtPage(f"{HOME}/{issue.path}/-/issues/{issue.number}")],
        premises=[
            latest,
            Ranked(day_of(row[f"{changed}_at"]) for row in latest.rows),
            Incidental("closed", because="it is what is asked of the issue"),
        ],
        solution=solve,
        decoy=partial(solve, place=1),
    )


@template(family="gitlab-issue-state", kind="answer", version=2)
def state_of_my_latest_issue(world: World, rng: Random) -> Task:
    """Open the user's newest issue on a topic, in any project, and say whether it is closed."""
    return latest_issue_task(world, rng, "author", "created")


@template(family="gitlab-issue-state", kind="answer", version=2)
def state_of_updated_issue(world: World, rng: Random) -> Task:
    """Open the assigned issue on a topic that changed last, and say whether it is closed."""
    return latest_issue_task(world, rng, "assignee", "updated")
