"""All that `picture.html` needs to draw a view."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from webenv.world import Database
from webenv_sites.map.atlas import atlas_of
from webenv_sites.map.drawing import ground
from webenv_sites.map.drawing.labels import Label, Labels
from webenv_sites.map.drawing.view import View
from webenv_sites.map.figures import distance_text
from webenv_sites.map.geometry import Point
from webenv_sites.map.locations import Location

_RULER_METRES = [first * 10**zeros for zeros in range(1, 6) for first in (1, 2, 5)]
_RULER_PIXELS = 110


@dataclass(frozen=True)
class Overlay:
    """What a page puts on the map."""

    pins: Sequence[tuple[str, Location]] = ()
    """Each with the letter or number on it."""
    lines: Sequence[tuple[Point, Point]] = ()
    outline: Sequence[Point] = ()
    focus: Sequence[Point] = ()
    """What must be in sight at first, if not all of the above."""

    @property
    def extent(self) -> list[Point]:
        ends = (point for line in self.lines for point in line)
        return list(self.focus) or [*(location.point for _, location in self.pins), *ends, *self.outline]


class Pin(NamedTuple):
    mark: str
    at: Point
    path: str


@dataclass(frozen=True)
class Picture:
    view: View
    areas: dict[str, str]
    borders: str
    roads: list[ground.Road]
    arrows: str
    labels: list[Label]
    pins: list[Pin]
    lines: str
    outline: str

    @property
    def ruler(self) -> tuple[int, str]:
        """The scale bar's length in pixels, and its text."""
        metres = max(each for each in _RULER_METRES if each <= _RULER_PIXELS * self.view.scale)
        return metres // self.view.scale, distance_text(metres).replace(".0", "")


def draw(db: Database, view: View, overlay: Overlay) -> Picture:
    atlas = atlas_of(db)
    edges = ground.visible_edges(atlas, view)
    pins = [Pin(mark, view.pixel(location.point), location.path) for mark, location in overlay.pins]
    return Picture(
        view=view,
        areas=ground.areas(atlas, view),
        borders=ground.borders(atlas, view),
        roads=list(ground.roads(edges, view)),
        arrows=ground.arrows(edges, view) if view.scale <= 3 else "",
        labels=Labels(db, atlas, view, [pin.at for pin in pins]).place(edges),
        pins=pins,
        lines=view.lines(overlay.lines),
        outline=view.area(overlay.outline),
    )
