"""Threads of hundreds of comments: drawing one, mixing planted comments into it, and reading it page by page."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from random import Random
from typing import NamedTuple

from webenv.observation import Element
from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.world import Row, World
from webenv_sites.forum.branches import Tree
from webenv_tasks.forum.planting import later, plant_comment, plant_edit
from webenv_tasks.forum.records import as_threaded, comments_on, posts
from webenv_tasks.forum.steps import COMMENT_TIME, open_post, read_comments
from webenv_tasks.kit import StepsTo, draw, read_moment, read_pages
from webenv_tasks.kit.owner import refuse_owner

THINGS = ("folding table", "projector", "gazebo", "label printer", "tea urn", "hand truck", "laminator", "cash box")
"""What a club needs for an open day. No seeded comment in a hobby's open thread names one."""
_OPEN_THREADS = """t.kind = 'open_thread' AND NOT p.locked AND p.edited_at IS NULL
AND p.forum_id IN (SELECT forum_id FROM posts JOIN post_topics ON post_id = id WHERE kind = 'buying')"""
_UNTROUBLED = """NOT IN (
    SELECT user_id FROM bans UNION SELECT user_id FROM moderators
    UNION SELECT user_id FROM blocks UNION SELECT blocked_id FROM blocks
)"""
_STRANGERS = f"""
SELECT like_id, user_id FROM look_alikes WHERE NOT same_person AND user_id {_UNTROUBLED} AND like_id {_UNTROUBLED}
ORDER BY user_id
"""


class LongThread:
    """The open thread of a forum on a hobby. What is planted in it has times and scores like the comments around it."""

    def __init__(self, world: World, rng: Random) -> None:
        self._world = world
        self._rng = rng
        self.post = draw(rng, posts(world, _OPEN_THREADS))
        self.seeded = comments_on(world, self.post)
        self._branches = [comment for comment in self.seeded if comment.parent_id is None and comment.score >= 0]

    @property
    def premise(self) -> Named:
        return Named("forum.posts", title=self.post.title)

    def comment(self, author: Row, body: str, *, after: Row | None = None, buried: bool = False) -> Row:
        """On the post itself, and later than `after` if that is given. One that is `buried` misses the first page."""
        scores = sorted(branch.score for branch in self._branches)
        score = draw(self._rng, scores[: len(scores) // 3] if buried else scores)
        when = later(self._rng, (after or draw(self._rng, self._branches)).created_at, 600 if after else 60)
        return plant_comment(self._world, self.post, author, body, when=when, score=score)

    def reply(self, parent: Row, author: Row, body: str, *, after: str = "") -> Row:
        """`after` is a moment, and by default the parent's."""
        when = later(self._rng, after or parent.created_at)
        return plant_comment(self._world, self.post, author, body, parent, when=when, score=self._rng.randint(0, 4))

    def exchange(self, parent: Row, turns: Iterable[tuple[Row, str]]) -> list[Row]:
        """Replies that each answer the one before, starting with the parent."""
        chain = [parent]
        for author, body in turns:
            chain.append(self.reply(chain[-1], author, body))
        return chain

    def edit(self, comment: Row, body: str, *, after: str = "") -> Row:
        """`after` is a moment, and by default that of the comment's present wording."""
        when = later(self._rng, after or comment.edited_at or comment.created_at)
        return plant_edit(self._world, "comment", comment, body, when)

    def in_page_order(self, some: Sequence[Row]) -> list[Row]:
        wanted = {comment.id for comment in some}
        return [comment for comment in as_threaded(comments_on(self._world, self.post)) if comment.id in wanted]

    def page_of(self, comment: Row) -> int:
        return Tree(as_threaded(comments_on(self._world, self.post))).page_number(comment)

    def open(self, page: Page) -> Steps:
        yield from open_post(page, self.post.title)

    def read(self, page: Page, *, expanded: bool = True) -> StepsTo[list["Said"]]:
        """Open it and read every page, short of the branches that continue on pages of their own."""
        yield from self.open(page)
        if expanded:
            yield page.click("link", "Expand all")
        return (yield from read_pages(page, read_said))


def look_alikes(world: World, rng: Random) -> tuple[Row, Row]:
    """A member of long standing, and a stranger whose name differs from theirs by one character."""
    db = world["forum"]
    pair = draw(rng, db.all(_STRANGERS))
    (regular,) = db.find("users", id=pair.like_id)
    refuse_owner(regular.username)
    return regular, db.find("users", id=pair.user_id)[0]


class Said(NamedTuple):
    """A comment, as a page shows it."""

    author: str
    when: datetime
    text: str
    article: Element

    def has_any(self, sentences: Iterable[str]) -> bool:
        return any(sentence in self.text for sentence in sentences)


def read_said(page: Page) -> list[Said]:
    """From a post's page, or a comment's own."""
    found = []
    for entry in read_comments(page):
        when = read_moment(page.find("link", COMMENT_TIME, within=entry.article).name)
        found.append(Said(entry.author.name, when, entry.article.text, entry.article))
    return found


def find_said(page: Page, words: str, author: str = "") -> Said:
    """The first comment on the open page that has these words, and this author if one is given."""
    return next(each for each in read_said(page) if words in each.text and author in ("", each.author))


class Version(NamedTuple):
    when: datetime
    text: str


def read_versions(page: Page) -> list[Version]:
    """From an edit history, the present wording first."""
    found = []
    for article in page.all("article", within=page.find("region", "Versions")):
        shown, *lines = (line.name for line in page.all("StaticText", within=article))
        found.append(Version(read_moment(shown), " ".join(lines)))
    return found


def open_history(page: Page, comment: Said) -> Steps:
    yield page.click("link", re.compile("^edited "), within=comment.article)


def open_alone(page: Page, comment: Said) -> Steps:
    """The comment's own page, on which none of its replies is folded."""
    yield page.click("link", COMMENT_TIME, within=comment.article)
