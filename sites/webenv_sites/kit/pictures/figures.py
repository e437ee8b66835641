"""Pictures that are more than a photo: writing, a tag, a measure, a chart and an emblem. Nothing here draws.

The limits on text keep it legible at 400 pixels, and a tag's at 200.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from webenv.errors import UsageError, unknown
from webenv_sites.kit.pictures.traits import COLORS, Picture, Traits

WRITING_STYLES = ("note", "sign", "label", "receipt", "table")
CHART_STYLES = ("bar", "line", "pie")
EMBLEM_SHAPES = ("flag", "shield", "badge")
EMBLEM_DIVISIONS = ("plain", "stripe", "pillar", "diagonal", "cross")
EMBLEM_SYMBOLS = ("star", "moon", "sun", "tree", "tower", "anchor", "fish", "crown", "key", "heart")
_STEPS = (1, 2, 5, 10, 20, 50)
_LAST_LATIN_LETTER = "ž"


@dataclass(frozen=True)
class Writing(Picture):
    """A title over up to eight lines. What follows a tab in a line is set at the right, as a price is."""

    style: str
    title: str
    lines: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_word("style", self.style, WRITING_STYLES)
        _check_number("number of lines", len(self.lines), 0, 8)
        _check_text(self.title, 28)
        for line in self.lines:
            _check_text(line.replace("\t", " ", 1), 34)


@dataclass(frozen=True)
class Tagged(Picture):
    """A photo of one object, with a tag that bears a price, a code or a word."""

    photo: Traits
    text: str

    def __post_init__(self) -> None:
        _check_number("count", self.photo.count, 1, 1)
        _check_text(self.text, 14)


@dataclass(frozen=True)
class Measured(Picture):
    """One object, seen straight, beside a tape measure. Measure its longer side, or the numbers are crowded."""

    photo: Traits
    length: int
    side: str = "width"
    unit: str = "cm"

    def __post_init__(self) -> None:
        _check_number("count", self.photo.count, 1, 1)
        _check_number("view", self.photo.view, 0, 0)
        _check_word("side", self.side, ("width", "height"))
        _check_text(self.unit, 2)
        if not self.step:
            raise UsageError(f"A measured length is 3 to 9 times one of {_STEPS}, not {self.length!r}.")

    @property
    def step(self) -> int:
        """Between the tape's numbers. The object ends on one, so that there is a single reading."""
        return next((step for step in _STEPS if self.length in range(3 * step, 10 * step, step)), 0)


@dataclass(frozen=True)
class Chart(Picture):
    """Two to seven values, each with its label and its number."""

    style: str
    title: str
    labels: tuple[str, ...]
    values: tuple[int, ...]

    def __post_init__(self) -> None:
        _check_word("style", self.style, CHART_STYLES)
        _check_text(self.title, 34)
        _check_number("number of values", len(self.values), 2, 7)
        _check_number("number of labels", len(self.labels), len(self.values), len(self.values))
        for label, value in zip(self.labels, self.values, strict=True):
            _check_text(label, 12 if self.style == "pie" else 44 // len(self.labels))
            _check_number("value", value, 1, 9999)


@dataclass(frozen=True)
class Emblem(Picture):
    """An invented flag, shield or badge: a field of `color`, a band of `second` across it, and a symbol on a disc."""

    shape: str
    color: str
    second: str
    division: str
    symbol: str

    def __post_init__(self) -> None:
        _check_word("shape", self.shape, EMBLEM_SHAPES)
        _check_word("color", self.color, COLORS)
        _check_word("color", self.second, COLORS)
        _check_word("division", self.division, EMBLEM_DIVISIONS)
        _check_word("symbol", self.symbol, EMBLEM_SYMBOLS)


_FIGURES = {figure.__name__: figure for figure in (Traits, Writing, Tagged, Measured, Chart, Emblem)}


def read_picture(traits: str) -> Picture:
    """The picture whose row has these traits."""
    stored = json.loads(traits).items()
    fields: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value for name, value in stored}
    if "photo" in fields:
        fields["photo"] = Traits(**dict(fields["photo"]))
    picture: Picture = _FIGURES[str(fields.pop("figure", "Traits"))](**fields)
    return picture


def _check_word(name: str, word: str, known: Sequence[str]) -> None:
    if word not in known:
        raise unknown(f"picture {name}", str(word), known)


def _check_number(name: str, number: int, least: int, most: int) -> None:
    if type(number) is not int or not least <= number <= most:
        allowed = least if least == most else f"a whole number from {least} to {most}"
        raise UsageError(f"This picture's {name} must be {allowed}, not {number!r}.")


def _check_text(text: str, longest: int) -> None:
    if len(text) > longest:
        raise UsageError(f"{text!r} would be too small to read. There is room for {longest} characters.")
    for letter in text:
        if not letter.isprintable() or (letter > _LAST_LATIN_LETTER and letter not in "€’–"):
            raise UsageError(f"A picture's text is one line in Latin letters, so it cannot hold {letter!r}.")
