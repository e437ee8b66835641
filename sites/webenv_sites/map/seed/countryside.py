"""What lies between the cities: highways, motorways, rivers, airports and national parks."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count, pairwise
from random import Random

from webenv.seeding import stream
from webenv_sites.kit.chance import between, pick
from webenv_sites.kit.landmarks import Landmark
from webenv_sites.kit.places import CAPITAL, Street
from webenv_sites.map.geometry import Point, contains, distance, part_way, projection
from webenv_sites.map.seed.grids import RIVER_ROW, SIDE, Grid
from webenv_sites.map.seed.land import blob, centre_of, country, region_outline, winding
from webenv_sites.map.seed.survey import Survey

Line = list[Point]
_FROM_TOWN = {"airport": (7000, 24_000), "national park": (18_000, 65_000)}
_FROM_HIGHWAY = {"airport": 2600, "national park": 7000}
_ELBOW_ROOM = {"airport": 6500, "national park": 13_000}
_RIVER_HALF_WIDTH, _LAKE_RADIUS = 105, 1300


def lay_highways(survey: Survey, grids: Mapping[str, Grid]) -> tuple[list[Line], list[Line]]:
    """The highways, which all may use, and the motorways. They leave a city where two of its avenues meet."""
    highways, motorways = [], []
    for number, (here, there, *motorway) in enumerate(country()["links"]):
        starts, ends = _gates(grids[here], grids[there]), _gates(grids[there], grids[here])
        highways.append([*winding(stream("highway", number), starts[0], ends[0], 7000, 6, 7000), ends[0]])
        survey.road(highways[-1], "highway", f"Route {11 + 3 * number}")
        if motorway:
            motorways.append([*winding(stream("motorway", number), starts[1], ends[1], 12_000, 14, 9000), ends[1]])
            survey.road(motorways[-1], "motorway", motorway[0])
    return highways, motorways


def _gates(grid: Grid, towards: Grid) -> Line:
    return sorted(grid.rim(SIDE), key=lambda gate: distance(gate, centre_of(towards.city)))


def place_out_of_town(
    survey: Survey, grids: Mapping[str, Grid], highways: Sequence[Line], landmarks: Iterable[Landmark], rng: Random
) -> None:
    """Each gets a road of its own off a highway, in its city's region."""
    junctions = [point for line in highways for point in line[1:-1]]
    taken = [centre_of(grid.city) for grid in grids.values()]
    for landmark in landmarks:
        city, road = grids[landmark.city].city, landmark.address.street.partition(" ")[2]
        junction, site = _site(landmark, centre_of(city), junctions, taken, rng)
        taken.append(site)
        street_id = survey.street(city, Street(road, landmark.district, landmark.address.postcode), last_number=1)
        survey.road([*winding(rng, junction, site, 1200, 7, 600), site], "approach", road, street_id)
        if landmark.kind == "airport":
            _draw_airfield(survey, junction, site, landmark.name)
        else:
            survey.shape("reserve", blob(rng, site, 9000), landmark.name)


def _site(landmark: Landmark, town: Point, junctions: Line, taken: Line, rng: Random) -> tuple[Point, Point]:
    (nearest, furthest), reach = _FROM_TOWN[landmark.kind], _FROM_HIGHWAY[landmark.kind]
    gaps = [(distance(town, junction), junction) for junction in junctions]
    attempts = count()
    while True:
        further = 100 * next(attempts)
        junction = pick(rng, [junction for gap, junction in gaps if nearest <= gap <= furthest + further])
        site = Point(junction.x + between(rng, -reach, reach), junction.y + between(rng, -reach, reach))
        has_room = all(distance(site, other) > _ELBOW_ROOM[landmark.kind] for other in taken)
        outline = region_outline(landmark.region)
        margin = [Point(site.x + east, site.y + north) for east in (-2500, 2500) for north in (-2500, 2500)]
        if has_room and distance(site, junction) > reach // 2 and all(contains(outline, point) for point in margin):
            return junction, site


def _draw_airfield(survey: Survey, junction: Point, terminal: Point, name: str) -> None:
    length = distance(junction, terminal)
    for kind, near, far, half in (("airfield", -80, 900, 1500), ("runway", 330, 400, 1350), ("runway", 660, 720, 950)):
        corners = ((near, -half), (near, half), (far, half), (far, -half))
        survey.shape(kind, [part_way(junction, terminal, length + on, length, left) for on, left in corners], name)


def pour_river(survey: Survey, grid: Grid, roads: Sequence[Line], rng: Random) -> None:
    """It rises in the country and runs through the city, to the sea or to a lake that no road crosses."""
    middle = [part_way(grid.at[i, RIVER_ROW], grid.at[i, RIVER_ROW + 1], 1, 2) for i in range(grid.width + 1)]
    length = distance(middle[0], middle[-1])
    source = part_way(middle[0], middle[-1], length + 16_000, length)
    mouths = (part_way(middle[0], middle[-1], -beyond, length) for beyond in count(2600, 900))
    mouth = next(each for each in mouths if grid.city is CAPITAL or _is_clear(each, roads))
    lower, upper = winding(rng, mouth, middle[0], 400, 9, 200), winding(rng, middle[-1], source, 400, 6, 900)
    course = [*lower, *middle, *upper[1:], source]
    banks: tuple[Line, Line] = ([], [])
    for at, (before, here, after) in enumerate(zip(course, course[1:], course[2:], strict=False)):
        half = _RIVER_HALF_WIDTH * min(len(course) - at, len(upper)) // len(upper)
        ahead = Point(here.x + after.x - before.x, here.y + after.y - before.y)
        for bank, left in zip(banks, (half, -half), strict=True):
            bank.append(part_way(here, ahead, 0, 1, left))
    survey.shape("water", [*banks[0], source, *reversed(banks[1])])
    if grid.city is not CAPITAL:
        survey.shape("water", blob(rng, mouth, _LAKE_RADIUS))


def _is_clear(lake: Point, roads: Sequence[Line]) -> bool:
    return all(projection(lake, a, b)[1] > _LAKE_RADIUS for line in roads for a, b in pairwise(line))
