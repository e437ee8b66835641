"""Approvals that go stale when commits are added."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.premises import Clause, Incidental, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Impossible, SetOf, Updated
from webenv_tasks.gitlab import code_steps, steps, ticket_steps
from webenv_tasks.gitlab.checks import may_approve
from webenv_tasks.gitlab.happenings import ADDITIONS, approve, follow_up, forget_approvals, note
from webenv_tasks.gitlab.merging import fresh_approvals, has_conflict, merged
from webenv_tasks.gitlab.records import (
    at_work,
    has_open_requests,
    head,
    is_open,
    members,
    merge_requests_as_listed,
    named,
    quotable,
    titled,
    user,
    whole_project,
)
from webenv_tasks.kit import StepsTo, draw, draw_several, is_impossible, return_to

FAMILY = "gitlab-stale-approvals"
PROSE = [path for path in ADDITIONS if path.endswith(".md")]
CODE = [path for path in ADDITIONS if path not in PROSE]
ONLY_OPEN = Incidental("open merge request", because="no other can be approved or merged")


def _open_requests(world: World, project: Row) -> list[Row]:
    """As listed, and with no approvals, so that the template knows of every one."""
    requests = list(filter(is_open, merge_requests_as_listed(world, project)))
    for request in requests:
        forget_approvals(world, request)
    return requests


def _approvers(world: World, rng: Random, project: Row, request: Row, count: int, *but: Row) -> list[Row]:
    barred = {request.author_id, *(person.id for person in but)}
    return draw_several(rng, [each for each in members(world, project, "developer") if each.id not in barred], count)


def _changed_since_approval(page: Page, name: str, place: int = -1) -> StepsTo[list[str]]:
    """The files of the commits after one of this person's approvals. It starts and ends on the merge request's page."""
    overview = page.url
    entries = ticket_steps.timeline(page)
    approvals = [index for index, entry in enumerate(entries) if f"{name} approved this" in entry.name]
    later = [entry.name for entry in entries[approvals[place] :] if entry.role == "link"]
    paths = []
    for commit in filter(re.compile("[0-9a-f]{8}").fullmatch, later):
        yield page.click("link", commit)
        paths += code_steps.changed_paths(page)
        yield from return_to(page, overview)
    return list(dict.fromkeys(paths))


CHANGED_SINCE = (
    'In {project}, which files of the merge request "{title}" have been touched by commits since {name} last approved'
    " it? Give their paths.",
    '{name} wants to review "{title}" in {project} again. List the path of every file changed by commits pushed to that'
    " merge request after they last approved it.",
    'Look at the merge request "{title}" of {project}. Name the files, by path, in the commits added since {name} last'
    " approved.",
)


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def files_changed_since_approval(world: World, rng: Random) -> Task:
    """Find someone's last approval in a timeline, and collect the files of the commits after it."""
    me, project = at_work(world, rng, "reporter", where=has_open_requests(3))
    request = draw(rng, quotable(world, project))
    reviewer, other = _approvers(world, rng, project, request, 2, me)
    seen, next_one, *latest = draw_several(rng, ADDITIONS, rng.randint(3, 5))
    forget_approvals(world, request)
    for person, paths in ((reviewer, [seen]), (reviewer, [next_one]), (other, latest)):
        approve(world, rng, project, request, person)
        follow_up(world, rng, project, request, *paths)
    unseen = [next_one, *latest]

    def solve(page: Page, place: int = -1) -> Steps:
        yield from ticket_steps.open_merge_request(page, project, request)
        paths = yield from _changed_since_approval(page, reviewer.name, place)
        yield page.answer(", ".join(paths), evidence=paths)

    return Task(
        goal=draw_goal(rng, CHANGED_SINCE, project=project.path, title=request.title, name=reviewer.name),
        user=me.username,
        checks=[Answer(SetOf(unseen))],
        premises=[
            *titled(world, project, request),
            named(reviewer),
            Clause("last approved", right=", ".join(unseen), without=", ".join([seen, *unseen])),
            Clause(reviewer.name, right=", ".join(unseen), without=", ".join(latest)),
        ],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, place=0),
    )


RENEW = (
    "Go through the open merge requests of {project} with me as a reviewer. Where my approval has gone stale, approve"
    " again, but only if the commits since my approval change nothing but Markdown files.",
    "I am a reviewer on some open merge requests in {project}, and new commits have made a few of my approvals stale."
    " Renew those for which only Markdown files were changed after I approved. The rest I want to read myself.",
    "In {project}, look at each open merge request with me among its reviewers. If I gave an approval and it is stale"
    " now, and all commits added since touch only Markdown files, approve it again for me.",
)


