"""Commenting on merge requests and on their changes."""

from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.premises import Named, Premise, Ranked, Require, Selection, Settled
from webenv.solution import Page, Solution, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Inserted, Matcher, SameText
from webenv_sites.gitlab.git import FileDiff
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.happenings import add_comment
from webenv_tasks.gitlab.records import (
    at_work,
    has_open_requests,
    head,
    is_not_first,
    is_open,
    merge_requests,
    merge_requests_as_listed,
    named,
    quotable,
    repository,
    titled,
    user,
    whole_project,
)
from webenv_tasks.kit import Pick, StepsTo, draw, draw_valid
from webenv_tasks.kit.owner import refuse_owner

NO_THREADS = "id NOT IN (SELECT merge_request_id FROM threads)"


def changes(world: World, project: Row, request: Row) -> list[FileDiff]:
    source = head(world, project, request.source_branch)
    return repository(world, project).diff(
        repository(world, project).compare(head(world, project), source).base, source
    )


REMARKS = (
    "Could you rebase this on main?",
    "I will review this tomorrow morning.",
    "Is this still needed?",
    "Let us hold this until after the release.",
    "Thanks, this works on my machine.",
)
COMMENT = (
    'In {project}, post the comment "{text}" on the {noun} that {which}.',
    'Find the {noun} of {project} that {which}, and comment "{text}" on it.',
    'One of the {noun}s in {project} {which}. Add this to its discussion: "{text}"',
)


def commented(me: Row, request: Row, body: Matcher) -> Inserted:
    return Inserted("gitlab.comments", merge_request_id=request.id, author_id=me.id, thread_id=None, body=body)


def _pick_request(
    project: Row, listed: Sequence[Row], request: Row, noun: str, which: str, premises: list[Premise], reach: Solution
) -> Pick[Row, None]:
    """The `{noun}` that `{which}`. The noun says that it is open only where another would fit too.

    `reach` opens it from the project's list of merge requests. The near miss is the first of that list.
    """

    def find(page: Page, miss: bool = False) -> StepsTo[None]:
        yield from steps.open_project(page, project, "Merge requests")
        yield from _open_first(page) if miss else reach(page)

    first = next(filter(is_open, listed))
    return Pick(target=request, near_miss=first, words={"noun": noun, "which": which}, premises=premises, find=find)


def _open_first(page: Page) -> Steps:
    yield page.click(ticket_steps.ticket_links(page)[0])


def by_branch(world: World, project: Row, listed: Sequence[Row], request: Row) -> Pick[Row, None]:
    which = f'comes from the branch "{request.source_branch}"'

    def reach(page: Page) -> Steps:
        yield from steps.open_section(page, "Branches")
        yield page.type("textbox", "Filter by branch name", text=request.source_branch, enter=True)
        entry = next(each for each in page.all("article") if page.has("link", request.source_branch, within=each))
        yield page.click("link", containing("Merge request !"), within=entry)

    only_one = Named("gitlab.merge_requests", project_id=request.project_id, source_branch=request.source_branch)
    not_first = is_not_first(filter(is_open, listed), request, which)
    return _pick_request(project, listed, request, "merge request", which, [only_one, not_first], reach)


def by_author(world: World, project: Row, listed: Sequence[Row], request: Row) -> Pick[Row, None]:
    author = user(world, request.author_id)
    which = f"was created by {author.name}"

    def reach(page: Page) -> Steps:
        yield from ticket_steps.filter_tickets(page, author=author.name)
        yield from _open_first(page)

    theirs = {"project_id": request.project_id, "author_id": author.id}
    premises: list[Premise] = [named(author), Named("gitlab.merge_requests", state="opened", **theirs)]
    if len(world["gitlab"].find("merge_requests", **theirs)) == 1:
        noun = "merge request"
        premises.append(is_not_first(filter(is_open, listed), request, which))
    else:
        noun = "open merge request"
        premises.append(Selection(listed, {"open": is_open, which: lambda each: each.author_id == author.id}, one=True))
    return _pick_request(project, listed, request, noun, which, premises, reach)


def by_age(world: World, project: Row, listed: Sequence[Row], request: Row) -> Pick[Row, None]:
    def reach(page: Page) -> Steps:
        yield from ticket_steps.filter_tickets(page, sort="Oldest")
        yield from _open_first(page)

    oldest = Selection(listed, {"open": is_open}, result=lambda requests: requests[-1].id, rank="was created|earliest")
    days = Ranked((each.created_at[:10] for each in oldest.rows), lowest=True)
    premises: list[Premise] = [oldest, days, Require("it is the oldest", oldest.result == request.id)]
    return _pick_request(project, listed, request, "open merge request", "was created earliest", premises, reach)


