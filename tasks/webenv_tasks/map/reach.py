"""All the places of a kind within a time or a distance."""

from functools import partial
from random import Random

from webenv.premises import Absent, Clause, Require
from webenv.solution import Page
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, SetOf
from webenv_sites.kit.places import CITIES
from webenv_sites.map.atlas import Mode
from webenv_sites.map.kinds import kinds
from webenv_sites.map.locations import of_place
from webenv_tasks.kit import Pick, StepsTo, draw, is_impossible
from webenv_tasks.map.naming import BY, Mention, draw_city, draw_start
from webenv_tasks.map.nearby import ERRANDS, NearbySearch, search_nearby
from webenv_tasks.map.records import places
from webenv_tasks.map.steps import search_in_vain

FAMILY = "map-places-within-reach"
_TRIED = 6
"""All that is within reach is among this many first results."""


def _draw_limit(rng: Random, search: NearbySearch, limits: range) -> int:
    """No route is at the limit itself, so neither rounding nor the reading of "within" decides anything."""
    costs = search.costs
    clear = (limit for limit in limits if limit not in costs)
    return draw(rng, (limit for limit in clear if 2 <= sum(cost < limit for cost in costs) <= 4))


def _names_within(search: NearbySearch, limit: int) -> list[str]:
    return [place.title for (place, _), cost in zip(search.destinations, search.costs, strict=True) if cost <= limit]


def _mode_matters(world: World, search: NearbySearch, limit: int) -> Clause:
    mistaken = search.by_rival_mode(world, _TRIED)
    return Clause(BY[search.mode], _names_within(search, limit), without=_names_within(mistaken, limit))


def _pick_within(search: NearbySearch, limit: int) -> Pick[list[str], None]:
    """The names of the `{kinds}` within `{limit}` minutes or kilometres of `{start}`. The near miss has one more.

    The way ends by answering with the names.
    """
    names = _names_within(search, limit)
    first = [place.title for place, _ in search.destinations[:_TRIED]]
    beyond = [(cost, name) for cost, name in zip(search.costs, first, strict=False) if cost > limit]
    in_km = search.measure == "metres"
    shown_limit = str(limit // 1000 if in_km else limit)
    limit_words = f"{shown_limit} km" if in_km else f"{limit} minute|{limit}-minute"

    def find(page: Page, miss: bool = False) -> StepsTo[None]:
        tried = yield from search.try_routes(page, _TRIED)
        count = sum(getattr(route, search.measure) <= limit for _, route in tried)
        found = [result.link.name for result, _ in tried[: count + 1 if miss else count]]
        yield page.answer("\n".join(found), evidence=[*found, *(route.time for _, route in tried)])

    return Pick(
        target=names,
        near_miss=[*names, *(name for _, name in sorted(beyond)[:1])],
        words={"kinds": search.sought, "start": search.centre.words, "limit": shown_limit},
        premises=[
            search.centre,
            Clause(limit_words, len(names), without=len(search.destinations)),
            Require("a name tells them apart", all(first.count(name) == 1 for name in names)),
            Require("the first results hold them all", min(search.costs[_TRIED - 1 :]) > limit),
        ],
        find=find,
    )


WITHIN_A_WALK = (
    "Which {kinds} are within a {limit}-minute walk of {start} in {city}? Go by the map's walking times.",
    "Name all the {kinds} that I can walk to from {start} in {city} in at most {limit} minutes.",
    "I am at {start} in {city}. List the names of the {kinds} whose walking route from here takes {limit} minutes or"
    " less.",
)


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def within_a_walk(world: World, rng: Random) -> Task:
    """Name every place of a kind within some minutes' walk."""
    city = draw_city(rng)
    plural = kinds()[draw(rng, ("hotel", "hotel", "bar", *ERRANDS))].plural
    search = search_nearby(world, plural, draw_start(world, rng, city), "foot", "minutes")
    limit = _draw_limit(rng, search, range(5, 26))
    reach = _pick_within(search, limit)
    return Task(
        goal=draw_goal(rng, WITHIN_A_WALK, city=city.name, **reach.words),
        checks=[Answer(SetOf(reach.target))],
        premises=[*reach.premises, _mode_matters(world, search, limit)],
        solution=reach.find,
        decoy=partial(reach.find, miss=True),
        max_steps=45,
    )


WITHIN_A_DRIVE = (
    "Which {kinds} are within a driving distance of {limit} km from {start} in {city}?",
    "Name all the {kinds} to which the map's car route from {start} in {city} is at most {limit} km long.",
    "I will set out by car from {start} in {city} and do not want to drive more than {limit} km one way. Which {kinds}"
    " can I get to on the map's routes?",
)


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def within_a_drive(world: World, rng: Random) -> Task:
    """Name every airport or national park within a driving distance."""
    city = draw_city(rng)
    plural = draw(rng, ("airports", "airports", "national parks"))
    search = search_nearby(world, plural, draw_start(world, rng, city), "car", "metres")
    limit = _draw_limit(rng, search, range(10_000, 250_001, 5000))
    reach = _pick_within(search, limit)
    return Task(
        goal=draw_goal(rng, WITHIN_A_DRIVE, city=city.name, **reach.words),
        checks=[Answer(SetOf(reach.target))],
        premises=[
            *reach.premises,
            # The fastest route may be a little longer than the shortest.
            Require("none is just too far", not any(limit < each < limit * 23 // 20 for each in search.costs)),
        ],
        solution=reach.find,
        decoy=partial(reach.find, miss=True),
        max_steps=45,
    )


FROM_THE_HOTEL = (
    "I will be staying at the {chain} hotel in {city}. Which {kinds} can I reach from it {by} in at most {limit}"
    " minutes?",
    "Find the {chain} hotel in {city}. Then name all the {kinds} that are {limit} minutes or less from it {by}.",
    "I have a room at the {chain} hotel in {city}. List the names of the {kinds} within {limit} minutes of it {by}.",
)


@template(family=FAMILY, kind="answer")
def reach_from_hotel(world: World, rng: Random) -> Task:
    """Find a chain's hotel in a city, if it has one there, and then what is within some minutes of it."""
    branches = places(world, "kind = 'hotel' AND is_branch")
    pairs = [(branch.name, branch.city) for branch in branches]
    hotel = draw(rng, (branch for branch in branches if pairs.count((branch.name, branch.city)) == 1))
    without = [city.name for city in CITIES if (hotel.name, city.name) not in pairs]
    missing = draw(rng, without) if is_impossible(rng) else ""
    city = missing or hotel.city
    plural = kinds()[draw(rng, ("supermarket", "cafe", "bar", "bakery", "pharmacy"))].plural
    mode: Mode = "foot" if rng.random() < 0.6 else "bicycle"
    centre = Mention(hotel.name, f"{hotel.name}, {hotel.city}", of_place(hotel))
    search = search_nearby(world, plural, centre, mode, "minutes")
    limit = _draw_limit(rng, search, range(4, 21))
    reach = _pick_within(search, limit)

    look_in_vain = partial(search_in_vain, text=f"{hotel.name}, {missing}")

    return Task(
        goal=draw_goal(rng, FROM_THE_HOTEL, chain=hotel.name, city=city, by=BY[mode], **reach.words),
        checks=[Answer(SetOf(None if missing else reach.target))],
        premises=[
            *reach.premises,
            _mode_matters(world, search, limit),
            *([Absent("map.addressed_places", name=hotel.name, city=missing)] if missing else []),
        ],
        solution=look_in_vain if missing else reach.find,
        decoy=partial(reach.find, miss=True),
        max_steps=45,
    )
