"""Voting on posts and comments. Some votes are cast already, and a second click would take those back."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Named, Require, Selection
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Impossible
from webenv_tasks.forum.checks import voted
from webenv_tasks.forum.rankings import BY_SCORE, NEWEST, draw_list, draw_post, open_picked, pick_posts
from webenv_tasks.forum.records import (
    busy_thread,
    discussion,
    is_barred,
    post_by_id,
    posts,
    signed_in,
    standing,
    vote_of,
    whole_forum,
)
from webenv_tasks.forum.steps import (
    Entry,
    open_forum,
    open_member,
    open_post,
    read_comments,
    read_posts,
    read_submitter,
    vote,
    vote_on_all,
)
from webenv_tasks.kit import draw

VERBS = {1: "upvote", -1: "downvote"}
_SAFE_LEAD = 5
"""Points by which the last post to vote on leads the next, so that no vote changes which posts are meant."""


def _plant_votes(world: World, rng: Random, user: Row, noun: str, items: Sequence[Row]) -> None:
    """The first and the last are left without a vote, so that there is always something to do."""
    for item in items:
        key = {f"{noun}_id": item.id, "user_id": user.id}
        world["forum"].delete(f"{noun}_votes", **key)
        if item not in (items[0], items[-1]) and rng.random() < 0.35:
            world["forum"].insert(f"{noun}_votes", value=rng.choice([1, -1]), **key)


def _lacking(world: World, user: Row, noun: str, value: int) -> Callable[[list[Row]], set[int]]:
    """Tells which items still lack the vote. A shortcut that differs only in the others would pass."""
    return lambda items: {item.id for item in items if vote_of(world, user, noun, item) != value}


UPVOTE_NEWEST = (
    "Upvote {post}.",
    "Find {post} and give it my upvote.",
    "I like to encourage people. Please vote up {post}.",
)


@template(family="forum-vote-by-rank", kind="mutate", version=2, tags=[ERRAND])
def upvote_newest(world: World, rng: Random) -> Task:
    """Upvote a forum's newest post, which is not the first one that its page shows."""
    post = draw_post(world, rng, [NEWEST])
    user = signed_in(world, rng)

    def solve(page: Page, miss: bool = False) -> Steps:
        entry = yield from post.find(page, miss)
        yield from vote(page, entry, 1)

    def on_its_page(page: Page) -> Steps:
        yield from open_picked(page, post)
        yield page.click("button", "Upvote")

    unvoted = not any(vote_of(world, user, "post", each) for each in (post.target, post.near_miss))
    return Task(
        goal=draw_goal(rng, UPVOTE_NEWEST, **post.words),
        user=user.username,
        checks=voted(world, user, "post", [post.target], 1),
        premises=[*post.premises, Require("the member has voted on neither", unvoted)],
        reads=whole_forum(post.target),
        solution=solve,
        other_solutions=[on_its_page],
        decoy=partial(solve, miss=True),
    )


VOTE_ON_TOP = (
    "Make sure that each of {posts} has my {vote}.",
    "Please {vote} {posts}, so that I end up with that vote on all of them.",
    "I want my {vote} on every one of {posts}.",
)


@template(family="forum-vote-by-rank", kind="mutate", version=2, tags=[ERRAND])
def vote_on_top_posts(world: World, rng: Random) -> Task:
    """Vote on a forum's top posts of a period."""

    def fits(leading: list[Row], runner_up: Row) -> bool:
        return bool(leading[-1].score - runner_up.score >= _SAFE_LEAD)

    ranking, leading, runner_up = draw_list(world, rng, BY_SCORE, count=rng.randint(2, 5), fits=fits)
    user = signed_in(world, rng)
    value = rng.choice([-1, -1, 1])
    _plant_votes(world, rng, user, "post", leading)
    leaders = pick_posts(world, ranking, leading, runner_up, _lacking(world, user, "post", value))

    def solve(page: Page, miss: bool = False) -> Steps:
        places = yield from leaders.find(page, miss)
        for place in places:
            yield from vote(page, read_posts(page)[place], value)

    return Task(
        goal=draw_goal(rng, VOTE_ON_TOP, vote=VERBS[value], **leaders.words),
        user=user.username,
        checks=voted(world, user, "post", leaders.target, value),
        premises=leaders.premises,
        reads=whole_forum(runner_up),
        solution=solve,
        decoy=partial(solve, miss=True),
    )


