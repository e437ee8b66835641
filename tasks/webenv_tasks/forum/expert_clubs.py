"""A town club's own small forum, in which an `expert` template plants all that there is to read."""

from random import Random
from typing import Any, NamedTuple

from webenv.footprint import Rows
from webenv.grading import Check
from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.task import Redraw
from webenv.world import Row, World
from webenv_evaluators import Permit
from webenv_sites.kit.places import CITIES
from webenv_sites.kit.prose import slugify
from webenv_tasks.forum.planting import plant_comment, plant_forum, plant_post
from webenv_tasks.forum.records import signed_in, some_members
from webenv_tasks.forum.steps import open_forum
from webenv_tasks.kit import draw


class Pursuit(NamedTuple):
    """What a club is for. Its forum is named by the town and then `word`, and `description` may have `{town}` in it."""

    word: str
    description: str


def found_forum(world: World, founder: Row, town: str, pursuit: Pursuit, sidebar: str = "") -> Row:
    """Raises `Redraw` if the town has this club already, as it may in a shift."""
    name = slugify(town, "") + pursuit.word
    if world["forum"].find("forums", name=name):
        raise Redraw(f"namesake: there is an f/{name} already")
    title = f"{town} {pursuit.word.capitalize()}"
    return plant_forum(world, founder, name, title, pursuit.description.format(town=town), sidebar)


def strangers_to(world: World, rng: Random, me: Row, count: int) -> list[Row]:
    """Different members, none of whom is the signed-in one."""
    return [each for each in some_members(world, rng, count + 1) if each.id != me.id][:count]


def may_comment(me: Row, post: Row, **columns: Any) -> Check:
    return Permit("forum.comments", author_id=me.id, post_id=post.id, **columns).only("inserted")


def may_message(me: Row, member: Row) -> Check:
    return Permit("forum.messages", sender_id=me.id, recipient_id=member.id).only("inserted")


class Club:
    """A new forum, with its people.

    Args:
        world: The world to plant in.
        rng: The template's random stream.
        pursuit: What the club is for.
        size: How many `members` to draw, besides `head`, who founded it, and `me`, who is signed in.
        sidebar: The forum's sidebar, in which `{head}` stands for the founder's name.
        town: Its town, if that is not to be drawn.
    """

    def __init__(
        self, world: World, rng: Random, pursuit: Pursuit, size: int, sidebar: str = "", town: str = ""
    ) -> None:
        self._world = world
        self._rng = rng
        self._posts: list[Row] = []
        self.me = signed_in(world, rng)
        self.head, *self.members = strangers_to(world, rng, self.me, size + 1)
        town = town or draw(rng, CITIES).name
        self.forum = found_forum(world, self.head, town, pursuit, sidebar.format(head=self.head.username))

    @property
    def rows(self) -> Rows:
        return Rows("forum.forums", self.forum.id)

    @property
    def messages(self) -> list[Check]:
        """Permits to write to any of its people."""
        return [may_message(self.me, each) for each in (self.head, *self.members)]

    @property
    def courtesies(self) -> list[Check]:
        """Permits to write to any of its people, and to comment on any of its posts."""
        return [*self.messages, *(may_comment(self.me, post) for post in self._posts)]

    def has_one(self, post: Row) -> Named:
        """Other clubs may have posts of the same title, so a goal names the forum too."""
        return Named("forum.posts", title=post.title, forum_id=self.forum.id)

    def appoint(self, *moderators: Row) -> None:
        rows = [{"forum_id": self.forum.id, "user_id": each.id} for each in moderators]
        self._world["forum"].insert_many("moderators", rows)

    def post(self, author: Row, title: str, body: str, *, age: int, **columns: Any) -> Row:
        score = self._rng.randint(1, 5)
        self._posts.append(plant_post(self._world, self.forum, author, title, body, age=age, score=score, **columns))
        return self._posts[-1]

    def comment(self, post: Row, author: Row, body: str, parent: Row | None = None, *, when: str = "") -> Row:
        """All have the same score, so the page lists them by time."""
        return plant_comment(self._world, post, author, body, parent, when=when, score=0)

    def open(self, page: Page, title: str = "") -> Steps:
        """The forum, or its post of this title."""
        yield from open_forum(page, self.forum.name)
        if title:
            yield page.click("link", title, within=page.find("region", "Posts"))
