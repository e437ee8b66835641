"""The words of seed data: files of vocabulary, varied text from a grammar, and small changes to text."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from webenv_sites.kit.chance import pick

_TOKENS = re.compile(r"(\{\w+\}|[\[|\]])")
_ARTICLE = re.compile(r"\b([Aa])\(n\) (?=(.{0,3}))")
_VOWEL_SOUND = re.compile(r"(?!u[nst]i|usb|use|one|eu)[aeiou]|8|1[18]\b|hou", re.IGNORECASE)
_Parts = tuple["str | list[_Parts]", ...]


def vocabulary(path: Path) -> dict[str, Any]:
    """The content of a TOML file."""
    return tomllib.loads(path.read_text(encoding="utf-8"))


def vocabularies(folder: Path) -> Callable[[str], dict[str, Any]]:
    """Gives the content of the folder's TOML files by name, such as `themes/hobby`, and reads each once."""
    return cache(lambda name: vocabulary(folder / f"{name}.toml"))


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


def series(items: Iterable[str], conjunction: str = "and") -> str:
    """`red, green and blue`"""
    *others, last = [*items] or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def slugify(text: str, separator: str = "-") -> str:
    """`Zoë O'Neil & Co.` is `zoe-oneil-co`."""
    plain = unicodedata.normalize("NFKD", text.lower().replace("'", "")).encode("ascii", "ignore").decode()
    return separator.join(re.findall(r"[a-z0-9]+", plain))