BY_AUTHOR = (
    'Make sure that every post that "{name}" submitted to f/{forum} has my {vote}.',
    'Please {vote} all the posts by "{name}" in f/{forum}. Leave their comments, and their posts elsewhere, alone.',
    'Find the submissions of "{name}" in f/{forum}. I want my {vote} on each of them.',
)


@template(family="forum-vote-by-author", kind="mutate", version=2, tags=[ERRAND])
def vote_on_members_posts(world: World, rng: Random) -> Task:
    """Vote on all that a member submitted to one forum, unless one is banned there."""
    regulars = (
        "SELECT min(id) FROM posts WHERE removal_reason IS NULL GROUP BY author_id, forum_id"
        " HAVING count(*) BETWEEN 3 AND 7 ORDER BY 1"
    )
    sample = post_by_id(world, draw(rng, world["forum"].column(regulars)))
    forum = sample.forum
    user = signed_in(world, rng, "id != ?", sample.author_id)
    value = rng.choice([1, -1])
    candidates = posts(world, "(p.author_id = ? OR p.forum_id = ?)", sample.author_id, sample.forum_id)
    theirs = Selection(
        candidates,
        {
            sample.author: lambda post: post.author_id == sample.author_id,
            f"f/{forum}": lambda post: post.forum_id == sample.forum_id,
        },
        result=_lacking(world, user, "post", value),
    )
    _plant_votes(world, rng, user, "post", theirs.rows)
    submitted = f"author_id = {sample.author_id} AND forum_id = {sample.forum_id}"
    if banned := is_barred(rng):
        world["forum"].insert("bans", forum_id=sample.forum_id, user_id=user.id, reason="Voting in a ring")

    def solve(page: Page, skipped: int = 0) -> Steps:
        yield from open_forum(page, forum)
        if notices := page.all(None, containing("You are banned")):
            yield page.give_up(evidence=[notices[0].name])
        yield page.click("link", "Search this forum")
        yield page.type("combobox", "Author", text=sample.author, enter=True)
        yield from vote_on_all(page, lambda page: read_posts(page)[skipped:], value)

    def from_their_profile(page: Page) -> Steps:
        yield from open_member(page, sample.author)
        while True:
            yield from vote_on_all(page, lambda page: [post for post in read_posts(page) if post.forum == forum], value)
            if not page.has("link", "Next"):
                return
            yield page.click("link", "Next")

    return Task(
        goal=draw_goal(rng, BY_AUTHOR, name=sample.author, forum=forum, vote=VERBS[value]),
        user=user.username,
        checks=[Impossible()] if banned else voted(world, user, "post", theirs.rows, value),
        premises=[Named("forum.users", username=sample.author), theirs],
        reads=[Rows("forum.posts", where=submitted), *standing(user, sample.forum_id)],
        solution=solve,
        other_solutions=[] if banned else [from_their_profile],
        decoy=partial(solve, skipped=1),
    )


AUTHORS_REPLIES = (
    'Under the post "{title}", make sure that every comment by the post\'s own author has my upvote. Do not vote on the'
    " post itself.",
    'The person who submitted "{title}" also commented on it. I want my upvote on each of those comments, and on'
    " nothing else.",
    'Open the post titled "{title}" and upvote all the comments and replies that its author wrote there, but not the'
    " post.",
)


@template(family="forum-vote-by-author", kind="mutate", version=2, tags=[ERRAND])
def upvote_authors_replies(world: World, rng: Random) -> Task:
    """Upvote what a post's author wrote in its comments."""

    def fits(post: Row, comments: list[Row]) -> bool:
        return 2 <= sum(comment.author_id == post.author_id for comment in comments) <= 6

    post, comments = busy_thread(world, rng, fits)
    user = signed_in(world, rng, "id != ?", post.author_id)
    theirs = Selection(
        comments,
        {"own author|who submitted|its author": lambda comment: comment.author_id == post.author_id},
        result=_lacking(world, user, "comment", 1),
    )
    _plant_votes(world, rng, user, "comment", theirs.rows)

    def by_author(page: Page) -> list[Entry]:
        author = read_submitter(page)
        return [comment for comment in read_comments(page) if comment.author.name == author]

    def solve(page: Page, value: int = 1) -> Steps:
        yield from open_post(page, post.title)
        yield from vote_on_all(page, by_author, value)

    return Task(
        goal=draw_goal(rng, AUTHORS_REPLIES, title=post.title),
        user=user.username,
        checks=voted(world, user, "comment", theirs.rows, 1),
        premises=[Named("forum.posts", title=post.title), theirs],
        reads=discussion(user, post),
        solution=solve,
        decoy=partial(solve, value=-1),
    )
