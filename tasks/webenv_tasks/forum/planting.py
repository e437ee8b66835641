"""Forums, posts, comments and messages that a template plants, so that it knows all that they say.

Their ids, times and votes are like their neighbours'. The chance in those comes from where a row goes and never from
its text, which may hold a hidden fact.
"""

from datetime import datetime, timedelta
from random import Random
from typing import Any

from webenv.seeding import stream
from webenv.solution import Page, Solution, Steps
from webenv.task.errands import given_user
from webenv.world import Database, Row, World
from webenv.world.clock import START, stamp
from webenv_sites.forum.revisions import Noun, revise
from webenv_tasks.forum.records import comment_by_id, post_by_id
from webenv_tasks.kit import days_ago, return_to
from webenv_tasks.kit.planting import insert_by_date
from webenv_tasks.kit.policies import Edition, WrittenPolicy

_MOST_VOTES = 40
_LATEST = START - timedelta(minutes=1)
# Moderators cast the planted votes, since a member whom a template signs in to vote is none. A desk's owner may be.
_VOTERS = """
SELECT id FROM users WHERE id IN (SELECT user_id FROM moderators) AND created_at < ? AND username IS NOT ? ORDER BY id
"""
_NEIGHBOURS = """
SELECT score FROM posts p WHERE forum_id = ? AND removal_reason IS NULL AND created_at < ? AND score > 0
    AND EXISTS (SELECT 1 FROM post_topics WHERE post_id = p.id)
ORDER BY created_at DESC LIMIT 8
"""
_LAST_BETWEEN = """
SELECT max(created_at) FROM messages
WHERE (sender_id = ?1 AND recipient_id = ?2 OR sender_id = ?2 AND recipient_id = ?1) AND date(created_at) = date(?3)
"""


def later(rng: Random, moment: str, most_minutes: int = 90) -> str:
    """From three minutes after the moment on, but always before the episode starts."""
    start = datetime.fromisoformat(moment)
    wait = timedelta(seconds=rng.randint(180, 60 * most_minutes))
    return stamp(start + min(wait, max(_LATEST - start, timedelta()) / 2))


def _some_time(rng: Random, age: int) -> str:
    """By day, `age` days ago. Today has had only its early hours."""
    return days_ago(age, rng.randint(-600 if age else 45, 150))


def plant_forum(world: World, founder: Row, name: str, title: str, description: str, sidebar: str = "") -> Row:
    """It is as old as the seeded ones, and its founder's account is made old enough for that.

    The founder is its only moderator, and other forums' moderators subscribe to it.
    """
    db = world["forum"]
    rng = stream("planted forum", name, founder.id)
    texts = {"name": name, "title": title, "description": description, "sidebar": sidebar}
    founded = rng.choice(db.column("SELECT created_at FROM forums ORDER BY id")[:-5])
    db.update("users", founder.id, created_at=min(founder.created_at, founded))
    forum_id = insert_by_date(db, "forums", "created_at", founder_id=founder.id, created_at=founded, **texts)
    readers = dict.fromkeys([founder.id, *rng.sample(_voters(db, stamp(START)), rng.randint(45, 90))])
    db.insert_many("subscriptions", [{"forum_id": forum_id, "user_id": reader} for reader in readers])
    db.insert("moderators", forum_id=forum_id, user_id=founder.id)
    return db.find("forums", id=forum_id)[0]


def plant_post(
    world: World,
    forum: Row,
    author: Row,
    title: str,
    body: str = "",
    *,
    age: int,
    score: int | None = None,
    **columns: Any,
) -> Row:
    """`age` is in days, unless the columns give `created_at`.

    Without a `score`, it gets that of a seeded post just before it, and so none in a planted forum.
    """
    db = world["forum"]
    rng = stream("planted post", forum.id, author.id, age, db.value("SELECT count(*) FROM posts"))
    values = {"forum_id": forum.id, "author_id": author.id, "created_at": _some_time(rng, age)} | columns
    post_id = insert_by_date(db, "posts", "created_at", title=title, body=body, **values)
    if score is None:
        score = min(_MOST_VOTES, rng.choice(db.column(_NEIGHBOURS, forum.id, values["created_at"]) or [0]))
    _cast_votes(db, rng, "post", db.find("posts", id=post_id)[0], score)
    return post_by_id(world, post_id)


