"""The areas and roads of a view, as SVG path data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from webenv_sites.map.atlas import Atlas, Edge
from webenv_sites.map.drawing.view import View
from webenv_sites.map.geometry import Point, box_around, part_way


class Road(NamedTuple):
    kind: str
    path: str
    width: float


class _Style(NamedTuple):
    metres: int
    least_pixels: float
    furthest_scale: int


_ROADS = {
    "footpath": _Style(2, 1.3, 8),
    "cycleway": _Style(2, 1.3, 8),
    "street": _Style(15, 1.4, 22),
    "approach": _Style(16, 1.8, 200),
    "avenue": _Style(24, 2.4, 70),
    "highway": _Style(26, 1.8, 1400),
    "motorway": _Style(36, 2.8, 1400),
}
"""From the bottom up."""
_FURTHEST_AREAS = {"town": 350, "water": 200, "airfield": 120, "runway": 40, "wood": 1400, "reserve": 1400}
_FURTHEST_AREAS |= dict.fromkeys(("park", "campus", "clinic", "pitch"), 22)


def areas(atlas: Atlas, view: View) -> dict[str, str]:
    """Path data by kind of shape."""
    found: defaultdict[str, str] = defaultdict(str)
    box = view.box
    for shape in atlas.shapes:
        if view.scale <= _FURTHEST_AREAS.get(shape.kind, 0) and shape.box.touches(box):
            found[shape.kind] += view.area(shape.points)
    found["coast"] = view.area(atlas.outline("coast").points)
    return found


def borders(atlas: Atlas, view: View) -> str:
    """Each stretch once, or its dashes would fill each other's gaps."""
    box = view.box
    regions = [shape.points for shape in atlas.shapes if shape.kind == "region" and shape.box.touches(box)]
    shore, stretches = set(atlas.outline("coast").points), {}
    for a, b in (pair for outline in regions for pair in pairwise([*outline, outline[0]])):
        if not (a in shore and b in shore) and (b, a) not in stretches and box_around((a, b)).touches(box):
            stretches[a, b] = True
    return view.lines(stretches)


def visible_edges(atlas: Atlas, view: View) -> list[Edge]:
    kinds = {kind for kind, style in _ROADS.items() if view.scale <= style.furthest_scale}
    return [edge for edge in atlas.edges_in(view.box) if edge.kind in kinds]


def roads(edges: Sequence[Edge], view: View) -> Iterator[Road]:
    for kind, style in _ROADS.items():
        if path := view.lines((edge.a, edge.b) for edge in edges if edge.kind == kind):
            yield Road(kind, path, round(max(style.metres / view.scale, style.least_pixels), 1))


def arrows(edges: Sequence[Edge], view: View) -> str:
    """A chevron on each block of a one-way street."""
    strokes: list[tuple[Point, Point]] = []
    for edge in edges:
        if edge.flow:
            a, b = (edge.a, edge.b)[:: edge.flow]
            tip, back, wing = edge.metres // 5, edge.metres // 5 - 5 * view.scale, 2 * view.scale + 1
            corners = ((back, wing), (tip, 0), (back, -wing))
            strokes += pairwise(part_way(a, b, along, edge.metres, left) for along, left in corners)
    return view.lines(strokes)
