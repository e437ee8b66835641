"""A city's plan: a bent grid of crossings, in which each district is a square of seven blocks by seven."""

from collections.abc import Iterator
from itertools import accumulate, product
from random import Random

from webenv_sites.kit.chance import between, pick
from webenv_sites.kit.places import CAPITAL, City
from webenv_sites.map.geometry import Point, box_around
from webenv_sites.map.seed.land import centre_of, country

SIDE = 7
RIVER_ROW = SIDE - 1
"""A river takes the place of this row of blocks, so it runs between districts."""
_COLUMNS = {12: 4, 4: 2, 3: 1, 2: 1}
_TILTS = ((1000, 0), (985, 174), (966, -259), (174, 985), (-174, 985), (259, -966), (0, -1000))
"""Cosines and sines, in thousandths."""
_CAPITAL_TILT, _CAPITAL_SHORE = (999, 35), -3350


class Grid:
    def __init__(self, city: City, rng: Random) -> None:
        self.city = city
        self.districts = city.districts
        self.has_river = city.name in country()["rivers"]
        self._columns = _COLUMNS[len(self.districts)]
        self.width, self.height = SIDE * self._columns, SIDE * len(self.districts) // self._columns
        self.at = self._crossings(rng)
        """Each crossing's position, by its column and row."""

    def origin(self, district: str) -> tuple[int, int]:
        row, column = divmod(self.districts.index(district), self._columns)
        return SIDE * column, SIDE * row

    def is_river(self, row: int) -> bool:
        return self.has_river and row == RIVER_ROW

    def blocks(self) -> Iterator[list[Point]]:
        for i, j in product(range(self.width), range(self.height)):
            if not self.is_river(j):
                yield [self.at[i, j], self.at[i + 1, j], self.at[i + 1, j + 1], self.at[i, j + 1]]

    def rim(self, step: int = 1) -> list[Point]:
        """Every `step`th crossing around the city."""
        across, up = range(0, self.width, step), range(0, self.height, step)
        return [
            *(self.at[i, 0] for i in across),
            *(self.at[self.width, j] for j in up),
            *(self.at[self.width - i, self.height] for i in across),
            *(self.at[0, self.height - j] for j in up),
        ]

    def _crossings(self, rng: Random) -> dict[tuple[int, int], Point]:
        xs = [0, *accumulate(between(rng, 165, 280) for _ in range(self.width))]
        ys = [0, *accumulate(380 if self.is_river(j) else between(rng, 165, 280) for j in range(self.height))]
        sway, rise = _bends(rng, self.height, 30), _bends(rng, self.width, 55)
        cosine, sine = _CAPITAL_TILT if self.city is CAPITAL else pick(rng, _TILTS)
        plan = {}
        for i, j in product(range(self.width + 1), range(self.height + 1)):
            x, y = xs[i] + sway[j] + between(rng, -9, 9), ys[j] + rise[i] + between(rng, -9, 9)
            plan[i, j] = Point((x * cosine - y * sine) // 1000, (x * sine + y * cosine) // 1000)
        box, centre = box_around(plan.values()), centre_of(self.city)
        east = _CAPITAL_SHORE - box.west if self.city is CAPITAL else centre.x - box.centre.x
        return {place: Point(x + east, y + centre.y - box.centre.y) for place, (x, y) in plan.items()}


def _bends(rng: Random, count: int, steepest: int) -> list[int]:
    """Offsets that wander smoothly, and tend back to zero."""
    offsets, slope = [0], between(rng, -steepest, steepest)
    for _ in range(count):
        slope = min(max(slope + between(rng, -24, 24) - offsets[-1] // 14, -steepest), steepest)
        offsets.append(offsets[-1] + slope)
    return offsets
