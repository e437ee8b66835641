"""The nearest place of a kind, by a stated measure."""

from functools import partial
from random import Random

from webenv.premises import Given
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import World
from webenv_evaluators import Answer, Record, Text
from webenv_sites.kit.places import CITIES
from webenv_sites.map.atlas import Mode
from webenv_tasks.kit import draw
from webenv_tasks.map.checks import address_of, length_of, time_of
from webenv_tasks.map.contests import ERRANDS, draw_contest
from webenv_tasks.map.naming import BY, draw_city, draw_start

FAMILY = "map-nearest-place"

BY_WALKING = (
    "Which {kind} is the shortest walk from {start} in {city}? Give its street address and the walking distance.",
    "I am at {start} in {city}. Find the nearest {kind} by walking distance, not in a straight line. What is its"
    " street address, and how far is the walk?",
    "Going by the length of the walking route from {start} in {city}, which {kind} is closest? I need its street"
    " address and that distance.",
)


@template(family=FAMILY, kind="answer")
def nearest_on_foot(world: World, rng: Random) -> Task:
    """Find the place of a kind that is the shortest walk away, with its address and the distance."""
    city, kind = draw_city(rng), draw(rng, ERRANDS)
    contest = draw_contest(world, rng, kind, partial(draw_start, world, rng, city), "foot", "metres")
    winner, walk = contest.winner

    def solve(page: Page, rank: int = 0) -> Steps:
        result, route = (yield from contest.try_routes(page))[rank]
        answer = f"address: {result.street_address}\ndistance: {route.distance}"
        yield page.answer(answer, evidence=[result.street_address, route.distance])

    return Task(
        goal=rng.choice(BY_WALKING).format(city=city.name, kind=kind, start=contest.centre),
        checks=[Answer(Record(address=address_of(world["map"], winner), distance=length_of(walk)))],
        premises=[*contest.premises, Given("it is a walk", walk.metres < 3000)],
        solution=solve,
        decoy=partial(solve, rank=1),
        max_steps=40,
    )


TO_A_PARK = (
    "Which national park can be reached soonest {by} from {start} in {city}, and how long does that take?",
    "Name the national park with the shortest travel time {by} from {start} in {city}, and give that time.",
    "I am at {start} in {city} and want to get to a national park in as little time as I can {by}. Which one"
    " is quickest, and how long is the trip?",
)


@template(family=FAMILY, kind="answer")
def nearest_national_park(world: World, rng: Random) -> Task:
    """Name the national park that is quickest to reach, and the time."""
    city = draw(rng, (*CITIES[:3], *CITIES))
    mode: Mode = "car" if rng.random() < 0.6 else "bicycle"
    contest = draw_contest(world, rng, "national parks", partial(draw_start, world, rng, city), mode, "minutes")
    park, journey = contest.winner

    def solve(page: Page, rank: int = 0) -> Steps:
        result, route = (yield from contest.try_routes(page))[rank]
        yield page.answer(f"name: {result.link.name}\nduration: {route.time}", evidence=[result.link.name, route.time])

    return Task(
        goal=rng.choice(TO_A_PARK).format(city=city.name, start=contest.centre, by=BY[mode]),
        checks=[Answer(Record(name=Text(park.title), duration=time_of(journey)))],
        premises=contest.premises,
        solution=solve,
        decoy=partial(solve, rank=1),
        max_steps=40,
    )
