"""The coast, the regions and the woods."""

from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

from webenv.seeding import stream
from webenv_sites.kit.chance import between
from webenv_sites.kit.places import City
from webenv_sites.kit.prose import vocabulary
from webenv_sites.map.geometry import Point, distance, part_way

_WOODS = 260
_QUARTER_CIRCLE = ((100, 0), (92, 38), (71, 71), (38, 92))
_CIRCLE = [
    Point(x * c - y * s, x * s + y * c) for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1)) for x, y in _QUARTER_CIRCLE
]


@cache
def country() -> dict[str, Any]:
    return vocabulary(Path(__file__).parent / "data" / "country.toml")


def centre_of(city: City) -> Point:
    return Point(city.position[0] * 1000, city.position[1] * 1000)


def winding(rng: Random, a: Point, b: Point, longest: int, sway: int, widest: int) -> list[Point]:
    """A line from a up to, but without, b. Each stretch swings aside by up to one `sway`th of its length."""
    length = distance(a, b)
    if length <= longest:
        return [a]
    swing = min(length // sway, widest)
    middle = part_way(a, b, 1, 2, between(rng, -swing, swing))
    return winding(rng, a, middle, longest, sway, widest) + winding(rng, middle, b, longest, sway, widest)


def blob(rng: Random, centre: Point, radius: int) -> list[Point]:
    reaches = [between(rng, radius // 3, radius) for _ in _CIRCLE]
    smooth = [(reaches[at - 1] + reaches[at]) // 2 for at in range(len(reaches))]
    return [Point(centre.x + x * r // 100, centre.y + y * r // 100) for (x, y), r in zip(_CIRCLE, smooth, strict=True)]


def _boundary(start: str, end: str) -> list[Point]:
    """From one corner up to the next. It is the same line from either side."""
    first, second = sorted((start, end))
    a, b = (Point(*(100 * part for part in country()["corners"][name])) for name in (first, second))
    line = [*winding(stream("boundary", first, second), a, b, 9000, 6, 12_000), b]
    return (line if first == start else line[::-1])[:-1]


def _outline(corners: list[str]) -> list[Point]:
    return [point for start, end in pairwise([*corners, corners[0]]) for point in _boundary(start, end)]


def coast() -> list[Point]:
    return _outline(country()["coast"])


@cache
def region_outline(region: str) -> list[Point]:
    first, second, *inland = country()["regions"][region]
    shore = country()["coast"] * 2
    if first not in shore:
        return _outline([first, second, *inland])
    start = shore.index(first)
    return _outline([*shore[start : shore.index(second, start) + 1], *inland])


def woods() -> list[list[Point]]:
    """Some lie in the sea, which is drawn over them."""
    rng = stream("woods")
    centres = (Point(between(rng, -40_000, 680_000), between(rng, -380_000, 400_000)) for _ in range(_WOODS))
    return [blob(rng, centre, between(rng, 4000, 24_000)) for centre in centres]
