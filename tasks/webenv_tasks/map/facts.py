"""What a place's page says."""

import re
from decimal import Decimal
from functools import partial
from random import Random

from webenv.premises import Clause, Require
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Duration, Number, Record, Text, Url
from webenv_sites.map.figures import DAYS, WHOLE_DAY
from webenv_sites.map.geometry import degrees
from webenv_sites.map.kinds import Prominence
from webenv_sites.map.locations import Location, of_place
from webenv_tasks.kit import draw, is_impossible, read_facts
from webenv_tasks.map.naming import (
    Mention,
    branch_clauses,
    draw_business,
    draw_city,
    draw_landmark,
    draw_place,
    draw_row,
)
from webenv_tasks.map.records import place_at
from webenv_tasks.map.steps import follow_detail, open_place, open_suggestion

FAMILY = "map-place-facts"
_DETAILS = {"phone": "phone number", "website": "website", "operator": "operator"}

DETAIL = (
    "What {detail} does the map list for {place} in {city}?",
    "Look up {place} in {city} and tell me its {detail}.",
    "I need the {detail} of {place} in {city}. What does its page on the map say?",
)


@template(family=FAMILY, kind="answer")
def place_detail(world: World, rng: Random) -> Task:
    """Give a place's phone number, website or operator, unless the map does not have it."""
    column, missing = draw(rng, ("phone", *_DETAILS)), is_impossible(rng)
    # One branch's operator or website could be taken from another's page.
    among = f"prominence <= {Prominence.LANDMARK:d} AND ({column == 'phone'} OR NOT is_branch)"
    place, named = draw_place(world, rng, f"{among} AND ({column} IS NULL) = ?", missing)
    alike = "name" if place.is_branch else "kind"
    other = of_place(draw_row(world, rng, f"{alike} = ? AND {column} != ?", place[alike], place[column] or ""))

    def solve(page: Page, target: Mention = named) -> Steps:
        yield from open_place(page, target.location, target.typed)
        facts = read_facts(page, "Details")
        value = facts.get(column.capitalize())
        yield page.answer(value, evidence=[value]) if value else page.give_up(evidence=[facts["Address"]])

    return Task(
        goal=draw_goal(rng, DETAIL, detail=_DETAILS[column], place=named, city=place.city),
        checks=[Answer((Url if column == "website" else Text)(place[column]))],
        premises=[named, *branch_clauses(lambda branch: place_at(world, branch)[column], named)],
        solution=solve,
        decoy=partial(solve, target=Mention(other.title, other.label, other)),
    )


POSTCODE = (
    "What is the postcode of {place} in {city}?",
    "I am sending a letter to {place} in {city}. Which postcode do I put on it?",
    "Find {place} in {city} on the map and give me its postcode.",
)


@template(family=FAMILY, kind="answer")
def postcode(world: World, rng: Random) -> Task:
    """Give the postcode of a place."""
    place, named = draw_place(world, rng, "prominence <= ?", Prominence.LANDMARK)
    other = of_place(draw_row(world, rng, "city = ? AND postcode != ? AND is_branch", place.city, place.postcode))

    def solve(page: Page, target: Mention = named) -> Steps:
        yield from open_place(page, target.location, target.typed)
        code = read_facts(page, "Details")["Postcode"]
        yield page.answer(code, evidence=[code])

    def from_a_suggestion(page: Page) -> Steps:
        yield from open_suggestion(page, named.typed)
        code = read_facts(page, "Details")["Address"].split()[-1]
        yield page.answer(code, evidence=[code])

    return Task(
        goal=draw_goal(rng, POSTCODE, place=named, city=place.city),
        checks=[Answer(Text(place.postcode))],
        premises=[named, *branch_clauses(lambda branch: place_at(world, branch).postcode, named)],
        solution=solve,
        other_solutions=[from_a_suggestion],
        decoy=partial(solve, target=Mention(other.title, other.label, other)),
    )


COORDINATES = (
    "What are the coordinates of {place} in {city}? Give them in decimal degrees, with all the digits that the map"
    " shows.",
    "Tell me the latitude and longitude of {place} in {city}, exactly as the map gives them.",
    "My GPS needs the position of {place} in {city}. What latitude and longitude does its page show, to the last"
    " digit?",
)


@template(family=FAMILY, kind="answer", version=2)
def coordinates(world: World, rng: Random) -> Task:
    """Give a place's latitude and longitude."""
    city = draw_city(rng)
    named = (draw_landmark if rng.random() < 0.5 else draw_business)(world, rng, city)
    latitude, longitude = (Number(Decimal(part), "degrees") for part in degrees(named.location.point))

    def solve(page: Page, of_district: bool = False) -> Steps:
        yield from open_place(page, named.location, named.typed)
        if of_district:
            yield from follow_detail(page, "District")
        position = read_facts(page, "Details")["Coordinates"]
        yield page.answer(position, evidence=[position])

    return Task(
        goal=draw_goal(rng, COORDINATES, place=named, city=city.name),
        checks=[Answer(Record(latitude=latitude, longitude=longitude))],
        premises=[named],
        solution=solve,
        decoy=partial(solve, of_district=True),
    )


HOURS = (
    "For how long is {place} in {city} open on a {day}?",
    "Going by its opening hours on the map, how much time is there from opening to closing at {place} in {city} on"
    " {day}s?",
    "Look up the {day} hours of {place} in {city}. How long does it stay open that day?",
)


def _open_minutes(hours: str) -> int:
    clocks = re.findall(r"(\d+):(\d+) ([AP])M", hours)
    opens, closes = (60 * (int(hour) % 12 + 12 * (half == "P")) + int(minute) for hour, minute, half in clocks)
    return int(closes - opens)


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def time_open_on_day(world: World, rng: Random) -> Task:
    """Work out how long a place is open on a day of the weekend, unless the map lacks its hours."""
    db, day, missing = world["map"], draw(rng, (5, 6)), is_impossible(rng)
    shops = "kind IN ('cafe', 'bakery', 'restaurant', 'bookstore', 'florist', 'pharmacy', 'museum', 'library')"
    has_hours = "EXISTS (SELECT 1 FROM opening_hours WHERE place_id = id AND day = ?)"
    place, named = draw_place(world, rng, f"{shops} AND {has_hours} != ?", 1 if missing else day, missing)

    def lengths_at(location: Location) -> dict[int, int]:
        hours = db.find("opening_hours", place_id=place_at(world, location).id)
        return {row.day: row.closes - row.opens for row in hours}

    lengths = lengths_at(named.location)
    weekdays = [Clause(DAYS[day], lengths[day], without=lengths.get(other)) for other in range(5) if not missing]

    def solve(page: Page, day: int = day) -> Steps:
        yield from open_place(page, named.location, named.typed)
        if not page.has("DisclosureTriangle", "Opening hours"):
            yield page.give_up(evidence=[read_facts(page, "Details")["Address"]])
            return
        yield page.click("DisclosureTriangle", "Opening hours")
        hours = read_facts(page, "Opening hours")[DAYS[day]]
        yield page.answer(f"{_open_minutes(hours)} minutes", evidence=[hours])

    return Task(
        goal=draw_goal(rng, HOURS, place=named, city=place.city, day=DAYS[day]),
        checks=[Answer(Duration(None if missing else 60 * lengths[day]))],
        premises=[
            named,
            *weekdays,
            *branch_clauses(lambda branch: lengths_at(branch).get(day), named),
            Require(
                "it has no hours, or short ones", not lengths if missing else lengths[day] < lengths[1] < WHOLE_DAY
            ),
        ],
        solution=solve,
        decoy=partial(solve, day=1),
    )
