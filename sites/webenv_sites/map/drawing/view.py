"""Which part of the country is in sight, and how it turns into pixels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from webenv_sites.map.geometry import Box, Point, box_around

SCALES = (1400, 900, 560, 350, 200, 120, 70, 40, 22, 13, 8, 5, 3, 2, 1)
"""Metres a pixel, at each zoom."""
WIDTH, HEIGHT = 1200, 800
"""What is drawn. A smaller pane shows the middle of it, and a larger one enlarges it."""
LIMITS = Box(-200_000, -500_000, 800_000, 500_000)
_ROOM = 780, 590
_CLOSEST_FIT = SCALES.index(2)
_OVERHANG = 40


@dataclass(frozen=True)
class View:
    centre: Point
    zoom: int

    @classmethod
    def fitting(cls, points: Iterable[Point]) -> "View":
        """The closest view that has all the points in the pane of a usual window."""
        box = box_around(points)
        needed = max((box.east - box.west) / _ROOM[0], (box.north - box.south) / _ROOM[1])
        return cls(box.centre, max((z for z in range(_CLOSEST_FIT + 1) if SCALES[z] >= needed), default=0))

    @property
    def scale(self) -> int:
        return SCALES[self.zoom]

    @property
    def box(self) -> Box:
        across, up = (WIDTH // 2 + _OVERHANG) * self.scale, (HEIGHT // 2 + _OVERHANG) * self.scale
        return Box(self.centre.x - across, self.centre.y - up, self.centre.x + across, self.centre.y + up)

    def pixel(self, point: Point) -> Point:
        return Point(
            WIDTH // 2 + (point.x - self.centre.x) // self.scale, HEIGHT // 2 - (point.y - self.centre.y) // self.scale
        )

    def lines(self, segments: Iterable[tuple[Point, Point]]) -> str:
        """Path data. Segments that follow on from each other become one line."""
        (x, y), scale = self.centre, self.scale
        left, top = x - WIDTH // 2 * scale, y + HEIGHT // 2 * scale
        parts, last = [], None
        for a, b in segments:
            if a != last:
                parts.append(f"M{(a.x - left) // scale} {(top - a.y) // scale}")
            parts.append(f" {(b.x - left) // scale} {(top - b.y) // scale}")
            last = b
        return "".join(parts)

    def area(self, outline: Sequence[Point]) -> str:
        """Path data, less the corners that are too far out of sight to matter."""
        west, south, east, north = self.box
        sides = [(x < west) | (x > east) << 1 | (y < south) << 2 | (y > north) << 3 for x, y in outline]
        around = zip(outline, sides, sides[-1:] + sides, sides[1:] + sides[:1], strict=False)
        kept = [point for point, side, before, after in around if not side or not side == before == after]
        return self.lines(pairwise(kept)) + "Z" if len(kept) > 2 else ""
