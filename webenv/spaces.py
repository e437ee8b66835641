"""A Gymnasium space for any string. Gymnasium's `Text` has a fixed alphabet, and garbles what lies outside it."""

from collections.abc import Sequence
from typing import Any

from gymnasium import Space


class AnyText(Space[str]):
    """Holds every string, and samples from a few examples."""

    def __init__(self, examples: Sequence[str] = ("",)) -> None:
        super().__init__()
        self.examples = tuple(examples)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return self.examples[self.np_random.integers(len(self.examples))]

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"
