"""Several routes, compared or added up."""

from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.premises import Given
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import World
from webenv_evaluators import Answer, Duration, Record
from webenv_sites.map.atlas import Mode
from webenv_sites.map.kinds import Prominence
from webenv_tasks.kit import draw_several
from webenv_tasks.map.checks import time_of
from webenv_tasks.map.naming import BY, draw_city, draw_ends, draw_place
from webenv_tasks.map.records import trip
from webenv_tasks.map.steps import get_route

FAMILY = "map-compare-or-chain-routes"
_GOING: dict[Mode, str] = {"foot": "walking", "bicycle": "cycling", "car": "driving"}

COMPARED = (
    "Compare the {one} time and the {other} time from {start} to {end} in {city}.",
    "I cannot decide between {one} and {other} from {start} to {end} in {city}. How long does each take?",
    "For the trip in {city} from {start} to {end}, what are the {one} and {other} times?",
)


@template(family=FAMILY, kind="answer")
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
        goal=rng.choice(COMPARED).format(city=city.name, start=start, end=end, one=one, other=other),
        checks=[Answer(Record(**{way: time_of(each) for way, each in both.items()}))],
        premises=[start, end, Given("the times differ", 3 <= minutes[0] < minutes[1])],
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


@template(family=FAMILY, kind="answer")
def two_leg_journey(world: World, rng: Random) -> Task:
    """Add a walk or a ride to the drive that follows it."""
    city = draw_city(rng)
    start, stop = draw_ends(world, rng, city)
    _, end = draw_place(world, rng, "prominence = ? AND region = ?", Prominence.OUT_OF_TOWN, city.region)
    mode: Mode = "foot" if rng.random() < 0.7 else "bicycle"
    first, second = trip(world, start.location, stop.location, mode), trip(world, stop.location, end.location, "car")
    all_by_car = trip(world, start.location, stop.location, "car")

    def solve(page: Page, mode: Mode = mode) -> Steps:
        there = yield from get_route(page, start.typed, stop.typed, mode)
        onward = yield from get_route(page, stop.typed, end.typed, "car")
        yield page.answer(f"{there.minutes + onward.minutes} min", evidence=[there.time, onward.time])

    return Task(
        goal=rng.choice(TWO_LEGS).format(city=city.name, start=start, stop=stop, end=end, by=BY[mode]),
        checks=[Answer(Duration(60 * (first.shown_minutes + second.shown_minutes)))],
        premises=[start, stop, end, Given("the car is quicker", first.shown_minutes > all_by_car.shown_minutes)],
        solution=solve,
        decoy=partial(solve, mode="car"),
    )