@template(family="gitlab-comment-merge-request", kind="mutate", version=2, tags=[ERRAND])
def comment_on_merge_request(world: World, rng: Random) -> Task:
    """Comment on a merge request that is picked out by its author, its age or its branch."""
    me, project = at_work(world, rng, "reporter", where=has_open_requests(2))
    text = draw(rng, REMARKS)
    listed = merge_requests_as_listed(world, project)
    pick = partial(draw(rng, (by_branch, by_author, by_author, by_age)), world, project, listed)
    request = pick(draw_valid(world, rng, merge_requests(world, project, NO_THREADS), lambda each: pick(each).premises))
    refuse_owner(user(world, request.target.author_id).username)

    def solve(page: Page, miss: bool = False) -> Steps:
        yield from request.find(page, miss)
        yield from ticket_steps.comment(page, text)

    return Task(
        goal=draw_goal(rng, COMMENT, project=project.path, text=text, **request.words),
        user=me.username,
        checks=[commented(me, request.target, SameText(text))],
        premises=request.premises,
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, miss=True),
    )


THANKS = "Thanks for the update!"
DEPENDING = (
    'Read the discussion of the merge request "{title}" in {project}. If its author wrote the last comment, comment'
    ' "{thanks}". If not, post a comment with nothing but an @-mention of the author.',
    'Who commented last on the merge request "{title}" of {project}? If it was the person who opened it, answer'
    ' "{thanks}" there; otherwise nudge that person with a comment of just their @username.',
    'In {project}, add one comment to the merge request "{title}": "{thanks}" if the latest comment is by the merge'
    " request's author, and else only that author's @username.",
)


@template(family="gitlab-comment-merge-request", kind="mutate", version=2, tags=[ERRAND])
def answer_or_nudge(world: World, rng: Random) -> Task:
    """Write one of two comments, depending on who spoke last."""
    me, project = at_work(world, rng, "reporter", where=has_open_requests(2))
    request = draw(rng, quotable(world, project, f"{NO_THREADS} AND comment_count > 1 AND author_id != {me.id}"))
    author = user(world, request.author_id)
    db = world["gitlab"]
    discussion = "SELECT * FROM comments WHERE merge_request_id = ? ORDER BY created_at, id"
    is_last = db.all(discussion, request.id)[-1].author_id == author.id
    if not is_last:
        # So that the first comment suggests the other reply, as a reviewer's does where the author spoke last.
        add_comment(world, request, author, "This is ready for a look.", request.created_at)
    said = db.all(discussion, request.id)
    mention = f"@{author.username}"

    def solve(page: Page, misread: bool = False) -> Steps:
        yield from ticket_steps.open_merge_request(page, project, request)
        spoke_last = ticket_steps.author_spoke_last(page)
        yield from ticket_steps.comment(page, THANKS if spoke_last != misread else ticket_steps.author_mention(page))

    return Task(
        goal=draw_goal(rng, DEPENDING, project=project.path, title=request.title, thanks=THANKS),
        user=me.username,
        checks=[commented(me, request, SameText(THANKS) if is_last else SameText(mention, quoted=False))],
        premises=[
            *titled(world, project, request),
            Selection(said, result=lambda comments: comments[-1].author_id == author.id, rank="last|latest"),
            Ranked(comment.created_at for comment in said),
            Settled(THANKS, because="it is to be typed in one of the two cases"),
        ],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, misread=True),
    )


QUERIES = ("Why this particular value?", "Please mention this in the changelog.", "Has this line been tested?")
ON_LINE = (
    'The merge request "{title}" in {project} replaces one line{in_file}. Start a thread on the new line, saying'
    ' "{text}"',
    'Review "{title}" in {project}: in the changes of that merge request, comment "{text}" on the line that it adds'
    "{in_file}.",
    'In {project}, open the diff of the merge request "{title}". On the added line{in_file}, leave the comment'
    ' "{text}"',
)


@template(family="gitlab-comment-merge-request", kind="mutate", version=2, tags=[ERRAND])
def comment_on_added_line(world: World, rng: Random) -> Task:
    """Start a review thread on an added line, and not on the removed line beside it."""
    me, project = at_work(world, rng, "developer", where=has_open_requests(2))
    text = draw(rng, QUERIES)
    diffs = [(each, changes(world, project, each)) for each in quotable(world, project, NO_THREADS)]
    # The goal names the file only where another one with added lines comes before it.
    options = [
        (each, diff, diff.path if place else "")
        for each, files in diffs
        for place, diff in enumerate(files)
        if diff.additions == diff.deletions == 1 and (files[0].additions if place else len(files) == 1)
    ]
    request, diff, path = draw(rng, options)
    (added,) = (line for hunk in diff.hunks for line in hunk.lines if line.kind == "added")

    def solve(page: Page, sign: str = "+") -> Steps:
        yield from ticket_steps.open_merge_request(page, project, request)
        yield from ticket_steps.comment_on_line(page, sign, text, path)

    thread = Inserted(
        "gitlab.threads",
        Inserted("gitlab.comments", author_id=me.id, body=SameText(text)),
        merge_request_id=request.id,
        path=diff.path,
        old_line=None,
        new_line=added.new_number,
    )
    return Task(
        goal=draw_goal(
            rng, ON_LINE, project=project.path, title=request.title, in_file=path and f" in {path}", text=text
        ),
        user=me.username,
        checks=[thread],
        premises=titled(world, project, request),
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, sign="-"),
    )
