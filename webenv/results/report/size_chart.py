"""Where the marks of a chart of success against N go, as shares of its width and height. size_chart.html draws them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from webenv.results.horizon import Curve

_MARGIN = math.log(1.4)
_SEGMENTS = 80
_LEAST_GAP = 0.07
"""Between two labels of the axis, on a phone."""


class SizeAxis(NamedTuple):
    """A logarithmic axis, with a margin at each end."""

    sizes: Sequence[int]

    @classmethod
    def of(cls, shifts: Mapping[str, Any]) -> "SizeAxis":
        """The axis for a summary's `horizon`."""
        return cls([row["size"] for row in shifts["by_size"]])

    @property
    def _left(self) -> float:
        return math.log(self.sizes[0]) - _MARGIN

    @property
    def _width(self) -> float:
        return math.log(self.sizes[-1]) + _MARGIN - self._left

    def place(self, size: float) -> float:
        """A size beyond the axis is put at its end."""
        return min(1, max(0, (math.log(size) - self._left) / self._width))

    def ticks(self) -> list[int]:
        kept = [self.sizes[0]]
        for size in self.sizes:
            if self.place(size) - self.place(kept[-1]) >= _LEAST_GAP:
                kept.append(size)
        return kept

    def line(self, curve: Mapping[str, float]) -> str:
        """The points of a polyline in a unit square, whose y points down."""
        rate = Curve(**curve).rate
        places = (number / _SEGMENTS for number in range(_SEGMENTS + 1))
        return " ".join(f"{x:.4f},{1 - rate(math.exp(self._left + x * self._width)):.4f}" for x in places)
