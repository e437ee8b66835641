"""A route in words, one step for each road."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from webenv_sites.map.geometry import Point
from webenv_sites.map.routes import Leg


class Step(NamedTuple):
    action: str
    """Such as `Turn left onto`."""
    road: str
    metres: int

    @property
    def instruction(self) -> str:
        return f"{self.action} {self.road}"


def steps(legs: Sequence[Leg]) -> list[Step]:
    found = []
    previous = None
    for road, group in groupby(legs, key=lambda leg: leg.edge.name):
        run = list(group)
        heading = _heading(run[0])
        action = f"{_turn(previous, heading)} onto" if previous else f"Head {_compass(heading)} on"
        found.append(Step(action, road, sum(leg.metres for leg in run)))
        previous = _heading(run[-1])
    return found


def _heading(leg: Leg) -> Point:
    a, b = (leg.edge.a, leg.edge.b) if leg.leaves > leg.enters else (leg.edge.b, leg.edge.a)
    return Point(b.x - a.x, b.y - a.y)


def _compass(heading: Point) -> str:
    # 5 in 12 is the slope of a sixteenth of a circle.
    northing = ("north" if heading.y > 0 else "south") if 12 * abs(heading.y) > 5 * abs(heading.x) else ""
    easting = ("east" if heading.x > 0 else "west") if 12 * abs(heading.x) > 5 * abs(heading.y) else ""
    return northing + easting


def _turn(before: Point, after: Point) -> str:
    ahead, across = before.x * after.x + before.y * after.y, before.x * after.y - before.y * after.x
    side = "left" if across > 0 else "right"
    if 2 * abs(across) < ahead:
        return "Continue"
    if abs(across) < 2 * ahead:
        return f"Bear {side}"
    return f"Turn sharp {side}" if abs(across) < -ahead else f"Turn {side}"
