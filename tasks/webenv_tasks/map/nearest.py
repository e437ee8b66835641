"""The nearest place of a kind, by a stated measure."""

from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Clause, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Record, Text
from webenv_sites.kit.places import CAPITAL, CITIES
from webenv_sites.map.atlas import Mode
from webenv_sites.map.figures import rounded_metres
from webenv_sites.map.geometry import distance
from webenv_sites.map.locations import Location
from webenv_tasks.kit import draw, read_facts
from webenv_tasks.map.checks import address_of, length_of, time_of
from webenv_tasks.map.naming import BY, draw_city, draw_start
from webenv_tasks.map.nearby import ERRANDS, SHORTLIST, draw_search, pick_nearest, search_nearby
from webenv_tasks.map.records import around, place_at, places
from webenv_tasks.map.steps import read_results, search_near

FAMILY = "map-nearest-place"

BY_WALKING = (
    "Which {kind} is the shortest walk from {start} in {city}? Give its street address and the walking distance.",
    "I am at {start} in {city}. Find the nearest {kind} by walking distance, not in a straight line. What is its"
    " street address, and how far is the walk?",
    "Going by the length of the walking route from {start} in {city}, which {kind} is closest? I need its street"
    " address and that distance.",
)


@template(family=FAMILY, kind="answer", version=2)
def nearest_on_foot(world: World, rng: Random) -> Task:
    """Find the place of a kind that is the shortest walk away, with its address and the distance."""
    city = draw_city(rng)
    kind = draw(rng, ERRANDS)
    nearest = pick_nearest(draw_search(world, kind, partial(draw_start, world, rng, city), "foot", "metres"))
    place, walk = nearest.target

    def solve(page: Page, miss: bool = False) -> Steps:
        result, route = yield from nearest.find(page, miss)
        answer = f"address: {result.street_address}\ndistance: {route.distance}"
        yield page.answer(answer, evidence=[result.street_address, route.distance])

    return Task(
        goal=draw_goal(rng, BY_WALKING, city=city.name, **nearest.words),
        checks=[Answer(Record(address=address_of(world["map"], place), distance=length_of(walk)))],
        premises=[*nearest.premises, Require("it is a walk", walk.metres < 3000)],
        solution=solve,
        decoy=partial(solve, miss=True),
        max_steps=40,
    )


TO_A_BRANCH = (
    "I am at {start} in {city}. How long does it take {by} to whichever {chain} branch is quickest to reach that way?",
    "Of all the branches of {chain}, one is the quickest to get to {by} from {start} in {city}. How long does that"
    " take?",
    "What is the shortest travel time {by} from {start} in {city} to any {chain} branch?",
)


@template(family=FAMILY, kind="answer", version=2)
def time_to_nearest_branch(world: World, rng: Random) -> Task:
    """Give the time to whichever branch of a chain is quickest to reach."""
    city = CAPITAL if rng.random() < 0.5 else draw_city(rng)
    mode: Mode = draw(rng, ("foot", "bicycle", "bicycle", "car"))
    sql = (
        "SELECT name FROM addressed_places WHERE is_branch AND city = ? GROUP BY name HAVING count(*) BETWEEN 3 AND 16"
    )
    chain = draw(rng, sorted(world["map"].column(sql, city.name)))
    search = draw_search(world, chain, partial(draw_start, world, rng, city), mode, "minutes")
    nearest = pick_nearest(search)
    _, journey = nearest.target

    def solve(page: Page, miss: bool = False) -> Steps:
        _, route = yield from nearest.find(page, miss)
        yield page.answer(route.time, evidence=[route.time])

    return Task(
        goal=draw_goal(rng, TO_A_BRANCH, city=city.name, chain=chain, by=BY[mode], **nearest.words),
        checks=[Answer(time_of(journey))],
        premises=[
            *nearest.premises,
            Clause(BY[mode], journey.shown_minutes, without=min(search.by_rival_mode(world, SHORTLIST).costs)),
            Require("the search finds only branches", all(place.title == chain for place, _ in search.destinations)),
            Require("it is not next door", journey.shown_minutes >= 3),
        ],
        solution=solve,
        decoy=partial(solve, miss=True),
        max_steps=40,
    )