def plant_comment(
    world: World,
    post: Row,
    author: Row,
    body: str,
    parent: Row | None = None,
    *,
    when: str = "",
    score: int | None = None,
) -> Row:
    """Unless told otherwise, it is later than all that the post has, and scores no more than the comments beside it.

    So comments that are planted one after another show in that order.
    """
    db = world["forum"]
    parent_id = parent.id if parent else None
    times = db.column("SELECT created_at FROM comments WHERE post_id = ?", post.id)
    rng = stream("planted comment", post.id, author.id, len(times))
    when = when or later(rng, max([post.created_at, *times]))
    if score is None:
        scores = db.column("SELECT score FROM comments WHERE post_id = ? AND parent_id IS ?", post.id, parent_id)
        score = max(1, min(scores, default=rng.randint(2, 4) if parent else rng.randint(5, 11)) - rng.randint(0, 2))
    place = {"post_id": post.id, "parent_id": parent_id, "author_id": author.id}
    comment_id = insert_by_date(db, "comments", "created_at", body=body, created_at=when, **place)
    _cast_votes(db, rng, "comment", comment_by_id(world, comment_id), score)
    return comment_by_id(world, comment_id)


def plant_edit(world: World, noun: Noun, item: Row, body: str, when: str) -> Row:
    """Have its author reword a post or a comment, as the site would record it."""
    db = world["forum"]
    revise(db, noun, db.find(f"{noun}s", id=item.id)[0], when, {"body": body})
    return post_by_id(world, item.id) if noun == "post" else comment_by_id(world, item.id)


def plant_message(world: World, sender: Row, recipient: Row, body: str, *, age: int) -> None:
    """`age` is in days. It follows what the two have written to each other on that day."""
    db = world["forum"]
    rng = stream("planted message", sender.id, recipient.id, age)
    when = _some_time(rng, age)
    if last := db.value(_LAST_BETWEEN, sender.id, recipient.id, when):
        when = later(rng, last, 30)
    people = {"sender_id": sender.id, "recipient_id": recipient.id}
    insert_by_date(db, "messages", "created_at", body=body, created_at=when, **people)


def _voters(db: Database, moment: str) -> list[int]:
    return db.column(_VOTERS, moment, given_user())


def _cast_votes(db: Database, rng: Random, noun: Noun, item: Row, score: int) -> None:
    voters = [voter for voter in _voters(db, item.created_at) if voter != item.author_id]
    against = max(0, -score) + rng.randint(0, abs(score) // 8)
    values = [1] * (score + against) + [-1] * against
    chosen = rng.sample(voters, min(len(values), len(voters)))
    votes = [{f"{noun}_id": item.id, "user_id": voter, "value": values[place]} for place, voter in enumerate(chosen)]
    db.insert_many(f"{noun}_votes", votes)


def in_forum(world: World, policy: WrittenPolicy[Any], forum: Row, moderator: Row) -> Solution:
    """As posts, read from the forum's page. A sidebar would not do: it shows on every page, read or not."""
    for edition in reversed(policy.editions):
        pinned = edition in policy.editions[:2]
        score = stream("edition", forum.name, edition.age).randint(3, 15)
        marks = {"pinned": pinned, "locked": True}
        plant_post(world, forum, moderator, edition.title, edition.text, age=edition.age, score=score, **marks)

    def read(page: Page) -> Steps:
        listing = page.url

        def open_edition(edition: Edition) -> Steps:
            yield from return_to(page, listing)
            yield page.click("link", edition.title)

        yield from policy.read(page, open_edition)

    return read
