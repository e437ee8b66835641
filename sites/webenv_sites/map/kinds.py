"""The kinds of place."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

from webenv_sites.kit.prose import capitalized, vocabulary
from webenv_sites.map.words import key


class Prominence(IntEnum):
    """Searches list the more prominent first, and the map shows them from further out."""

    BUSINESS = 0
    LANDMARK = 1
    OUT_OF_TOWN = 2
    DISTRICT = 3
    CITY = 4


@dataclass(frozen=True)
class Kind:
    name: str
    plural: str
    theme: str
    """Gives its colour on the map."""
    synonyms: tuple[str, ...]

    @property
    def label(self) -> str:
        return capitalized(self.name)

    @property
    def keys(self) -> list[str]:
        """Every way to ask for it."""
        others = (synonym + ending for synonym in self.synonyms for ending in ("", "s"))
        return [key(text) for text in (self.name, self.plural, *others)]


@cache
def kinds() -> dict[str, Kind]:
    return {
        name: Kind(name, entry.get("plural", f"{name}s"), theme, tuple(entry.get("synonyms", ())))
        for theme, members in vocabulary(Path(__file__).with_suffix(".toml")).items()
        for name, entry in members.items()
    }


@cache
def kinds_by_key() -> dict[str, Kind]:
    return {text: kind for kind in kinds().values() for text in kind.keys}
