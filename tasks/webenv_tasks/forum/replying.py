"""Answering a post, a comment or a member."""

from collections import Counter
from functools import partial
from random import Random

from webenv.premises import Given, Named, Ranked
from webenv.solution import Page, Steps, containing
from webenv.task import Task, template
from webenv.world import World
from webenv_evaluators import Impossible
from webenv_tasks.forum.checks import commented, messaged
from webenv_tasks.forum.rankings import BY_SCORE_OR_AGE, HOT, Leaders, draw_leaders
from webenv_tasks.forum.records import busy_thread, bystander, member, post_url, posts, some_post
from webenv_tasks.forum.steps import (
    Entry,
    message_from_inbox,
    open_leaders_author,
    open_post,
    ranked_posts,
    read_comments,
    show_list,
    write_comment,
    write_message,
    write_reply,
)
from webenv_tasks.kit import draw, is_impossible

FAMILY = "forum-reply"

COMMENT = (
    'Comment "{text}" on the post titled "{title}" in f/{forum}.',
    'In f/{forum} there is a post called "{title}". Add a comment to the post itself that says "{text}"',
    'Find "{title}" in f/{forum} and answer the post with this comment: "{text}"',
)
COMMENTS = ("Any news since you posted this?", "Saving this thread for later.", "This came at just the right time.")


@template(family=FAMILY, kind="mutate")
def comment_on_post(world: World, rng: Random) -> Task:
    """Comment on a named post and not on another about the same thing, unless it is locked."""
    user, text, locked = member(world, rng), draw(rng, COMMENTS), is_impossible(rng)
    post = some_post(world, rng, f"locked = {int(locked)} AND NOT pinned AND comment_count < 15")
    alike = "p.forum_id = ? AND t.subject = ? AND p.title != ? AND NOT p.locked"
    other = draw(rng, posts(world, alike, post.forum_id, post.subject, post.title))

    def solve(page: Page, title: str = post.title) -> Steps:
        yield from open_post(page, title)
        if page.has("textbox", "Your comment"):
            yield from write_comment(page, text)
        else:
            yield page.give_up(evidence=[title, "This post is locked."])

    return Task(
        goal=rng.choice(COMMENT).format(text=text, title=post.title, forum=post.forum),
        user=user.username,
        checks=[Impossible() if locked else commented(user, post, text)],
        premises=[Named("forum.posts", title=each.title) for each in (post, other)],
        solution=solve,
        decoy=partial(solve, title=other.title),
    )


REPLY = (
    'Under the post that is open, reply "{text}" to {comment}.',
    'Find {comment} in this discussion, and answer it directly with "{text}"',
    'On this post, I want to respond to {comment}. My reply is "{text}"',
)
REPLIES = ("Could you say a bit more about that?", "I had not looked at it that way.", "I will come back to this.")


@template(family=FAMILY, kind="mutate")
def reply_to_comment(world: World, rng: Random) -> Task:
    """Reply to one comment, known by its author or its score, and not to the post or to the comment's parent."""
    (post, comments), text = busy_thread(world, rng), draw(rng, REPLIES)
    user = bystander(world, rng, post)
    if by_score := rng.random() < 0.4:
        target, words = min(comments, key=lambda each: each.score), "the lowest-scoring of all comments and replies"
    else:
        counts = Counter(comment.author for comment in comments)
        target = draw(rng, [comment for comment in comments if comment.parent_id and counts[comment.author] == 1])
        words = f'the comment by "{target.author}"'

    def wanted(page: Page) -> Entry:
        if by_score:
            return min(read_comments(page), key=lambda comment: comment.score)
        return next(comment for comment in read_comments(page) if comment.author.name == target.author)

    def solve(page: Page, link: str = "Reply", to_parent: bool = False) -> Steps:
        yield page.click("link", containing(link), within=wanted(page).article)
        if to_parent and not page.has("link", "Parent comment"):
            yield page.click("link", "All comments")
            yield from write_comment(page, text)
            return
        if to_parent:
            yield page.click("link", "Parent comment")
        yield from write_reply(page, text)

    return Task(
        goal=rng.choice(REPLY).format(text=text, comment=words),
        user=user.username,
        start=[post_url(post)],
        checks=[commented(user, post, text, target)],
        premises=[Ranked((comment.score for comment in comments), lowest=True)] if by_score else [],
        solution=solve,
        other_solutions=[partial(solve, link=f", {target.created_at[:4]}, ")],
        decoy=partial(solve, to_parent=True),
    )


MESSAGE = (
    'Send a private message to whoever submitted {post}. It should say "{text}"',
    'Write privately, not in the comments, to the author of {post}: "{text}"',
    'Message the member behind {post} with the words "{text}"',
)
MESSAGES = ("May I quote your post in our newsletter?", "Thanks for your post. Do you have time for a question?")


@template(family=FAMILY, kind="mutate")
def message_poster(world: World, rng: Random) -> Task:
    """Write to the author of a leading post, unless they have blocked the member."""

    def fits(leaders: Leaders) -> bool:
        return bool(leaders.post.author_id != leaders.runner_up.author_id)

    leaders, text = draw_leaders(world, rng, (*BY_SCORE_OR_AGE, HOT), fits=fits), draw(rng, MESSAGES)
    user, recipient_id = member(world, rng), leaders.post.author_id
    if blocked := is_impossible(rng):
        world["forum"].insert("blocks", user_id=recipient_id, blocked_id=user.id)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from open_leaders_author(page, leaders, place)
        yield page.click("link", "Send a message")
        if not page.has("textbox", "Message"):
            yield page.give_up(evidence=[f"{leaders.post.author} does not accept messages from you."])
        yield from write_message(page, text)

    def from_the_inbox(page: Page) -> Steps:
        yield from show_list(page, leaders)
        author = ranked_posts(page, leaders.ranking)[0].author.name
        yield from message_from_inbox(page, author, text)

    sent = messaged(user, recipient_id, text)
    return Task(
        goal=rng.choice(MESSAGE).format(post=leaders, text=text),
        user=user.username,
        checks=[Impossible() if blocked else sent],
        premises=[
            leaders.premise,
            Given("others wrote them", user.id not in (recipient_id, leaders.runner_up.author_id)),
        ],
        solution=solve,
        other_solutions=[] if blocked else [from_the_inbox],
        decoy=partial(solve, place=1),
    )