def _make_reviewer(world: World, rng: Random, me: Row, requests: Sequence[Row], count: int) -> list[Row]:
    """The user reviews just so many of the merge requests, which are returned in their order."""
    db = world["gitlab"]
    reviewed = db.column("SELECT merge_request_id FROM merge_request_reviewers WHERE user_id = ?", me.id)
    others = [each for each in requests if each.id not in reviewed and each.author_id != me.id]
    added = draw_several(rng, others, max(0, count - sum(each.id in reviewed for each in requests)))
    for request in added:
        db.insert("merge_request_reviewers", merge_request_id=request.id, user_id=me.id)
        asked = f"requested review from @{me.username}"
        note(world, request, user(world, request.author_id), "noted", request.created_at, detail=asked)
    return [each for each in requests if each.id in reviewed or each in added]


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def renew_stale_approvals(world: World, rng: Random) -> Task:
    """Approve again where only documents have changed since, which takes opening the commits."""
    me, project = at_work(world, rng, "developer", where=has_open_requests(6))
    mine = _make_reviewer(world, rng, me, _open_requests(world, project), 5)
    harmless, also_harmless, mixed, fresh, theirs = draw_several(rng, mine, 5)
    push = partial(follow_up, world, rng, project)
    push(harmless, draw(rng, CODE))
    for request in (harmless, also_harmless, mixed, fresh):
        approve(world, rng, project, request, me)
    approve(world, rng, project, theirs, *_approvers(world, rng, project, theirs, 1, me))
    for request in (harmless, also_harmless, theirs):
        push(request, *draw_several(rng, PROSE, rng.randint(1, 2)))
    for paths in rng.sample([[draw(rng, PROSE)], [draw(rng, PROSE), draw(rng, CODE)]], 2):
        push(mixed, *paths)
    conditions = {
        "stale": lambda request: request in (harmless, also_harmless, mixed),
        "Markdown files|commits since my approval|after I approved": lambda request: request != mixed,
    }
    renewed = Selection(mine, conditions)

    def solve(page: Page, unread: bool = False) -> Steps:
        yield from steps.open_project(page, project, "Merge requests")
        yield from ticket_steps.filter_tickets(page, reviewer=steps.my_username(page))
        listing = page.url
        for ticket in ticket_steps.read_tickets(page):
            yield from return_to(page, listing)
            yield from ticket_steps.open_ticket(page, ticket.number)
            if page.has("button", "Approve") and page.has("button", "Revoke approval"):
                paths = [] if unread else (yield from _changed_since_approval(page, me.name))
                if all(path.endswith(".md") for path in paths):
                    yield page.click("button", "Approve")

    def approved_again(request: Row) -> Updated:
        key = {"merge_request_id": request.id, "user_id": me.id}
        return Updated("gitlab.approvals", key, commit_id=head(world, project, request.source_branch))

    return Task(
        goal=draw_goal(rng, RENEW, project=project.path),
        user=me.username,
        max_steps=70,
        checks=list(map(approved_again, renewed.rows)),
        premises=[renewed, ONLY_OPEN, Require("the user reviews only a few", len(mine) <= 7)],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, unread=True),
    )


MERGE_APPROVED = (
    "Merge the open merge request of {project} that has two approvals, neither of them stale. Keep its source branch.",
    "Our rule in {project} is two approvals, with no commit added after either. Merge the one open merge request that"
    " has them already, without deleting its branch.",
    "One open merge request in {project} should by now have two approvals and no commit added since. Find it and merge"
    " it, and leave its source branch in place.",
)


def _fresh_approvers(page: Page) -> list[str]:
    lines = page.all(None, re.compile("^Approved by "), within=page.find("region", "Merging"))
    return [link.name for line in lines for link in page.all("link", within=line)]


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def merge_twice_approved(world: World, rng: Random) -> Task:
    """Merge the one merge request whose two approvals both still count. There may be none."""
    impossible = is_impossible(rng)
    me, project = at_work(world, rng, "maintainer", where=has_open_requests(4, 10))
    listed = _open_requests(world, project)
    ready = [each for each in listed if not each.title.startswith("Draft:") and not has_conflict(world, project, each)]
    half_stale, request = sorted(draw_several(rng, ready, 2), key=listed.index)
    all_stale = draw(rng, [each for each in listed if each not in (half_stale, request)])
    # The numbers are approvals by two people, and None is a push.
    stories = {half_stale: (0, None, 1), all_stale: (0, 1, None), request: (0, None, 1, None if impossible else 0)}
    for each, story in stories.items():
        people = _approvers(world, rng, project, each, 2, me)
        for turn in story:
            if turn is None:
                follow_up(world, rng, project, each, draw(rng, CODE))
            else:
                approve(world, rng, project, each, people[turn])
    conditions = {
        "two approvals|has them already": lambda each: each in stories,
        "stale|no commit added": lambda each: each not in stories or len(fresh_approvals(world, project, each)) == 2,
    }

    def solve(page: Page, enough: int = 2) -> Steps:
        yield from steps.open_project(page, project, "Merge requests")
        listing = page.url
        for ticket in ticket_steps.read_tickets(page):
            yield from return_to(page, listing)
            yield from ticket_steps.open_ticket(page, ticket.number)
            if len(_fresh_approvers(page)) == enough:
                yield page.click("button", "Merge")
                return
        yield page.give_up(evidence=["Stale, since commits were added afterwards"])

    goal = draw_goal(rng, MERGE_APPROVED, project=project.path)
    if impossible:
        return Task(
            goal=goal,
            user=me.username,
            max_steps=45,
            checks=[Impossible()],
            reads=whole_project(project),
            solution=solve,
        )
    return Task(
        goal=goal,
        user=me.username,
        max_steps=45,
        checks=merged(world, project, request),
        premises=[Selection(listed, conditions), ONLY_OPEN],
        permits=[may_approve(request, me)],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, enough=1),
    )
