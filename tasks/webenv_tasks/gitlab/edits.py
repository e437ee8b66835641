"""What titles and comments said before they were edited."""

import re
from functools import partial
from random import Random

from webenv.premises import Clause, Incidental, Named, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Number, SameText, Updated
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.happenings import (
    add_comment,
    give_label,
    next_moment,
    note,
    plant_comment,
    plant_issue,
    reword,
    some_time_after,
)
from webenv_tasks.gitlab.records import at_work, is_open, issues_as_listed, members, named, whole_project
from webenv_tasks.kit import draw, draw_several, read_moment, return_to

FAMILY = "gitlab-edit-history"

RENAMED = (
    "{name} has renamed some of the open issues assigned to me in {project}. Give each of those the title it had just"
    " before their change. Renamings by anyone else stand.",
    "Go through my open issues in {project}, the ones assigned to me, and undo every change of title made by {name}:"
    " put back exactly what was there just before.",
    "In {project}, I do not like the titles {name} gave to open issues assigned to me. Restore the title each had just"
    " before, and leave the titles from other people alone.",
)
TERSE = (
    "Needs triage",
    "Follow up next sprint",
    "Old report, check again",
    "From the backlog review",
    "Look into this",
)
REMARKS = (" (confirmed)", " (affects several users)", " (has a workaround)")


def _assign_to(world: World, rng: Random, me: Row, project: Row, count: int) -> list[Row]:
    """All the open issues of the user, as listed, after they have taken on enough to have so many."""
    listed = list(filter(is_open, issues_as_listed(world, project)))
    lacking = max(0, count - sum(me.id in issue.assignees for issue in listed))
    taken = draw_several(rng, [issue for issue in listed if not issue.assignees], lacking)
    for issue in taken:
        world["gitlab"].insert("issue_assignees", issue_id=issue.id, user_id=me.id)
        note(world, issue, me, "noted", next_moment(world, rng, issue), detail=f"assigned to @{me.username}")
    return [issue for issue in listed if me.id in issue.assignees or issue in taken]


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def revert_renames(world: World, rng: Random) -> Task:
    """Undo one person's changes of title, which only the issues' timelines show."""
    me, project = at_work(world, rng, "reporter", where="last_issue_number BETWEEN 16 AND 45")
    meddler, colleague = draw_several(
        rng, [each for each in members(world, project, "reporter") if each.id != me.id], 2
    )
    mine = _assign_to(world, rng, me, project, 5)
    for issue in mine:
        world["gitlab"].delete("events", issue_id=issue.id, action="edited", detail="title")
    once, twice, by_colleague = draw_several(rng, mine, 3)
    restored = {once.id: once.title, twice.id: twice.title + draw(rng, REMARKS)}
    terse = draw_several(rng, TERSE, 3)
    renamings = [(twice, colleague, restored[twice.id]), (twice, meddler, terse[0])]
    renamings += [(once, meddler, terse[1]), (by_colleague, colleague, terse[2])]
    for issue, person, title in renamings:
        reword(world, issue, person, "title", title, next_moment(world, rng, issue))
    renamed = [issue for issue in mine if issue in (once, twice, by_colleague)]
    theirs = Selection(renamed, {meddler.name: lambda issue: issue.id in restored})

    def solve(page: Page, name: str = meddler.name) -> Steps:
        yield from steps.open_project(page, project, "Issues")
        yield from ticket_steps.filter_tickets(page, assignee=steps.my_username(page))
        listing = page.url
        for ticket in ticket_steps.read_tickets(page):
            yield from return_to(page, listing)
            yield from ticket_steps.open_ticket(page, ticket.number)
            notes = "\n".join(entry.name for entry in ticket_steps.timeline(page))
            for title in re.findall(rf"{re.escape(name)} changed the title from “(.*)” to “", notes):
                yield page.click("link", "Edit")
                yield page.fill("Title", title)
                yield page.click("button", "Save changes")

    return Task(
        goal=draw_goal(rng, RENAMED, project=project.path, name=meddler.name),
        user=me.username,
        max_steps=60,
        checks=[
            Updated("gitlab.issues", each.id, title=SameText(restored[each.id], quoted=False)) for each in theirs.rows
        ],
        premises=[
            theirs,
            named(meddler),
            Clause("just before", right=restored[twice.id], without=twice.title),
            Incidental("open issues", because="it says which list to go through"),
            Require("the user has only a few", len(mine) <= 8),
        ],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, name=colleague.name),
    )


