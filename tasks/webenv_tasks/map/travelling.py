"""How long and how far one trip is."""

from functools import partial
from random import Random

from webenv.premises import Absent, Clause, Incidental, Require
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Bool, Distance, Record
from webenv_sites.map.atlas import MODES, Mode, atlas_of
from webenv_sites.map.figures import rounded_metres
from webenv_sites.map.routes import Routes
from webenv_sites.map.turns import steps
from webenv_tasks.kit import draw, draw_several, is_impossible
from webenv_tasks.map.checks import length_of, time_of
from webenv_tasks.map.naming import (
    BY,
    RIVAL_MODE,
    branch_clauses,
    by_name,
    draw_city,
    draw_ends,
    draw_place,
    draw_start,
    unknown_landmark,
)
from webenv_tasks.map.records import places, trip
from webenv_tasks.map.steps import get_route, get_route_from_page, open_place, route_in_vain

IN_TOWN = (
    "In {city}, how long does it take to get from {start} to {end} {by}?",
    "I am at {start} in {city} and want to go to {end} {by}. What travel time does the map give?",
    "What is the travel time {by} from {start} to {end}? Both are in {city}.",
)


@template(family="map-travel-time", kind="answer", version=2)
def travel_time(world: World, rng: Random) -> Task:
    """Give the time of a trip within a city, unless the destination is not on the map."""
    city, mode = draw_city(rng), draw(rng, MODES)
    start, end = draw_ends(world, rng, city)
    missing = unknown_landmark(world, rng) if is_impossible(rng) else ""
    journey, rival = (trip(world, start.location, end.location, each) for each in (mode, RIVAL_MODE[mode]))

    def solve(page: Page, mode: Mode = mode) -> Steps:
        route = yield from get_route(page, start.typed, end.typed, mode)
        yield page.answer(route.time, evidence=[route.time])

    def from_its_page(page: Page) -> Steps:
        yield from open_place(page, end.location, end.typed)
        route = yield from get_route_from_page(page, start.typed, mode)
        yield page.answer(route.time, evidence=[route.time])

    look_in_vain = partial(route_in_vain, start=start.typed, end=missing, mode=mode)

    return Task(
        goal=draw_goal(rng, IN_TOWN, city=city.name, start=start, end=missing or end, by=BY[mode]),
        checks=[Answer(time_of(None if missing else journey))],
        premises=[
            Absent("map.places", name=missing) if missing else end,
            start,
            Require("it is a trip", journey.metres > 1200),
            Clause(BY[mode], journey.shown_minutes, without=rival.shown_minutes),
            *branch_clauses(lambda a, b: trip(world, a, b, mode).shown_minutes, start, end),
        ],
        solution=look_in_vain if missing else solve,
        other_solutions=[] if missing else [from_its_page],
        decoy=partial(solve, mode=RIVAL_MODE[mode]),
    )


BETWEEN_CITIES = (
    "How long does it take to get from the city of {start} to the city of {end} {by}?",
    "I am planning a trip {by} between two cities, from {start} to {end}. What travel time does the map give?",
    "What is the travel time {by} from {start} to {end}? I mean the cities themselves, as the map places them.",
)


@template(family="map-travel-time", kind="answer")
def time_between_cities(world: World, rng: Random) -> Task:
    """Give the time of a drive or a ride from one city to another."""
    start, end = map(by_name, draw_several(rng, places(world, "kind = 'city'"), 2))
    mode: Mode = "car" if rng.random() < 0.7 else "bicycle"

    def solve(page: Page, mode: Mode = mode) -> Steps:
        route = yield from get_route(page, start.typed, end.typed, mode)
        yield page.answer(route.time, evidence=[route.time])

    def from_the_home_page(page: Page) -> Steps:
        yield page.click("link", end.typed)
        route = yield from get_route_from_page(page, start.typed, mode)
        yield page.answer(route.time, evidence=[route.time])

    return Task(
        goal=draw_goal(rng, BETWEEN_CITIES, start=start, end=end, by=BY[mode]),
        checks=[Answer(time_of(trip(world, start.location, end.location, mode)))],
        premises=[start, end],
        solution=solve,
        other_solutions=[from_the_home_page],
        decoy=partial(solve, mode=RIVAL_MODE[mode]),
    )


IN_TIME = (
    "Can {end} be reached by car from {start} in {city} in {limit} minutes or less? Give the driving time too.",
    "I will leave {start} in {city} by car and have {limit} minutes to get to {end}. Is it reachable in that time,"
    " and how long is the drive?",
    "Check whether the drive from {start} in {city} to {end} takes at most {limit} minutes, and say how long it takes.",
)


