"""The roads and outlines of a world, held in memory, since routing and drawing read them all."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from webenv.world import Database
from webenv_sites.map.geometry import Box, Point, box_around, leftward, part_way, projection

Mode = Literal["car", "bicycle", "foot"]
MODES: tuple[Mode, ...] = ("car", "bicycle", "foot")
_SETBACK = 22
_MOST_KEPT = 4


class Edge(NamedTuple):
    id: int
    start: int
    finish: int
    metres: int
    kind: str
    name: str
    street_id: int | None
    flow: int
    car: int
    bicycle: int
    foot: int
    a: Point
    b: Point

    def pace(self, mode: Mode, forward: bool) -> int | None:
        """Milliseconds a metre, or None if that traffic may not go that way."""
        speed: int = getattr(self, mode)
        against = mode != "foot" and self.flow == (-1 if forward else 1)
        return None if against or not speed else 3600 // speed


class Spot(NamedTuple):
    """A point of the road network, some metres from the start of an edge."""

    edge: Edge
    offset: int

    def point(self, left: int = 0) -> Point:
        return part_way(self.edge.a, self.edge.b, self.offset, self.edge.metres, left)


class Shape(NamedTuple):
    kind: str
    title: str
    points: list[Point]
    box: Box


@dataclass(eq=False)
class Atlas:
    edges: list[Edge]
    shapes: list[Shape]
    last_numbers: dict[int, int]
    """Each street's highest house number."""

    @cached_property
    def street_edges(self) -> dict[int, list[Edge]]:
        found: dict[int, list[Edge]] = {}
        for edge in self.edges:
            if edge.street_id:
                found.setdefault(edge.street_id, []).append(edge)
        return found

    def spot(self, street_id: int, number: int) -> Spot:
        """Where a house meets its street."""
        edges = self.street_edges[street_id]
        offset = sum(edge.metres for edge in edges) * number // self.last_numbers[street_id]
        for edge in edges:
            if offset <= edge.metres:
                return Spot(edge, offset)
            offset -= edge.metres
        raise ValueError(f"Street {street_id} has no number {number}.")

    def house(self, street_id: int, number: int) -> Point:
        return self.spot(street_id, number).point(_SETBACK if number % 2 else -_SETBACK)

    def nearest_house(self, point: Point, within: int) -> tuple[int, int] | None:
        """The street and number that are nearest to a point, if a street passes within so many metres."""
        around = box_around([point], within)
        near = [(projection(point, e.a, e.b), e) for e in self.edges_in(around) if e.street_id]
        if not near:
            return None
        (along, gap), edge = min(near, key=lambda each: each[0][1])
        assert edge.street_id
        edges, last = self.street_edges[edge.street_id], self.last_numbers[edge.street_id]
        along += sum(other.metres for other in edges if other.id < edge.id)
        number = along * last // sum(other.metres for other in edges)
        number += number % 2 != (leftward(edge.a, edge.b, point) > 0)
        return (edge.street_id, min(max(number, 1), last)) if gap <= within else None

    def edges_in(self, box: Box) -> list[Edge]:
        return [edge for bounds, edges in self._clusters if bounds.touches(box) for edge in edges]

    @cached_property
    def _clusters(self) -> list[tuple[Box, list[Edge]]]:
        """Edges that were made one after another lie close together, so a few boxes rule out most of them."""
        runs = (self.edges[first : first + 7] for first in range(0, len(self.edges), 7))
        return [(box_around(point for edge in run for point in (edge.a, edge.b)), run) for run in runs]

    def outline(self, kind: str, title: str = "") -> Shape:
        return next(shape for shape in self.shapes if shape[:2] == (kind, title))


def read_atlas(db: Database) -> Atlas:
    query = db.connection.execute
    points = {node: Point(x, y) for node, x, y in query("SELECT id, x, y FROM nodes")}
    edges = [Edge._make((*row, points[row[1]], points[row[2]])) for row in query("SELECT * FROM edges ORDER BY id")]
    shapes = []
    for row in db.all("SELECT * FROM shapes ORDER BY id"):
        outline = [Point(x, y) for x, y in json.loads(row.points)]
        shapes.append(Shape(row.kind, row.title, outline, box_around(outline)))
    return Atlas(edges, shapes, dict(query("SELECT id, last_number FROM streets")))


_kept: dict[str, Atlas] = {}


def atlas_of(db: Database) -> Atlas:
    """Read once for each edition. Triggers refuse changes to its tables, so it cannot go stale."""
    digest = db.value("SELECT digest FROM edition")
    if (atlas := _kept.get(digest)) is None:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        atlas = _kept[digest] = read_atlas(db)
    return atlas
