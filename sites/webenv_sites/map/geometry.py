"""Plane geometry in whole metres, so that every machine computes the same."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import isqrt
from typing import NamedTuple

_CAPITAL_LATITUDE, _CAPITAL_LONGITUDE = Decimal("36.4"), Decimal("164.8")
_METRES_A_DEGREE_NORTH, _METRES_A_DEGREE_EAST = 111_000, 89_500
_COORDINATES = re.compile(r"\(?(-?\d{1,3}\.\d{1,15})°? ?N?(?:, ?| )(-?\d{1,3}\.\d{1,15})°? ?E?\)?", re.ASCII | re.I)


class Point(NamedTuple):
    x: int
    y: int


class Box(NamedTuple):
    west: int
    south: int
    east: int
    north: int

    @property
    def centre(self) -> Point:
        return Point((self.west + self.east) // 2, (self.south + self.north) // 2)

    def touches(self, other: "Box") -> bool:
        return self[0] <= other[2] and other[0] <= self[2] and self[1] <= other[3] and other[1] <= self[3]


def box_around(points: Iterable[Point], margin: int = 0) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


def distance(a: Point, b: Point) -> int:
    return isqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2)


def part_way(a: Point, b: Point, part: int, whole: int, left: int = 0) -> Point:
    """The point `part` in `whole` of the way from a to b, and `left` metres to the left of that line."""
    dx, dy = b.x - a.x, b.y - a.y
    length = distance(a, b) if left else 1
    return Point(a.x + dx * part // whole - dy * left // length, a.y + dy * part // whole + dx * left // length)


def projection(point: Point, a: Point, b: Point) -> tuple[int, int]:
    """How far along the segment from a to b the point is nearest to it, and how far from it the point is there."""
    length = distance(a, b)
    along = min(max(((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) // length, 0), length)
    return along, distance(point, part_way(a, b, along, length))


def leftward(a: Point, b: Point, point: Point) -> int:
    """Positive if the point is to the left of the line from a to b, and negative to the right."""
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x)


def contains(outline: Sequence[Point], point: Point) -> bool:
    sides = zip(outline, [*outline[1:], outline[0]], strict=True)
    level = ((a, b) for a, b in sides if (a.y > point.y) != (b.y > point.y))
    return sum((leftward(a, b, point) > 0) == (b.y > a.y) for a, b in level) % 2 == 1


def degrees(point: Point) -> tuple[str, str]:
    """Latitude and longitude, to about a metre."""
    latitude = _CAPITAL_LATITUDE + Decimal(point.y) / _METRES_A_DEGREE_NORTH
    longitude = _CAPITAL_LONGITUDE + Decimal(point.x) / _METRES_A_DEGREE_EAST
    return f"{latitude:.5f}", f"{longitude:.5f}"


def read_degrees(text: str) -> Point | None:
    """The point that a text such as `36.40120, 164.79310` names."""
    if not (found := _COORDINATES.fullmatch(text.strip())):
        return None
    east = (Decimal(found[2]) - _CAPITAL_LONGITUDE) * _METRES_A_DEGREE_EAST
    north = (Decimal(found[1]) - _CAPITAL_LATITUDE) * _METRES_A_DEGREE_NORTH
    return Point(round(east), round(north))
