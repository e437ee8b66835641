"""Posts, comments and their votes as rows. Ids follow time, as they would on a live site."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from datetime import datetime
from random import Random
from typing import NamedTuple, TypeVar

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.forum.seed.comments import Comment, Conversation
from webenv_sites.forum.seed.communities import Community
from webenv_sites.forum.seed.members import Member
from webenv_sites.forum.seed.open_threads import OPEN_THREAD, OpenThread, open_thread_of
from webenv_sites.forum.seed.submissions import Submission, write_posts
from webenv_sites.kit.batch import spaced_id
from webenv_sites.kit.chance import between
from webenv_sites.kit.dates import DAY
from webenv_sites.kit.pictures import Traits, picture_row

T = TypeVar("T")
_MOST_VOTERS = 900


class Tally(NamedTuple):
    ups: int
    downs: int


def add_discussions(
    db: Database, world_seed: int, members: list[Member], communities: list[Community], scale: int
) -> None:
    pictures: set[Traits] = set()
    posts: list[Submission] = []
    for community in communities:
        rng = stream(world_seed, "forum", "posts", community.subject.name)
        posts += write_posts(rng, community, community.subject.plan["posts"] * scale, pictures)
        posts += open_thread_of(rng, community)
    posts.sort(key=lambda post: post.when)
    rng = stream(world_seed, "forum", "reactions")
    tallies = [_post_tally(rng, post) for post in posts]
    db.insert_many("pictures", sorted(map(picture_row, pictures), key=lambda row: row["key"]))
    _write_posts(db, rng, posts, tallies)

    comments: list[tuple[int, Comment, Tally]] = []
    for post_id, (post, tally) in _numbered(zip(posts, tallies, strict=True)):
        comments += [(post_id, each, _comment_tally(rng, each, tally)) for each in _comments_on(rng, post, tally)]
    comments.sort(key=lambda entry: entry[1].when)
    _write_comments(db, comments)

    joined = [member.joined for member in members]
    _write_votes(
        db, rng, "post_votes", joined, [(post.when, tally) for post, tally in zip(posts, tallies, strict=True)]
    )
    _write_votes(db, rng, "comment_votes", joined, [(comment.when, tally) for _, comment, tally in comments])


def _numbered(items: Iterable[T]) -> Iterator[tuple[int, T]]:
    """With their ids, between which tasks can plant rows."""
    return ((spaced_id(position), item) for position, item in enumerate(items, 1))


def _comments_on(rng: Random, post: Submission, tally: Tally) -> list[Comment]:
    if post.kind is OPEN_THREAD:
        thread = OpenThread(rng, post)
        thread.fill()
        return thread.comments
    if not post.kind:
        return []
    conversation = Conversation(rng, post)
    conversation.carry_on(between(rng, 0, 5) + min(40, between(rng, 0, tally.ups + 2 * tally.downs) // 5))
    return conversation.comments


def _long_tail(rng: Random, typical: float) -> int:
    """Half are below `typical`, and one in a hundred is thirty times that."""
    share = rng.random()
    return int(typical * share / (1.02 - share))


def _post_tally(rng: Random, post: Submission) -> Tally:
    if post.kind is OPEN_THREAD:
        return Tally(between(rng, 25, 70), between(rng, 0, 4))
    ripeness = min(1, 0.2 + (START - post.when) / DAY)
    voters = min(_MOST_VOTERS, between(rng, 0, 5) + _long_tail(rng, ripeness * (4 + len(post.community.members) / 70)))
    divisive = post.kind.get("name") in ("debate", "letdown", "gripe")
    against = between(rng, 15, 60) if divisive else between(rng, 0, 85 if voters < 9 else 18)
    return Tally(voters - voters * against // 100, voters * against // 100)


def _comment_tally(rng: Random, comment: Comment, post: Tally) -> Tally:
    if comment.manner == "rude":
        return Tally(between(rng, 0, 2), between(rng, 1, 9) + between(rng, 0, min(post.ups, 150) // 6))
    reach = (0.4 + min(post.ups, 200) / 60) * (0.4 if comment.parent else 1.5 if comment.manner == "advice" else 1)
    downs = between(rng, 1, 3) if rng.random() < 0.14 else 0
    return Tally(between(rng, 0, 2) + min(_long_tail(rng, reach), post.ups + 3), downs)


def _write_posts(db: Database, rng: Random, posts: list[Submission], tallies: list[Tally]) -> None:
    rows, topics = [], []
    for post_id, (post, tally) in _numbered(zip(posts, tallies, strict=True)):
        rows.append(
            {
                "id": post_id,
                "forum_id": post.community.id,
                "author_id": post.author.id,
                "title": post.title,
                "body": post.body,
                "url": post.url,
                "picture": picture_row(post.picture)["key"] if post.picture else None,
                "pinned": not post.kind,
                "locked": not post.kind,
                "created_at": stamp(post.when),
                **tally._asdict(),
            }
        )
        if post.kind:
            subject = post.community.subject.say(rng, post.kind["subject"], post.facts)
            topics.append({"post_id": post_id, "kind": post.kind["name"], "subject": subject})
    db.insert_many("posts", rows)
    db.insert_many("post_topics", topics)


def _write_comments(db: Database, comments: list[tuple[int, Comment, Tally]]) -> None:
    rows = []
    for comment_id, (post_id, comment, tally) in _numbered(comments):
        comment.id = comment_id
        rows.append(
            {
                "id": comment_id,
                "post_id": post_id,
                "parent_id": comment.parent.id if comment.parent else None,
                "author_id": comment.author.id,
                "body": comment.body,
                "created_at": stamp(comment.when),
                "score": tally.ups - tally.downs,
            }
        )
    db.insert_many("comments", rows)


def _write_votes(
    db: Database, rng: Random, table: str, joined: list[datetime], items: list[tuple[datetime, Tally]]
) -> None:
    """An item's voters are a run of ids among those who had joined. No page shows that, and SQLite writes it fast."""
    runs = []
    for item_id, (when, tally) in _numbered(items):
        if voters := tally.ups + tally.downs:
            first = between(rng, 1, bisect(joined, when) - voters + 1)
            runs.append((item_id, first + tally.ups, first, first + voters))
    sql = f"INSERT INTO {table} SELECT ?, id, CASE WHEN id < ? THEN 1 ELSE -1 END FROM users WHERE id >= ? AND id < ?"
    db.connection.executemany(sql, runs)
