"""Changing and deleting what one wrote, and changing a post as its forum's moderator."""

from functools import partial
from random import Random

from webenv.grading import Check
from webenv.premises import Given, Ranked
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Deleted, Impossible, Updated
from webenv_sites.forum.listings import PAGE_SIZE
from webenv_tasks.forum.rankings import BY_SCORE_OR_AGE, Leaders, draw_leaders
from webenv_tasks.forum.records import (
    author_of,
    commenter,
    comments_by,
    moderates,
    moderator,
    open_forums,
    posts,
    some_post,
)
from webenv_tasks.forum.steps import append_line, open_leader, read_comments, read_moderators, read_posts
from webenv_tasks.kit import draw, is_impossible
from webenv_tasks.kit.matchers import Extended

FAMILY = "forum-edit-post"

APPEND = (
    'Edit {post}: keep its text as it is, and add "{line}" as a new line at the end.',
    'Add a final line that says "{line}" to the text of {post}. Change nothing else.',
    'I have an update for {post}. Put "{line}" on a line of its own below the existing text.',
)
UPDATES = ("Edit: thank you all, this is settled now.", "Update: I will report back in a month.", "Edit: fixed a typo.")


@template(family=FAMILY, kind="mutate")
def append_to_post(world: World, rng: Random) -> Task:
    """Add a line to one of one's own posts in a forum, keeping its text."""
    sample, line = some_post(world, rng), draw(rng, UPDATES)
    user = author_of(world, sample)
    mine = posts(world, "p.author_id = ?", user.id)
    here = [post for post in mine if post.forum == sample.forum]
    words, values, lowest = draw(
        rng,
        [
            ("most recent", [post.created_at[:16] for post in here], False),
            ("oldest", [post.created_at[:16] for post in here], True),
            ("highest-scoring", [post.score for post in here], False),
        ],
    )
    place = values.index(min(values) if lowest else max(values))

    def solve(page: Page, keep: bool = True) -> Steps:
        yield page.click("link", user.username)
        yield page.click([post for post in read_posts(page) if post.forum == sample.forum][place].link)
        yield page.click("link", "Edit post")
        yield append_line(page, "Text", line, keep=keep)
        yield page.click("button", "Save post")

    return Task(
        goal=rng.choice(APPEND).format(post=f"my {words} post in f/{sample.forum}", line=line),
        user=user.username,
        checks=[Updated("forum.posts", here[place].id, body=Extended(here[place].body, line))],
        premises=[
            Ranked(values, lowest=lowest),
            Given("it has text", bool(here[place].body)),
            Given("it is one of several, all on one page", 1 < len(here) < len(mine) <= PAGE_SIZE),
            Given("none was removed", len(world["forum"].find("posts", author_id=user.id)) == len(mine)),
        ],
        solution=solve,
        decoy=partial(solve, keep=False),
    )


CLEAN_UP = (
    "Delete every comment of mine that has a score below zero, and keep the others.",
    "Some of my comments got more downvotes than upvotes. Delete all of those.",
    "Go through the comments on my profile and delete each one whose score is negative.",
)


def _deleted(world: World, comment: Row) -> Check:
    """The site keeps an empty place for a comment that has replies."""
    if world["forum"].find("comments", parent_id=comment.id):
        return Updated("forum.comments", comment.id, deleted=1, body="")
    return Deleted("forum.comments", comment.id)


@template(family=FAMILY, kind="mutate")
def delete_downvoted_comments(world: World, rng: Random) -> Task:
    """Delete one's own comments that are below zero, on several pages."""

    def fits(comments: list[Row]) -> bool:
        negative = [comment for comment in comments if comment.score < 0]
        return 2 <= len(negative) <= 4 and all(comment.shows for comment in negative)

    user = commenter(world, rng, PAGE_SIZE + 1, 55, fits)
    doomed = [comment for comment in comments_by(world, user.id) if comment.score < 0]

    def solve(page: Page, count: int = len(doomed)) -> Steps:
        yield page.click("link", user.username)
        yield page.click("link", "Comments")
        for _ in range(count):
            while not (found := [comment for comment in read_comments(page) if comment.score < 0]):
                yield page.click("link", "Next")
            yield page.click("button", "Delete comment", within=found[0].article)
            yield page.click("button", "OK")

    return Task(
        goal=rng.choice(CLEAN_UP),
        user=user.username,
        checks=[_deleted(world, comment) for comment in doomed],
        solution=solve,
        decoy=partial(solve, count=1),
    )


PIN_AND_LOCK = (
    "Pin {post}, and lock it as well.",
    "Lock {post} against new comments, and pin it to the top of the forum.",
    "I want {post} both pinned and locked.",
)


@template(family=FAMILY, kind="mutate")
def pin_and_lock(world: World, rng: Random) -> Task:
    """Pin and lock a post, unless the member moderates only some other forum."""

    def fits(leaders: Leaders) -> bool:
        return not any(post.pinned or post.locked for post in (leaders.post, leaders.runner_up))

    leaders, outsider = draw_leaders(world, rng, BY_SCORE_OR_AGE, fits=fits), is_impossible(rng)
    user = moderator(world, rng, draw(rng, open_forums(world)) if outsider else leaders.forum)
    allowed = moderates(world, user, leaders.forum)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from open_leader(page, leaders, place)
        if not page.has("button", "Pin"):
            yield page.give_up(evidence=read_moderators(page))
        yield page.click("button", "Pin")
        yield page.click("button", "Lock")

    return Task(
        goal=rng.choice(PIN_AND_LOCK).format(post=leaders),
        user=user.username,
        checks=[Updated("forum.posts", leaders.post.id, pinned=1, locked=1) if allowed else Impossible()],
        premises=[leaders.premise],
        solution=solve,
        decoy=partial(solve, place=1),
    )