TO_A_PARK = (
    "Which national park outside the {region} region can be reached soonest {by} from {start} in {city}, and how long"
    " does that take?",
    "Name the national park outside the {region} region with the shortest travel time {by} from {start} in {city}, and"
    " give that time.",
    "I am at {start} in {city} and want to get to a national park outside the {region} region in as little time as I"
    " can {by}. Which one is quickest, and how long is the trip?",
)
_PARK = "national park"


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def nearest_national_park(world: World, rng: Random) -> Task:
    """Name the national park of another region that is quickest to reach, and the time."""
    city = draw(rng, CITIES)
    mode: Mode = "car" if rng.random() < 0.6 else "bicycle"
    start = draw_start(world, rng, city)
    local = [park.name for park in places(world, "kind = ? AND region = ?", _PARK, city.region)]
    if not search_nearby(world, _PARK, start, mode, "minutes", SHORTLIST, barred=local).has_clear_winner:
        raise Redraw("clause: the first park that is listed is the quickest to reach")
    further = search_nearby(world, _PARK, start, mode, "minutes", barred=local)
    nearest = pick_nearest(further)
    park, journey = nearest.target
    (to_a_local_park,) = search_nearby(world, _PARK, start, mode, "minutes", most=1).costs

    def solve(page: Page, miss: bool = False) -> Steps:
        yield page.click("link", "Regions")
        yield page.click("link", city.region)
        barred = [link.name for link in page.all("link", within=page.find("table", "National parks"))]
        result, route = (yield from further.try_routes(page, barred=barred))[1 if miss else 0]
        yield page.answer(f"name: {result.link.name}\nduration: {route.time}", evidence=[result.link.name, route.time])

    quickest_of_all = min(journey.shown_minutes, to_a_local_park)
    return Task(
        goal=draw_goal(rng, TO_A_PARK, city=city.name, region=city.region, by=BY[mode], **nearest.words),
        checks=[Answer(Record(name=Text(park.title), duration=time_of(journey)))],
        premises=[
            *nearest.premises,
            Clause(f"outside the {city.region} region", journey.shown_minutes, without=quickest_of_all),
            Require("the winner is on the shortlist", further.has_clear_winner),
        ],
        solution=solve,
        decoy=partial(solve, miss=True),
        max_steps=40,
    )


WITH_A_CONDITION = (
    "In a straight line from {start} in {city}, which is the nearest {kind} that the map lists as {condition}? Give"
    " its street address.",
    "I am at {start} in {city} and need a place that the map shows as {condition}. What is the street address of the"
    " closest such {kind}, as the crow flies?",
    "Find the street address of the {kind} nearest to {start} in {city}, by straight-line distance, among those whose"
    " page shows them as {condition}.",
)
_SUNDAY, _ACCESSIBLE = "open on Sundays", "having full wheelchair access (Yes, not Limited)"


def _meets(world: World, condition: str, location: Location) -> bool:
    place = place_at(world, location)
    if condition == _SUNDAY:
        return bool(world["map"].find("opening_hours", place_id=place.id, day=6))
    return bool(place.wheelchair == "Yes")


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def nearest_with_condition(world: World, rng: Random) -> Task:
    """Open the nearest places of a kind until one is open on Sundays, or has wheelchair access."""
    city = draw_city(rng)
    condition = draw(rng, (_SUNDAY, _ACCESSIBLE))
    kind = draw(rng, ("pharmacy", "supermarket", "bakery", "bookstore", "hardware store", "florist", "cafe"))
    start = draw_start(world, rng, city)
    nearby = around(world, kind, start.location)
    chosen = Selection(
        nearby,
        {condition: partial(_meets, world, condition)},
        result=lambda fitting: fitting[0],
        rank="nearest|closest",
        presorted=True,
    )
    gaps = [rounded_metres(distance(start.location.point, place.point)) for place in chosen.rows]

    def is_met(page: Page) -> bool:
        if condition == _ACCESSIBLE:
            return read_facts(page, "Details").get("Wheelchair access") == "Yes"
        return page.has("table", "Opening hours") and read_facts(page, "Opening hours")["Sunday"] != "Closed"

    def solve(page: Page, checking: bool = True) -> Steps:
        yield from search_near(page, kind, start.typed)
        for place in range(SHORTLIST + 1):
            result = read_results(page)[place]
            yield page.click(result.link)
            if condition == _SUNDAY and page.has("DisclosureTriangle", "Opening hours"):
                yield page.click("DisclosureTriangle", "Opening hours")
            if is_met(page) or not checking:
                break
            yield GoBack()
        yield page.answer(result.street_address, evidence=[result.street_address])

    return Task(
        goal=draw_goal(rng, WITH_A_CONDITION, city=city.name, kind=kind, start=start, condition=condition),
        checks=[Answer(address_of(world["map"], chosen.result))],
        premises=[
            start,
            Ranked(gaps, lowest=True),
            chosen,
            Require("it is near, and among the first", chosen.result in nearby[: SHORTLIST + 1] and gaps[0] < 3000),
        ],
        solution=solve,
        decoy=partial(solve, checking=False),
    )
