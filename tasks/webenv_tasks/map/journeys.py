"""Several routes, compared or added up."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise, permutations
from random import Random

from webenv.premises import Clause, Ranked, Require
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Distance, Duration, ListOf, OneOf, Record
from webenv_sites.kit.places import CAPITAL
from webenv_sites.map.atlas import Mode
from webenv_sites.map.kinds import Prominence
from webenv_sites.map.locations import Location
from webenv_tasks.kit import draw, draw_several
from webenv_tasks.map.checks import time_of
from webenv_tasks.map.naming import BY, branch_clauses, by_name, draw_city, draw_ends, draw_place
from webenv_tasks.map.records import places, trip, trips
from webenv_tasks.map.steps import get_route, read_route

FAMILY = "map-compare-or-chain-routes"
_GOING: dict[Mode, str] = {"foot": "walking", "bicycle": "cycling", "car": "driving"}

COMPARED = (
    "Compare the {one} time and the {other} time from {start} to {end} in {city}.",
    "I cannot decide between {one} and {other} from {start} to {end} in {city}. How long does each take?",
    "For the trip in {city} from {start} to {end}, what are the {one} and {other} times?",
)


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def compare_modes(world: World, rng: Random) -> Task:
    """Give the times of one trip in two ways of travel."""
    city, modes = draw_city(rng), draw_several(rng, _GOING, 2)
    start, end = draw_ends(world, rng, city)
    both = {_GOING[mode]: trip(world, start.location, end.location, mode) for mode in modes}
    minutes = sorted(each.shown_minutes for each in both.values())

    def solve(page: Page, looked_up: Sequence[Mode] = modes) -> Steps:
        times = []
        for mode in looked_up:
            times.append((yield from get_route(page, start.typed, end.typed, mode)).time)
        yield page.answer("\n".join(f"{way}: {time}" for way, time in zip(both, times, strict=True)), evidence=times)

    one, other = both
    return Task(
        goal=draw_goal(rng, COMPARED, city=city.name, start=start, end=end, one=one, other=other),
        checks=[Answer(Record(**{way: time_of(each) for way, each in both.items()}))],
        premises=[
            start,
            end,
            Require("the times differ", 3 <= minutes[0] < minutes[1]),
            *branch_clauses(lambda a, b: [trip(world, a, b, mode).shown_minutes for mode in modes], start, end),
        ],
        solution=solve,
        decoy=partial(solve, looked_up=modes[::-1]),
    )


TWO_LEGS = (
    "In {city} I will go {by} from {start} to {stop}, and then drive from there to {end}. What do the two travel"
    " times on the map add up to?",
    "Add up the times that the map shows for these two legs: from {start} to {stop} in {city} {by}, then on to {end}"
    " by car.",
    "My car is parked at {stop} in {city}. Going by the times that the map shows, how long is it in all to get there"
    " {by} from {start} and then to drive to {end}?",
)


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def two_leg_journey(world: World, rng: Random) -> Task:
    """Add a walk or a ride to the drive that follows it."""
    city = draw_city(rng)
    start, stop = draw_ends(world, rng, city)
    _, end = draw_place(world, rng, "prominence = ? AND region = ?", Prominence.OUT_OF_TOWN, city.region)
    mode: Mode = "foot" if rng.random() < 0.7 else "bicycle"

    def minutes(origin: Location, car_park: Location, mode: Mode = mode) -> int:
        legs = trip(world, origin, car_park, mode), trip(world, car_park, end.location, "car")
        return sum(leg.shown_minutes for leg in legs)

    total = minutes(start.location, stop.location)

    def solve(page: Page, mode: Mode = mode) -> Steps:
        there = yield from get_route(page, start.typed, stop.typed, mode)
        onward = yield from get_route(page, stop.typed, end.typed, "car")
        yield page.answer(f"{there.minutes + onward.minutes} min", evidence=[there.time, onward.time])

    return Task(
        goal=draw_goal(rng, TWO_LEGS, city=city.name, start=start, stop=stop, end=end, by=BY[mode]),
        checks=[Answer(Duration(60 * total))],
        premises=[
            start,
            stop,
            end,
            Clause(BY[mode], total, without=minutes(start.location, stop.location, "car")),
            *branch_clauses(minutes, start, stop),
        ],
        solution=solve,
        decoy=partial(solve, mode="car"),
    )


THERE_AND_BACK = (
    "I will go {by} from {start} to {end} in {city}, and then back again. What do the two distances on the map add"
    " up to?",
    "In {city}, what is the total distance {by} from {start} to {end} and back? Add up what the map shows for each"
    " way.",
    "Add the distance that the map gives {by} from {start} to {end}, in {city}, to the one it gives for the way back.",
)


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def round_trip_distance(world: World, rng: Random) -> Task:
    """Add up a trip and the way back, which one-way streets make longer or shorter."""
    city = draw_city(rng)
    start, end = draw_ends(world, rng, city)
    mode: Mode = "car" if rng.random() < 0.6 else "bicycle"

    def both_ways(here: Location, there: Location, mode: Mode = mode) -> list[int]:
        return [trip(world, a, b, mode).shown_metres for a, b in ((here, there), (there, here))]

    out, back = both_ways(start.location, end.location)
    by_car = None if mode == "car" else sum(both_ways(start.location, end.location, "car"))

    def solve(page: Page, doubling: bool = False) -> Steps:
        there = yield from get_route(page, start.typed, end.typed, mode)
        if not doubling:
            yield page.click("link", "Reverse")
        home = read_route(page)
        yield page.answer(f"{there.metres + home.metres} m", evidence=[there.distance, home.distance])

    return Task(
        goal=draw_goal(rng, THERE_AND_BACK, city=city.name, start=start, end=end, by=BY[mode]),
        checks=[Answer(Distance(out + back))],
        premises=[
            start,
            end,
            Require("the two ways differ, and both are in kilometres", out != back and min(out, back) >= 1000),
            Clause(BY[mode], out + back, without=by_car),
            *branch_clauses(lambda a, b: sum(both_ways(a, b)), start, end),
        ],
        solution=solve,
        decoy=partial(solve, doubling=True),
    )


BEST_ORDER = (
    "Starting at {start} in {city}, I want to visit {stops} {by}, without coming back. In which order of these three"
    " stops is the total travel time lowest?",
    "Put these three stops in the order that makes the quickest tour {by}: {stops}. The tour begins at {start} in"
    " {city} and ends at its last stop.",
    "I am at {start} in {city} and must call at {stops}, going {by} and finishing at whichever comes last. Which"
    " order of the three takes the least time?",
)
_ONE_WAY = "without coming back|ends at its last stop|whichever comes last"


def _tours(costs: Mapping[tuple[str, str], int], start: str, stops: Sequence[str]) -> list[tuple[int, tuple[str, ...]]]:
    """Each order of the stops with its cost, the best first."""
    return sorted((sum(costs[leg] for leg in pairwise((start, *order))), order) for order in permutations(stops))


@template(family=FAMILY, kind="answer", version=2)
def best_visiting_order(world: World, rng: Random) -> Task:
    """Order three stops so that a tour from a given start takes least time."""
    city = CAPITAL if rng.random() < 0.6 else draw_city(rng)
    mode = draw(rng, _GOING)
    sights = places(world, "prominence = ? AND city = ?", Prominence.LANDMARK, city.name)
    start, *stops = map(by_name, draw_several(rng, sights, 4))
    names = [stop.typed for stop in stops]
    points = [start, *stops]
    legs = {
        (origin.typed, end.typed): each
        for origin in points
        for end, each in zip(points, trips(world, origin.location, [p.location for p in points], mode), strict=True)
    }
    tours = _tours({leg: each.shown_minutes for leg, each in legs.items()}, start.typed, names)
    round_trips = {order: minutes + legs[order[-1], start.typed].shown_minutes for minutes, order in tours}
    exactly = _tours({leg: each.milliseconds for leg, each in legs.items()}, start.typed, names)
    (least, best), (next_least, _) = tours[:2]

    def solve(page: Page, rank: int = 0) -> Steps:
        routes = {}
        for origin, stop in (leg for leg in legs if leg[1] not in (leg[0], start.typed)):
            routes[origin, stop] = yield from get_route(page, origin, stop, mode)
        _, order = _tours({leg: route.minutes for leg, route in routes.items()}, start.typed, names)[rank]
        yield page.answer("\n".join(order), evidence=[route.time for route in routes.values()])

    listed = f"{names[0]}, {names[1]} and {names[2]}"
    return Task(
        goal=draw_goal(rng, BEST_ORDER, city=city.name, start=start, stops=listed, by=BY[mode]),
        checks=[OneOf(Answer(ListOf(best)), Answer(ListOf([start.typed, *best])))],
        premises=[
            *(start, *stops),
            Ranked((minutes for minutes, _ in tours), lowest=True),
            Clause("lowest|quickest|least time", best, without=tuple(names)),
            Clause(_ONE_WAY, round_trips[best], without=min(round_trips.values())),
            Require("rounding does not decide it", next_least - least >= 2 and exactly[0][1] == best),
        ],
        solution=solve,
        decoy=partial(solve, rank=1),
        max_steps=50,
    )
