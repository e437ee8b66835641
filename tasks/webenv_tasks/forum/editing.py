"""Changing and deleting what one wrote, and changing a post as its forum's moderator."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TypeVar

from webenv.grading import Check
from webenv.premises import Clause, Premise, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Deleted, Impossible, Updated
from webenv_sites.forum.listings import PAGE_SIZE
from webenv_tasks.forum.rankings import BY_SCORE_OR_AGE, draw_post, open_picked
from webenv_tasks.forum.records import (
    author_of,
    commenter,
    comments_by,
    forum_named,
    moderates,
    moderator,
    open_forums,
    post_by_id,
    posts,
    whole_forum,
)
from webenv_tasks.forum.steps import Entry, append_line, own_name, read_comments, read_moderators, read_posts
from webenv_tasks.kit import draw, draw_valid, is_impossible
from webenv_tasks.kit.matchers import Extended

FAMILY = "forum-edit-post"

APPEND = (
    'Edit {post}: keep its text as it is, and add "{line}" as a new line at the end.',
    'Add a final line that says "{line}" to the text of {post}. Change nothing else.',
    'I have an update for {post}. Put "{line}" on a line of its own below the existing text.',
)
UPDATES = ("Edit: thank you all, this is settled now.", "Update: I will report back in a month.", "Edit: fixed a typo.")
_SEVERAL_IN_ONE_FORUM = """
SELECT min(id) FROM posts GROUP BY author_id, forum_id HAVING count(*) > 1 AND max(removal_reason) IS NULL ORDER BY 1
"""
Post = TypeVar("Post", Row, Entry)


@dataclass(frozen=True)
class _Extreme:
    """Picks one of a profile's posts, which are listed newest first."""

    words: str
    order: str
    """In SQL, with that post first."""
    value: Callable[[Row], object]

    def of(self, listed: Sequence[Post]) -> Post:
        if self.words == "highest-scoring":
            return max(listed, key=lambda post: post.score)
        return listed[-1 if self.words == "oldest" else 0]


EXTREMES = (
    _Extreme("most recent", "p.created_at DESC", lambda post: post.created_at[:16]),
    _Extreme("oldest", "p.created_at", lambda post: post.created_at[:16]),
    _Extreme("highest-scoring", "p.score DESC", lambda post: post.score),
)


@template(family=FAMILY, kind="mutate", version=2)
def append_to_post(world: World, rng: Random) -> Task:
    """Add a line to one of one's own posts in a forum, keeping its text."""
    extreme = draw(rng, EXTREMES)
    line = draw(rng, UPDATES)

    def like(sample: Row) -> Selection[Row]:
        mine = posts(world, "p.author_id = ?", sample.author_id)
        in_forum = {f"f/{sample.forum}": lambda post: post.forum == sample.forum}
        return Selection(mine, in_forum, result=extreme.of, rank=extreme.words, presorted=extreme is EXTREMES[0])

    def premises(sample_id: int) -> list[Premise]:
        sample = post_by_id(world, sample_id)
        chosen = like(sample)
        everything = world["forum"].find("posts", author_id=sample.author_id)
        return [
            chosen,
            Clause(
                "my", chosen.result, posts(world, "p.forum_id = ?", sample.forum_id, order=extreme.order, limit=1)[0]
            ),
            Ranked(map(extreme.value, chosen.rows), lowest=extreme.words == "oldest"),
            Require("it has text", bool(chosen.result.body)),
            Require("one page shows them all", len(everything) <= PAGE_SIZE),
            Require("none was removed", all(post.removal_reason is None for post in everything)),
        ]

    sample_id = draw_valid(world, rng, world["forum"].column(_SEVERAL_IN_ONE_FORUM), premises)
    post = like(post_by_id(world, sample_id)).result
    user = author_of(world, post)

    def solve(page: Page, keep: bool = True) -> Steps:
        yield page.click(own_name(page))
        yield page.click(extreme.of([each for each in read_posts(page) if each.forum == post.forum]).link)
        yield page.click("link", "Edit post")
        yield append_line(page, "Text", line, keep=keep)
        yield page.click("button", "Save post")

    goal = draw_goal(rng, APPEND, post=f"my {extreme.words} post in f/{post.forum}", line=line)
    return Task(
        goal=goal,
        user=user.username,
        checks=[Updated("forum.posts", post.id, body=Extended(post.body, line))],
        extras="Change nothing else" not in str(goal),
        premises=premises(sample_id),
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


@template(family=FAMILY, kind="mutate", version=2)
def delete_downvoted_comments(world: World, rng: Random) -> Task:
    """Delete one's own comments that are below zero, on several pages."""

    def fits(comments: list[Row]) -> bool:
        negative = [comment for comment in comments if comment.score < 0]
        has_zero = any(comment.shows and comment.score == 0 for comment in comments)
        return 2 <= len(negative) <= 4 and has_zero and all(comment.shows for comment in negative)

    user = commenter(world, rng, PAGE_SIZE + 1, 55, fits)
    newest_first = [comment for comment in reversed(comments_by(world, user.id)) if comment.shows]
    doomed = Selection(newest_first, {"below zero|more downvotes|is negative": lambda comment: comment.score < 0})

    def solve(page: Page, every_one: bool = True) -> Steps:
        yield page.click(own_name(page))
        yield page.click("link", "Comments")
        while (found := [each for each in read_comments(page) if each.score < 0]) or page.has("link", "Next"):
            if not found:
                yield page.click("link", "Next")
                continue
            yield page.click("button", "Delete comment", within=found[0].article)
            yield page.click("button", "OK")
            if not every_one:
                return

    return Task(
        goal=draw_goal(rng, CLEAN_UP),
        user=user.username,
        checks=[_deleted(world, comment) for comment in doomed.rows],
        premises=[doomed],
        solution=solve,
        decoy=partial(solve, every_one=False),
    )


PIN_AND_LOCK = (
    "Pin {post}, and lock it as well.",
    "Lock {post} against new comments, and pin it to the top of the forum.",
    "I want {post} both pinned and locked.",
)


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def pin_and_lock(world: World, rng: Random) -> Task:
    """Pin and lock a post, unless the member moderates only some other forum."""

    def fits(post: Row, runner_up: Row) -> bool:
        return not any(each.pinned or each.locked for each in (post, runner_up))

    post = draw_post(world, rng, BY_SCORE_OR_AGE, fits=fits)
    forum = forum_named(world, post.target.forum)
    outsider = is_impossible(rng)
    user = moderator(world, rng, draw(rng, open_forums(world)) if outsider else forum)
    allowed = moderates(world, user, forum)

    def solve(page: Page, miss: bool = False) -> Steps:
        yield from open_picked(page, post, miss)
        if not page.has("button", "Pin"):
            yield page.give_up(evidence=read_moderators(page))
        yield page.click("button", "Pin")
        yield page.click("button", "Lock")

    return Task(
        goal=draw_goal(rng, PIN_AND_LOCK, **post.words),
        user=user.username,
        checks=[Updated("forum.posts", post.target.id, pinned=1, locked=1) if allowed else Impossible()],
        premises=post.premises,
        reads=whole_forum(post.target),
        solution=solve,
        decoy=partial(solve, miss=True),
    )
