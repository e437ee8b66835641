"""What seed data is made with: varied text from a grammar, skewed picks, and moments in order."""

import re
import tomllib
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_TOKENS = re.compile(r"(\{\w+\}|[\[|\]])")
_ARTICLE = re.compile(r"\b([Aa])\(n\) (?=(.{0,3}))")
_VOWEL_SOUND = re.compile(r"(?!u[nst]i|usb|use|one|eu)[aeiou]|8|1[18]\b|hou", re.IGNORECASE)
_Parts = tuple["str | list[_Parts]", ...]


def vocabulary(path: Path) -> dict[str, Any]:
    """The content of a TOML file."""
    return tomllib.loads(path.read_text(encoding="utf-8"))


class Grammar:
    """Expands patterns such as `{Greeting}, this is a(n) [fine|awful] {thing}[!|]`.

    `[a|b]` is one of its alternatives, which may nest or be empty. `{name}` is a fact given to `expand`, or else one
    of the patterns of that rule; `{Name}` is the same with a capital. `a(n)` suits the word that follows.
    """

    def __init__(self, rules: Mapping[str, Sequence[str]] | None = None) -> None:
        self._rules = rules or {}

    def expand(self, pattern: str, rng: Random, /, **facts: str) -> str:
        text = self._fill(_parsed(pattern), rng, facts)
        return _ARTICLE.sub(_article, text) if "(n) " in text else text

    def _fill(self, parts: _Parts, rng: Random, facts: Mapping[str, str]) -> str:
        text = ""
        for part in parts:
            if isinstance(part, list):
                text += self._fill(pick(rng, part), rng, facts)
            elif part[0] == "{":
                name = part[1:-1].lower()
                value = facts[name] if name in facts else self._fill(_parsed(pick(rng, self._rules[name])), rng, facts)
                text += capitalized(value) if part[1].isupper() else value
            else:
                text += part
        return text


@cache
def _parsed(pattern: str) -> _Parts:
    if pattern.count("[") != pattern.count("]"):
        raise ValueError(f"The brackets of {pattern!r} do not pair up.")
    found = _alternatives(filter(None, _TOKENS.split(pattern)))
    return found[0] if len(found) == 1 else (found,)


def _alternatives(tokens: Iterator[str]) -> list[_Parts]:
    found: list[_Parts] = [()]
    for token in tokens:
        if token == "]":
            break
        if token == "|":
            found.append(())
        else:
            found[-1] += (_alternatives(tokens) if token == "[" else token,)
    return found


def _article(match: re.Match[str]) -> str:
    return match[1] + ("n " if _VOWEL_SOUND.match(match[2]) else " ")


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def slugify(text: str, separator: str = "-") -> str:
    """`Zoë O'Neil & Co.` is `zoe-oneil-co`."""
    plain = unicodedata.normalize("NFKD", text.lower().replace("'", "")).encode("ascii", "ignore").decode()
    return separator.join(re.findall(r"[a-z0-9]+", plain))


def pick(rng: Random, items: Sequence[T]) -> T:
    """Like `rng.choice`, but built on `random()`, the one method whose sequence Python promises to keep."""
    return items[int(rng.random() * len(items))]


def between(rng: Random, low: int, high: int) -> int:
    """A whole number from `low` to `high`, both included."""
    return low + int(rng.random() * (high - low + 1))


def shuffled(rng: Random, items: Iterable[T]) -> list[T]:
    return sorted(items, key=lambda _: rng.random())


class Weighted(Generic[T]):
    """Items to pick from many times, each as often as its weight says."""

    def __init__(self, weights: Iterable[tuple[T, float]]) -> None:
        pairs = list(weights)
        self._items = [item for item, _ in pairs]
        self._bounds = list(accumulate(weight for _, weight in pairs))

    def pick(self, rng: Random, among_first: int | None = None) -> T:
        """`among_first` leaves out later items, such as those that did not exist yet."""
        last = (len(self._items) if among_first is None else among_first) - 1
        return self._items[bisect(self._bounds, rng.random() * self._bounds[last], hi=last)]


def skewed(items: Iterable[T], head: float = 2) -> Weighted[T]:
    """Popularity by Zipf's law: the item at rank `head` is picked half as often as the first."""
    return Weighted((item, 1 / (rank + head)) for rank, item in enumerate(items))


def moment(rng: Random, start: datetime, end: datetime) -> datetime:
    """A whole second from `start` up to `end`, and more likely by day than at night."""
    for _ in range(3):
        found = start + timedelta(seconds=int(rng.random() * (end - start).total_seconds()))
        if found.hour >= 7:
            break
    return found


def moments(rng: Random, count: int, start: datetime, end: datetime) -> list[datetime]:
    """Moments between two others, earliest first."""
    return sorted(moment(rng, start, end) for _ in range(count))