AS_AGREED = (
    'In the issue "{title}" of {project}, {lead} agreed to an estimate by {name}, who keeps editing that comment. How'
    " many days did it say at the time of the agreement?",
    '{name} estimated the work on "{title}" in {project}, and has changed the figure in the comment more than once.'
    " What number of days did {lead} actually agree to?",
    'Open the issue "{title}" in {project}. When {lead} accepted the estimate of {name}, how many days did it'
    " stand at?",
)
JOBS = (
    ("Move the stored data to the new format", "The old one cannot hold what the next release needs."),
    ("Replace the abandoned date library", "It has had no release for three years."),
    ("Make the test suite run without a network", "Half of it fails on the train."),
    ("Split the build into stages", "One slow step holds up all the others."),
)
ESTIMATES = (
    "I make it {} days of work.",
    "Having read the code, I make it {} days of work.",
    "I make it {} days of work, tests included.",
    "All told, I make it {} days of work.",
)
_MOMENT = r"\w+ \d+, \d{4}, \d+:\d\d [AP]M"


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def estimate_when_agreed(world: World, rng: Random) -> Task:
    """Match the time of a reply against the earlier versions of the comment that it answers."""
    db = world["gitlab"]
    me, project = at_work(world, rng, "reporter")
    lead, worker, bystander = draw_several(rng, [each for each in members(world, project) if each.id != me.id], 3)
    title, description = draw(rng, JOBS)
    issue = plant_issue(world, rng, project, lead, title, description)
    give_label(world, issue, "maintenance")
    guess, *days = rng.sample(range(3, 25), 1 + len(ESTIMATES))
    agreed = rng.randint(1, len(ESTIMATES) - 2)
    plant_comment(world, rng, issue, bystander, f"Something like this once took me {guess} days.")
    when = next_moment(world, rng, issue)
    comment_id = add_comment(world, issue, worker, ESTIMATES[0].format(days[0]), when)
    for place in range(1, len(ESTIMATES)):
        db.insert(
            "comment_versions",
            comment_id=comment_id,
            body=ESTIMATES[place - 1].format(days[place - 1]),
            written_at=when,
        )
        if place - 1 == agreed:
            when = some_time_after(rng, when)
            add_comment(world, issue, lead, f"That estimate is fine by me, @{worker.username}. Go ahead.", when)
        when = some_time_after(rng, when)
        db.update("comments", comment_id, body=ESTIMATES[place].format(days[place]), edited_at=when)

    def solve(page: Page, as_it_is: bool = False) -> Steps:
        yield from ticket_steps.open_issue(page, project, title)
        yield page.click("DisclosureTriangle", re.compile("earlier versions$"))
        *_, estimate, agreement = page.all("article", within=page.find("region", "Activity"))
        versions = re.findall(rf"Version of ({_MOMENT}).*?(\d+ days)", estimate.text)
        then = [figure for written, figure in versions if read_moment(written) < read_moment(agreement.text)]
        figure = re.findall(r"\d+ days", estimate.text)[-1] if as_it_is else then[-1]
        yield page.answer(figure.split()[0], evidence=[figure])

    return Task(
        goal=draw_goal(rng, AS_AGREED, project=project.path, title=title, lead=lead.name, name=worker.name),
        user=me.username,
        checks=[Answer(Number(days[agreed], "days"))],
        premises=[
            Named("gitlab.issues", project_id=project.id, title=title),
            Clause("at the time|actually agree|When|more than once", right=str(days[agreed]), without=str(days[-1])),
        ],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, as_it_is=True),
    )