@template(family="map-travel-time", kind="answer", tags=[ERRAND])
def reachable_in_time(world: World, rng: Random) -> Task:
    """Say whether an airport or a national park is within a time limit by car, and how long the drive is."""
    city = draw_city(rng)
    start = draw_start(world, rng, city)
    _, end = draw_place(world, rng, "kind IN ('airport', 'national park') AND region = ?", city.region)
    drive = trip(world, start.location, end.location, "car")
    limit = 5 * (drive.shown_minutes // 5 + draw(rng, (-1, 0, 1, 2)))

    def solve(page: Page, mode: Mode = "car") -> Steps:
        route = yield from get_route(page, start.typed, end.typed, mode)
        reachable = "yes" if route.minutes <= limit else "no"
        yield page.answer(f"reachable: {reachable}\nduration: {route.time}", evidence=[route.time])

    return Task(
        goal=draw_goal(rng, IN_TIME, city=city.name, start=start, end=end, limit=limit),
        checks=[Answer(Record(reachable=Bool(drive.shown_minutes <= limit), duration=time_of(drive)))],
        premises=[
            start,
            end,
            Require("rounding does not decide it", 10 <= limit != drive.shown_minutes),
            Incidental(f"{limit} minutes", because="it is the question, whose answer is no as often as yes"),
        ],
        solution=solve,
        decoy=partial(solve, mode="bicycle"),
    )


ON_FOOT = (
    "In {city}, how far is the walk from {start} to {end}?",
    "Measure the walking distance from {start} to {end}, both in {city}.",
    "I want to walk from {start} in {city} to {end}. How long is the route in distance, according to the map?",
)


@template(family="map-travel-distance", kind="answer", version=2)
def walking_distance(world: World, rng: Random) -> Task:
    """Give the length of a walk, which is not that of the drive."""
    city = draw_city(rng)
    start, end = draw_ends(world, rng, city)
    walk, drive = (trip(world, start.location, end.location, mode) for mode in ("foot", "car"))

    def solve(page: Page, mode: Mode = "foot") -> Steps:
        route = yield from get_route(page, start.typed, end.typed, mode)
        yield page.answer(route.distance, evidence=[route.distance])

    def the_other_way(page: Page) -> Steps:
        route = yield from get_route(page, end.typed, start.typed, "foot")
        yield page.answer(route.distance, evidence=[route.distance])

    return Task(
        goal=draw_goal(rng, ON_FOOT, city=city.name, start=start, end=end),
        checks=[Answer(length_of(walk))],
        premises=[
            start,
            end,
            Require("the drive is longer", 300 < walk.shown_metres < drive.shown_metres),
            *branch_clauses(lambda a, b: trip(world, a, b, "foot").shown_metres, start, end),
        ],
        solution=solve,
        other_solutions=[the_other_way],
        decoy=partial(solve, mode="car"),
    )


ON_ONE_ROAD = (
    "On the drive from {start} in {city} to the city of {end}, what distance is covered on {road}?",
    "Get driving directions from {start} in {city} to the city of {end}. For what distance do they follow {road}?",
    "I am driving from {start} in {city} to the city of {end}. What distance of the map's route is on {road}?",
)


@template(family="map-travel-distance", kind="answer", tags=[ERRAND])
def distance_on_road(world: World, rng: Random) -> Task:
    """Read from a long drive's steps how far it follows one road."""
    db, city = world["map"], draw_city(rng)
    start = draw_start(world, rng, city)
    _, end = draw_place(world, rng, "kind = 'city' AND name != ?", city.name)
    destination = end.location.spot(db)
    turns = steps(Routes(atlas_of(db), start.location.spot(db), [destination], "car").legs(destination))
    roads = [step.road for step in turns]
    step = draw(rng, (step for step in turns if step.metres > 20_000 and roads.count(step.road) == 1))

    def solve(page: Page, whole: bool = False) -> Steps:
        route = yield from get_route(page, start.typed, end.typed, "car")
        rows = (row.cells for row in page.all("row", within=page.find("table", "Steps")))
        stretch = route.distance if whole else next(cells[1] for cells in rows if cells[0].endswith(f" {step.road}"))
        yield page.answer(stretch, evidence=[stretch])

    return Task(
        goal=draw_goal(rng, ON_ONE_ROAD, city=city.name, start=start, end=end, road=step.road),
        checks=[Answer(Distance(rounded_metres(step.metres)))],
        premises=[start, end, Require("other roads count", sum(each.metres for each in turns) > step.metres + 500)],
        solution=solve,
        decoy=partial(solve, whole=True),
    )
