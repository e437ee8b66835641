"""What `webenv solve` and a reasoning method share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from webenv.agent import Turn


@dataclass(frozen=True)
class Answer:
    text: str
    """The answer alone. It is empty if the method found none."""
    turns: Sequence[Turn] = ()
    """The exchanges with the model that led to it."""
    error: str = ""
    """Why there is no answer, if that is the model's fault. It counts as a wrong one."""


class Method(Protocol):
    """Answers questions in text, without a browser. One instance answers all of a file's questions."""

    def solve(self, question: str, /) -> Answer:
        """Raises `ModelError` if the model gave no reply."""
