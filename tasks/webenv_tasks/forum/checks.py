"""The outcomes that several templates on the forum ask for, and matchers for text of several lines."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from webenv.grading import Check
from webenv.world import Row, World
from webenv_evaluators import ANY, BLANK, Inserted, Matcher, SameText, Satisfies, Unchanged, Updated
from webenv_evaluators.address import known_address, parse_address
from webenv_tasks.forum.records import vote_of

_BULLET = re.compile(r"^(?:[-*+•]|\d{1,2}[.)])\s+")
_WRAPPING = " \"'“”‘’*,;."


def posted(
    user: Row,
    forum: Row,
    title: str | Matcher,
    *related: Inserted,
    body: str | Matcher = ANY,
    url: Matcher = BLANK,
    upload: str | Matcher | None = None,
) -> Inserted:
    """One new post. Plain text is what the goal quotes. A body that the goal does not give may say anything."""
    texts = {"title": _typed(title), "body": _typed(body)}
    return Inserted("forum.posts", *related, forum_id=forum.id, author_id=user.id, url=url, upload=upload, **texts)


def _typed(text: str | Matcher) -> Matcher:
    return SameText(text) if isinstance(text, str) else text


def commented(user: Row, post: Row, text: str, parent: Row | None = None) -> Inserted:
    place = {"post_id": post.id, "parent_id": parent.id if parent else None}
    return Inserted("forum.comments", author_id=user.id, body=SameText(text), **place)


def voted(world: World, user: Row, noun: str, items: Iterable[Row], value: int) -> list[Check]:
    """The user ends with this vote on each `post` or `comment`, whatever their vote was before."""
    checks: list[Check] = []
    for item in items:
        table, key = f"forum.{noun}_votes", {f"{noun}_id": item.id, "user_id": user.id}
        if (before := vote_of(world, user, noun, item)) == value:
            checks.append(Unchanged(table, key))
        else:
            checks.append(Updated(table, key, value=value) if before else Inserted(table, value=value, **key))
    return checks


def link_to(*urls: str, any_query: bool = False) -> Matcher:
    """One of these addresses, up to the scheme, a final slash and the fragment."""
    wanted = [known_address(url) for url in urls]

    def is_meant(typed: str) -> bool:
        found = parse_address(typed)
        return any(found and found.page == each.page and (any_query or found.query == each.query) for each in wanted)

    return Satisfies(f"a link to {urls[0]}", is_meant)


def naming(opening: str, name: str) -> Matcher:
    """Some words and then a name, as in `Photo by u/ann.`"""
    pattern = rf"{re.escape(opening)}:?\s+[\"“]?(?:/?u/|/user/|@)?{re.escape(name.rstrip('.'))}[.\"”]{{0,3}}"
    return Satisfies(f"{opening!r} and then {name!r}", lambda text: re.fullmatch(pattern, text, re.IGNORECASE))


def _lines(text: Any) -> list[str]:
    return [line for line in str(text or "").splitlines() if line.strip()]


@dataclass(frozen=True)
class Extended(Matcher):
    """The lines of a text as they were, and one more after them. Empty lines do not count."""

    original: str
    line: str

    def matches(self, value: Any) -> bool:
        wanted, found = [*_lines(self.original), self.line], _lines(value)
        return len(found) == len(wanted) and all(SameText(a).matches(b) for a, b in zip(wanted, found, strict=True))

    def demanded_text(self) -> Sequence[str]:
        return (self.line,)

    def __str__(self) -> str:
        return f"its earlier text and then the line {self.line!r}"


@dataclass(frozen=True)
class Listed(Matcher):
    """These different items, one a line, in any order. A line may have a bullet or a number, and quotation marks."""

    items: Sequence[str]
    quoted: bool = True

    def matches(self, value: Any) -> bool:
        found = [_BULLET.sub("", line.strip()).strip(_WRAPPING) for line in _lines(value)]
        wanted = [SameText(item.strip(_WRAPPING)) for item in self.items]
        return len(found) == len(wanted) and all(any(map(item.matches, found)) for item in wanted)

    def demanded_text(self) -> Sequence[str]:
        return self.items if self.quoted else ()

    def __str__(self) -> str:
        return "the lines " + ", ".join(map(repr, self.items))
