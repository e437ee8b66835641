"""The streets, bridges and paths of a city."""

from collections.abc import Mapping
from random import Random

from webenv_sites.kit.chance import pick, shuffled
from webenv_sites.kit.landmarks import HIGHEST_HOUSE_NUMBER, Landmark
from webenv_sites.kit.places import CAPITAL, Street
from webenv_sites.map.geometry import Point, box_around, distance, part_way
from webenv_sites.map.seed.grids import RIVER_ROW, SIDE, Grid
from webenv_sites.map.seed.land import country
from webenv_sites.map.seed.survey import Survey

_FLOWS = (0, 1, -1, 0, 1, -1, 0)
"""Which way each of a district's parallel streets runs, if it is one-way. Each of those ends at two-way streets."""
_GROUNDS = {"park": "park", "zoo": "park", "university": "campus", "hospital": "clinic", "stadium": "pitch"}
_ALLEY_SHARE = 0.07


def lay_streets(survey: Survey, grid: Grid, rng: Random) -> None:
    for district in grid.districts:
        streets = [street for street in grid.city.streets if street.district == district]
        left, bottom = grid.origin(district)
        one_way_share = 0.75 if grid.city is CAPITAL else 0.4
        blocks_north = SIDE - grid.is_river(bottom + RIVER_ROW)
        for place in range(SIDE):
            across = [grid.at[left + i, bottom + place] for i in range(SIDE + 1)]
            up = [grid.at[left + place, bottom + j] for j in range(blocks_north + 1)]
            for street, line in ((streets[place], across), (streets[SIDE + place], up)):
                flow = _FLOWS[place] if rng.random() < one_way_share else 0
                _lay_street(survey, grid, street, line, "street" if place else "avenue", flow)
    survey.road([grid.at[i, grid.height] for i in range(grid.width + 1)], "avenue", "Ring Road")
    survey.road([grid.at[grid.width, j] for j in range(RIVER_ROW + 1)], "avenue", "Ring Road")
    beyond = range(RIVER_ROW + grid.has_river, grid.height + 1)
    survey.road([grid.at[grid.width, j] for j in beyond], "avenue", "Ring Road")
    survey.shape("town", grid.rim(), grid.city.name)
    if grid.has_river:
        _build_bridges(survey, grid, rng)


def _lay_street(survey: Survey, grid: Grid, street: Street, line: list[Point], kind: str, flow: int) -> None:
    survey.road(line, kind, street.name, survey.street(grid.city, street, HIGHEST_HOUSE_NUMBER), flow)


def _build_bridges(survey: Survey, grid: Grid, rng: Random) -> None:
    """Cars cross where districts meet. In between there may be a bridge that they cannot use."""
    names = shuffled(rng, country()["bridges"])
    for i in range(grid.width + 1):
        banks = [grid.at[i, RIVER_ROW], grid.at[i, RIVER_ROW + 1]]
        if i % SIDE == 0:
            survey.road(banks, "avenue", f"{names.pop()} Bridge")
        elif i % SIDE == 3 and (kind := pick(rng, ("footpath", "footpath", "cycleway", ""))):
            survey.road(banks, kind, f"{names.pop()} {'Footbridge' if kind == 'footpath' else 'Cycle Bridge'}")


def lay_grounds(survey: Survey, grid: Grid, positions: Mapping[Landmark, Point], rng: Random) -> list[list[Point]]:
    """Give large landmarks a block each, and cut paths across some blocks. Returns the blocks that were given."""
    blocks = {box_around(block).centre: block for block in grid.blocks()}
    given = []
    for landmark, position in positions.items():
        if ground := _GROUNDS.get(landmark.kind):
            middle = min(blocks, key=lambda centre: distance(centre, position))
            block = blocks.pop(middle)
            given.append(block)
            survey.shape(ground, block, landmark.name)
            if ground in ("park", "campus"):
                for a, b in ((block[0], block[2]), (block[1], block[3])):
                    survey.road([a, middle, b], "footpath", f"{landmark.name} Walk")
    for block in blocks.values():
        if rng.random() < _ALLEY_SHARE:
            a, b = pick(rng, (block[::2], block[1::2]))
            kind = pick(rng, ("footpath", "cycleway"))
            survey.road([a, part_way(a, b, 1, 2, pick(rng, (-18, 18))), b], kind, f"the {kind}")
    return given
