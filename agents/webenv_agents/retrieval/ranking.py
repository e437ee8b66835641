"""What every retriever is."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Retriever(Protocol):
    """Made from a sequence of texts."""

    def scores(self, query: str) -> Floats:
        """One for each text. Higher is better, and zero or less means that the text has nothing to do with it."""


def best(scores: Floats, count: int) -> list[int]:
    """The places of the highest scores above zero, best first. Of equals, the earlier comes first."""
    return [int(place) for place in np.argsort(-scores, kind="stable")[:count] if scores[place] > 0]
