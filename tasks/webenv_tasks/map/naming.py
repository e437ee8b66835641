"""The ways in which a goal speaks of a place, and draws of places to speak of."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from webenv.premises import Clause
from webenv.task import Redraw
from webenv.world import Row, World
from webenv_sites.kit.landmarks import landmarks
from webenv_sites.kit.places import CAPITAL, CITIES, City, random_address
from webenv_sites.map.atlas import Mode
from webenv_sites.map.kinds import Prominence
from webenv_sites.map.locations import Location, of_place
from webenv_sites.map.search import locate, search, similar_places
from webenv_tasks.kit import draw
from webenv_tasks.map.records import located, places

BY: dict[Mode, str] = {"car": "by car", "bicycle": "by bicycle", "foot": "on foot"}
RIVAL_MODE: dict[Mode, Mode] = {"car": "bicycle", "bicycle": "car", "foot": "car"}
"""What an agent gets that overlooks the way of travel. The form starts with the car."""
_TRIES = 20


@dataclass(frozen=True)
class Mention:
    """It formats as its words, which leave the city to the goal. As a premise, they must fit one place only."""

    words: str
    typed: str
    """The same words and the city, as one would search for them."""
    location: Location
    rival: Location | None = None
    """For a branch, the one that a search lists first if the street or the district is left out."""

    def __str__(self) -> str:
        return self.words

    def violation(self, world: World) -> str | None:
        if self.rival == self.location:
            return f"clause: {self.words} is also the first branch that is listed"
        if locate(world["map"], self.typed) == self.location:
            return None
        return f"namesake: {self.typed!r} does not stand for {self.location.label} alone"


def branch_clauses(result: Callable[..., object], *mentions: Mention) -> list[Clause]:
    """Taking the first branch of a chain for the one that is meant must change what `result` makes of the locations."""
    right = [each.location for each in mentions]
    return [
        Clause(each.words, result(*right), without=result(*right[:index], each.rival, *right[index + 1 :]))
        for index, each in enumerate(mentions)
        if each.rival
    ]


def by_name(place: Row) -> Mention:
    words = f'the {place.kind} "{place.name}"' if place.prominence == Prominence.BUSINESS else place.name
    return Mention(words, place.name, of_place(place))


def mention(world: World, place: Row, rng: Random) -> Mention:
    """By its name, by its alias or, for a branch of a chain, by where it is."""
    if place.is_branch:
        on_street = rng.random() < 0.6
        where = f"on {place.street}" if on_street else f"in the {place.district} district"
        typed = f"{place.name}, {place.street if on_street else place.district}, {place.city}"
        first = search(world["map"], f"{place.name}, {place.city}").locations[0]
        return Mention(f"the {place.name} branch {where}", typed, of_place(place), rival=first)
    if place.alias and rng.random() < 0.6:
        return Mention(f'the {place.kind} known as "{place.alias}"', place.alias, of_place(place))
    return by_name(place)


def draw_city(rng: Random) -> City:
    return CAPITAL if rng.random() < 0.5 else draw(rng, CITIES[1:])


def draw_row(world: World, rng: Random, condition: str, *parameters: object) -> Row:
    ids = world["map"].column(f"SELECT id FROM addressed_places WHERE {condition} ORDER BY id", *parameters)
    return places(world, "id = ?", draw(rng, ids))[0]


def draw_place(world: World, rng: Random, condition: str, *parameters: object) -> tuple[Row, Mention]:
    """A place that meets the condition, with words that fit no other."""
    for _ in range(_TRIES):
        place = draw_row(world, rng, condition, *parameters)
        if not (words := mention(world, place, rng)).violation(world):
            return place, words
    raise Redraw(f"namesake: no place with {condition} could be told from the others")


def draw_landmark(world: World, rng: Random, city: City) -> Mention:
    return draw_place(world, rng, "prominence = ? AND city = ?", Prominence.LANDMARK, city.name)[1]


def draw_business(world: World, rng: Random, city: City) -> Mention:
    return draw_place(world, rng, "prominence = ? AND city = ?", Prominence.BUSINESS, city.name)[1]


def draw_house(world: World, rng: Random, city: City) -> Mention:
    address = random_address(rng, city)
    line = ", ".join(filter(None, (address.street, address.unit)))
    return Mention(line, f"{line}, {city.name}", located(world, str(address)))


def draw_start(world: World, rng: Random, city: City) -> Mention:
    """A landmark or a house, so never one of the businesses that are sought around it."""
    return draw_house(world, rng, city) if rng.random() < 0.3 else draw_landmark(world, rng, city)


def draw_ends(world: World, rng: Random, city: City) -> tuple[Mention, Mention]:
    start, end = draw_start(world, rng, city), draw_business(world, rng, city)
    return (end, start) if rng.random() < 0.4 else (start, end)


def unknown_landmark(world: World, rng: Random) -> str:
    """A likely name from another world, of which this map does not even have the invented word."""
    for _ in range(_TRIES):
        other = draw(rng, landmarks(world.seed + 1))
        found = search(world["map"], other.stem)
        # With a similar place, the name could be taken for a misspelling of that one's.
        if not (other.out_of_town or found.locations or similar_places(world["map"], other.stem, found)):
            return other.name
    raise Redraw("missing: no name that the map lacks")
