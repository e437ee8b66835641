"""The names on a view. The more important are placed first, and one that would overlap another is left out."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, product
from math import atan2, degrees
from typing import NamedTuple

from webenv.world import Database
from webenv_sites.kit.prose import slugify
from webenv_sites.map.atlas import Atlas, Edge
from webenv_sites.map.drawing.view import HEIGHT, WIDTH, View
from webenv_sites.map.geometry import Point, contains, part_way
from webenv_sites.map.kinds import Prominence, kinds

_CELL, _LETTER = 16, 6
_SHOWN_AT = {
    Prominence.CITY: range(22, 1401),
    Prominence.DISTRICT: range(5, 14),
    Prominence.OUT_OF_TOWN: range(1, 201),
    Prominence.LANDMARK: range(1, 9),
    Prominence.BUSINESS: range(1, 4),
}
"""The scales at which places are named."""
_MOST_OF_A_RANK = 70
_ASIDE = sorted(product(range(-3, 4), (0, 2, -2)), key=lambda steps: abs(steps[0]) + abs(steps[1]))


class Label(NamedTuple):
    text: str
    style: str
    at: Point
    path: str = ""
    """The page that a click on it opens."""
    dot: bool = False
    angle: int = 0


class Labels:
    def __init__(self, db: Database, atlas: Atlas, view: View, pins: Sequence[Point]) -> None:
        pins = () if view.scale in _SHOWN_AT[Prominence.CITY] else pins  # A city's name matters more.
        self._db, self._atlas, self._view = db, atlas, view
        self._taken = {(pin.x // _CELL + i, pin.y // _CELL - j) for pin in pins for i in (-1, 0, 1) for j in (1, 2)}

    def place(self, edges: Sequence[Edge]) -> list[Label]:
        notable = (label for rank in sorted(Prominence, reverse=True)[:-1] for label in self._places(rank))
        placed = [*filter(self._claim, notable), *self._regions()]
        return [*placed, *filter(self._claim, (*self._roads(edges), *self._places(Prominence.BUSINESS)))]

    def _claim(self, label: Label) -> bool:
        x, y = label.at
        half = len(label.text) * (_LETTER + 3 * (label.style in ("region", "district", "area city"))) // 2
        if abs(label.angle) > 45:
            cells = {(x // _CELL, j) for j in range((y - half) // _CELL, (y + half) // _CELL + 1)}
        else:
            rows = range((y - 5) // _CELL, (y + (18 if label.dot else 5)) // _CELL + 1)
            cells = {(i, j) for i in range((x - half) // _CELL, (x + half) // _CELL + 1) for j in rows}
        fits = 0 <= x < WIDTH and 0 <= y < HEIGHT and self._taken.isdisjoint(cells)
        if fits:
            self._taken |= cells
        return fits

    def _places(self, prominence: Prominence) -> Iterator[Label]:
        view = self._view
        if view.scale not in _SHOWN_AT[prominence]:
            return
        within = "prominence = ?1 AND x BETWEEN ?2 AND ?4 AND y BETWEEN ?3 AND ?5"
        order = "population DESC, abs(x - ?6) + abs(y - ?7), id"
        sql = f"SELECT id, name, kind, x, y FROM places WHERE {within} ORDER BY {order} LIMIT {_MOST_OF_A_RANK}"
        for place in self._db.all(sql, prominence, *view.box, *view.centre):
            theme = kinds()[place.kind].theme
            style = {"district": "district", "city": "area city"}.get(place.kind, theme)
            at = view.pixel(Point(place.x, place.y))
            yield Label(place.name, style, at, f"/place/{place.id}", dot=style != "district")

    def _regions(self) -> Iterator[Label]:
        """These are placed as they come, since each may move aside to find room."""
        for shape in self._atlas.shapes if self._view.scale >= 350 else ():
            if shape.kind == "region" and shape.box.touches(self._view.box):
                (x, y), step = shape.box.centre, 16 * self._view.scale
                spots = (Point(x + east * step, y + north * step) for north, east in _ASIDE)
                inside = (self._view.pixel(spot) for spot in spots if contains(shape.points, spot))
                tries = (Label(shape.title, "region", at, f"/region/{slugify(shape.title)}") for at in inside)
                yield from islice(filter(self._claim, tries), 1)

    def _roads(self, edges: Sequence[Edge]) -> Iterator[Label]:
        view = self._view
        named = {"highway", "motorway"} if view.scale <= 560 else set()
        named |= {"avenue"} if view.scale <= 5 else set()
        named |= {"street", "approach"} if view.scale <= 3 else set()
        for (name, kind), run in groupby(edges, lambda edge: (edge.name, edge.kind)):
            if kind not in named:
                continue
            middles = ((edge, view.pixel(part_way(edge.a, edge.b, 1, 2))) for edge in run)
            if seen := [(edge, at) for edge, at in middles if 0 <= at.x < WIDTH and 0 <= at.y < HEIGHT]:
                edge, at = seen[len(seen) // 2]
                if kind in ("highway", "motorway"):
                    yield Label(name.split()[-1], f"shield {kind}", at)
                else:
                    angle = round(degrees(atan2(edge.a.y - edge.b.y, edge.b.x - edge.a.x)))
                    yield Label(name, "road", at, angle=(angle + 90) % 180 - 90)
