"""Answering a post, a comment or a member."""

from collections import Counter
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Named, Premise, Require, Selection
from webenv.solution import Name, Page, Steps
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Impossible
from webenv_tasks.forum.checks import commented, messaged
from webenv_tasks.forum.planting import later, plant_post
from webenv_tasks.forum.rankings import BY_SCORE_OR_AGE, HOT, draw_post
from webenv_tasks.forum.records import (
    busy_thread,
    bystander,
    discussion,
    forum_named,
    is_barred,
    moderates,
    open_forums,
    owner_or,
    post_url,
    posts,
    signed_in,
    some_post,
    whole_forum,
    worst_is_a_reply,
    worst_of,
)
from webenv_tasks.forum.steps import (
    COMMENT_TIME,
    Entry,
    message_from_inbox,
    open_post,
    read_comments,
    write_comment,
    write_message,
    write_reply,
)
from webenv_tasks.kit import all_hold, draw, is_impossible
from webenv_tasks.kit.owner import refuse_owner

FAMILY = "forum-reply"

COMMENT = (
    'Comment "{text}" on the post titled "{title}" in f/{forum}.',
    'In f/{forum} there is a post called "{title}". Add a comment to the post itself that says "{text}"',
    'Find "{title}" in f/{forum} and answer the post with this comment: "{text}"',
)
COMMENTS = ("Any news since you posted this?", "Saving this thread for later.", "This came at just the right time.")


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def comment_on_post(world: World, rng: Random) -> Task:
    """Comment on a named post and not on its copy in another forum, unless it is locked."""
    user, text, locked = signed_in(world, rng), draw(rng, COMMENTS), is_impossible(rng)
    post = some_post(world, rng, f"locked = {int(locked)} AND NOT pinned AND comment_count < 15")
    if locked and moderates(world, user, forum_named(world, post.forum)):
        raise Redraw("a moderator can comment on a locked post")
    refuse_owner(post.author)
    elsewhere = draw(rng, [forum for forum in open_forums(world) if forum.id != post.forum_id])
    # The copy is the later post, so a search lists it first.
    (author,) = world["forum"].find("users", id=post.author_id)
    copied = {"url": post.url, "picture": post.picture, "created_at": later(rng, post.created_at, 600)}
    plant_post(world, elsewhere, author, post.title, post.body, age=0, **copied)
    namesakes = posts(world, "p.author_id = ? AND p.title = ?", post.author_id, post.title)

    def solve(page: Page, forum: str = post.forum) -> Steps:
        yield from open_post(page, post.title, forum)
        if page.has("textbox", "Your comment"):
            yield from write_comment(page, text)
        else:
            yield page.give_up(evidence=[post.title, "This post is locked."])

    return Task(
        goal=draw_goal(rng, COMMENT, text=text, title=post.title, forum=post.forum),
        user=user.username,
        checks=[Impossible() if locked else commented(user, post, text)],
        premises=[
            Named("forum.posts", title=post.title, forum_id=post.forum_id),
            Selection(namesakes, {f"f/{post.forum}": lambda each: each.forum_id == post.forum_id}),
        ],
        reads=discussion(user, post),
        solution=solve,
        decoy=partial(solve, forum=elsewhere.name),
    )


REPLY = (
    'Under the post that is open, reply "{text}" to {comment}.',
    'Find {comment} in this discussion, and answer it directly with "{text}"',
    'On this post, I want to respond to {comment}. My reply is "{text}"',
)
REPLIES = ("Could you say a bit more about that?", "I had not looked at it that way.", "I will come back to this.")


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def reply_to_comment(world: World, rng: Random) -> Task:
    """Reply to one comment, known by its author or its score, and not to the post or to the comment's parent."""
    by_score = rng.random() < 0.4

    def fits(post: Row, comments: list[Row]) -> bool:
        return not by_score or all_hold(world, worst_is_a_reply(comments))

    post, comments = busy_thread(world, rng, fits)
    user = owner_or(world, rng, bystander(world, rng, post))
    text = draw(rng, REPLIES)
    premises: list[Premise]
    if by_score:
        target = worst_of(comments)
        words = "the lowest-scoring of all comments and replies"
        premises = worst_is_a_reply(comments)
    else:
        counts = Counter(comment.author for comment in comments)
        target = draw(rng, [comment for comment in comments if comment.parent_id and counts[comment.author] == 1])
        words = f'the comment by "{target.author}"'
        premises = [Selection(comments, {words: lambda comment: comment.author == target.author})]
    refuse_owner(target.author)

    def wanted(page: Page) -> Entry:
        if by_score:
            return min(read_comments(page), key=lambda comment: comment.score)
        return next(comment for comment in read_comments(page) if comment.author.name == target.author)

    def solve(page: Page, link: Name = "Reply", to_parent: bool = False) -> Steps:
        yield page.click("link", link, within=wanted(page).article)
        if to_parent:
            yield page.click("link", "Parent comment")
        yield from write_reply(page, text)

    return Task(
        goal=draw_goal(rng, REPLY, text=text, comment=words),
        user=user.username,
        start=[post_url(post)],
        checks=[commented(user, post, text, target)],
        premises=premises,
        reads=discussion(user, post),
        solution=solve,
        other_solutions=[partial(solve, link=COMMENT_TIME)],
        decoy=partial(solve, to_parent=True),
    )


MESSAGE = (
    'Send a private message to whoever submitted {post}. It should say "{text}"',
    'Write privately, not in the comments, to the author of {post}: "{text}"',
    'Message the member behind {post} with the words "{text}"',
)
MESSAGES = ("May I quote your post in our newsletter?", "Thanks for your post. Do you have time for a question?")


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def message_poster(world: World, rng: Random) -> Task:
    """Write to the author of a leading post, unless they have blocked the member."""

    def fits(post: Row, runner_up: Row) -> bool:
        return bool(post.author_id != runner_up.author_id)

    post = draw_post(world, rng, (*BY_SCORE_OR_AGE, HOT), fits=fits, result=lambda found: found[0].author)
    text = draw(rng, MESSAGES)
    user = signed_in(world, rng)
    recipient_id = post.target.author_id
    if blocked := is_barred(rng):
        world["forum"].insert("blocks", user_id=recipient_id, blocked_id=user.id)

    def solve(page: Page, miss: bool = False) -> Steps:
        entry = yield from post.find(page, miss)
        yield page.click(entry.author)
        yield page.click("link", "Send a message")
        if not page.has("textbox", "Message"):
            yield page.give_up(evidence=[f"{post.target.author} does not accept messages from you."])
        yield from write_message(page, text)

    def from_the_inbox(page: Page) -> Steps:
        entry = yield from post.find(page)
        yield from message_from_inbox(page, entry.author.name, text)

    sent = messaged(user, recipient_id, text)
    return Task(
        goal=draw_goal(rng, MESSAGE, text=text, **post.words),
        user=user.username,
        checks=[Impossible() if blocked else sent],
        premises=[
            *post.premises,
            Require("others wrote them", user.id not in (recipient_id, post.near_miss.author_id)),
        ],
        reads=[*whole_forum(post.target), Rows("forum.blocks", where=f"{recipient_id} IN (user_id, blocked_id)")],
        solution=solve,
        other_solutions=[] if blocked else [from_the_inbox],
        decoy=partial(solve, miss=True),
    )
