"""What the forum's visual templates look through: a few planted picture posts, whose titles tell nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from random import Random
from typing import TypeVar

from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.world import Row, World
from webenv.world.clock import START, stamp
from webenv_sites.forum.listings import POST_RELEVANCE
from webenv_sites.kit.pictures import Picture
from webenv_tasks.forum.chatter import plant_chatter
from webenv_tasks.forum.planting import plant_post
from webenv_tasks.forum.records import UNHINDERED, forum_named, member, post_by_id
from webenv_tasks.forum.steps import Entry, open_member, read_posts, search
from webenv_tasks.kit import draw_several
from webenv_tasks.kit.pictures import cast, plant_picture

T = TypeVar("T")
THINGS = ("kite", "umbrella", "teddy bear", "toy car", "guitar", "teapot", "suitcase", "boot", "watering can", "hat")
"""What members photograph. None can be taken for another."""
CAPTIONS = (
    *("Could not walk past this", "From the weekend", "Trying out a new lens", "No filter, I promise"),
    *("This made my day", "Found while clearing out my phone", "Worth the detour", "Practice shot, be kind"),
    *("Not sure about the framing", "Straight out of the camera", "A quiet moment", "Before anyone else was up"),
)
_OLDEST = timedelta(days=60)
_NEW_TO_POSTING = f"""
SELECT * FROM users WHERE {UNHINDERED} AND created_at < ? AND id NOT IN (SELECT author_id FROM posts)
    AND EXISTS (SELECT 1 FROM comments WHERE author_id = users.id) ORDER BY id
"""
_BY_RELEVANCE = f"SELECT rowid FROM post_search WHERE post_search MATCH ? ORDER BY {POST_RELEVANCE}, rowid DESC"


@dataclass(frozen=True)
class Album:
    """All of one member's posts or, with a `contest`, all the posts that have that word in their titles."""

    posts: Sequence[Row]
    listed: Sequence[Row]
    """The same posts, in the order of the page that `show` opens."""
    contest: str = ""

    def __str__(self) -> str:
        return f'the posts with "{self.contest}" in the title' if self.contest else f'the posts by "{self.owner}"'

    @property
    def owner(self) -> str:
        return str(self.posts[0].author)

    @property
    def premise(self) -> Named:
        return Named("forum.users", username=self.owner)

    def cast(self, rng: Random, spared: int = 1) -> list[Row]:
        """The posts with the target first and its near miss second. The first `spared` of the page come last."""
        return [*cast(rng, self.listed[spared:]), *self.listed[:spared]]

    def as_listed(self, entries: Sequence[Row], shown: Sequence[T]) -> list[T]:
        """What the entries show, in the order of the page."""
        return [shown[entries.index(post)] for post in self.listed]

    def show(self, page: Page) -> Steps:
        yield from search(page, self.contest) if self.contest else open_member(page, self.owner)

    def open(self, page: Page, post: Row) -> Steps:
        yield from self.show(page)
        yield page.click("link", post.title)

    def give_up(self, page: Page) -> Steps:
        yield from self.show(page)
        yield page.give_up(evidence=[post.title for post in self.posts])


def viewer(world: World, rng: Random) -> Row:
    """Someone to sign in as, who will have neither posted in an album nor voted on it. Draw them first."""
    return member(world, rng, "id IN (SELECT author_id FROM posts)")


def member_album(world: World, rng: Random, forums: Sequence[str], titles: Sequence[str] = CAPTIONS) -> Album:
    """One post in each of these forums, by a member who has no others."""
    (owner,), chosen = _newcomers(world, rng, 1), rng.sample(titles, len(forums))
    posts = [_post(world, rng, owner, forum, title) for forum, title in zip(forums, chosen, strict=True)]
    return Album(posts, sorted(posts, key=lambda post: (post.created_at, post.id), reverse=True))


def contest_album(world: World, rng: Random, forum: str, contest: str, titles: Sequence[str] = CAPTIONS) -> Album:
    """Five to eight entries by as many members. `contest` is an invented word, which no other post has."""
    authors = _newcomers(world, rng, rng.randint(5, 8))
    entries = zip(authors, rng.sample(titles, len(authors)), strict=True)
    posts = [_post(world, rng, author, forum, f"{contest}: {title}") for author, title in entries]
    found = world["forum"].column(_BY_RELEVANCE, contest)
    return Album(posts, sorted(posts, key=lambda post: found.index(post.id)), contest)


def hang(world: World, album: Sequence[Row], pictures: Sequence[Picture]) -> list[str]:
    """Give each post its picture, and return their keys. Spare pictures are not used."""
    db, keys = world["forum"], []
    for post, picture in zip(album, pictures[: len(album)], strict=True):
        keys.append(plant_picture(db, f"post {post.id}", picture))
        db.update("posts", post.id, picture=keys[-1])
    return keys


def entry_of(page: Page, post: Row) -> Entry:
    return next(entry for entry in read_posts(page) if entry.link.name == post.title)


def _newcomers(world: World, rng: Random, count: int) -> list[Row]:
    return draw_several(rng, world["forum"].all(_NEW_TO_POSTING, stamp(START - _OLDEST)), count)


def _post(world: World, rng: Random, author: Row, forum: str, title: str) -> Row:
    age = timedelta(minutes=rng.randrange(600, _OLDEST // timedelta(minutes=1)))
    post = plant_post(world, forum_named(world, forum), author, title, age=age.days, created_at=stamp(START - age))
    plant_chatter(world, post)
    return post_by_id(world, post.id)
