"""What every kind of answer has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Literal

from webenv_evaluators.answers.plain import plain, unnumbered

Reading = Literal["right", "wrong", "unclear"]
"""An answer is unclear if it could not be read with certainty. That fails too."""


class Kind(ABC):
    """A right value, and how to recognise it. A value of None means that the task cannot be done."""

    has_links = False

    def __init__(self, value: Any) -> None:
        self.value = value

    @abstractmethod
    def form(self) -> str:
        """Completes "Answer with just ...". It never depends on the value."""

    @abstractmethod
    def written(self) -> str:
        """The value as an answer that passes."""

    @abstractmethod
    def read(self, text: str) -> Reading:
        """Compare with a whole answer in plain text."""

    def read_item(self, text: str) -> Reading:
        """Compare with one item of a list."""
        return self.read(text)

    def times_named(self, text: str) -> int:
        """How often the value occurs, which is how a rival is found."""
        return int(self.read(text) == "right")

    def spellings(self) -> str:
        """All that a right answer may name."""
        return self.written()

    def like(self, value: Any) -> "Kind":
        """A rival of the same kind."""
        return type(self)(value)

    def prepared(self, answer: str) -> str:
        return unnumbered(plain(answer, link_targets=self.has_links))


def best(readings: Iterable[Reading]) -> Reading:
    found = set(readings)
    return "right" if "right" in found else "unclear" if "unclear" in found else "wrong"


def worst(readings: Iterable[Reading]) -> Reading:
    found = set(readings)
    return "wrong" if "wrong" in found else "unclear" if "unclear" in found else "right"
