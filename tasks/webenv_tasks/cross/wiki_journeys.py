"""Measuring on the map a journey whose ends the wiki has to supply."""

from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Clause, Premise, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Text
from webenv_sites.kit.places import CITIES
from webenv_sites.map.atlas import Mode
from webenv_sites.map.figures import Trip
from webenv_tasks.cross.tabs import tabs_of, with_portal
from webenv_tasks.kit import draw, draw_valid, read_table
from webenv_tasks.map.checks import length_of, time_of
from webenv_tasks.map.naming import RIVAL_MODE
from webenv_tasks.map.records import located, trip, trips
from webenv_tasks.map.steps import get_route
from webenv_tasks.wiki import steps
from webenv_tasks.wiki.clues import identify, pick_landmark, pick_person
from webenv_tasks.wiki.records import Subject, of_kind, section_rows, the_person

FAMILY = "cross-wiki-map-answer"
SITES = with_portal("wiki", "map")

DRIVE = (
    "How long is the drive from {start} to {end}? Identify both in the wiki, and take the time from the map.",
    "Use the wiki to find {start}, and also {end}. By the map, how much time does it take to drive from the former to"
    " the latter?",
    "My trip by car starts at {start} and ends at {end}. The wiki can name them. What travel time does the map give?",
)


@template(family=FAMILY, kind="answer", sites=SITES, version=2, tags=[ERRAND])
def drive_between_described(world: World, rng: Random) -> Task:
    """Time the drive between two described landmarks."""
    origin = pick_landmark(world, rng)
    destination = pick_landmark(world, rng)
    ends = [located(world, each.name) for each in (destination.target, destination.near_miss)]
    right, wrong = trips(world, located(world, origin.target.name), ends, "car")

    def solve(page: Page, miss: bool = False) -> Steps:
        start = yield from identify(page, origin)
        end = yield from identify(page, destination, miss)
        yield TabFocus(1)
        route = yield from get_route(page, start, end, "car")
        yield page.answer(route.time, evidence=[start, route.time])

    return Task(
        goal=draw_goal(rng, DRIVE, start=origin.words["place"], end=destination.words["place"]),
        start=tabs_of(SITES),
        max_steps=40,
        checks=[Answer(time_of(right))],
        premises=[
            *origin.premises,
            *destination.premises,
            Require("both are journeys, of different times", 0 < right.shown_minutes != wrong.shown_minutes > 0),
        ],
        solution=solve,
        decoy=partial(solve, miss=True),
    )


TO_COLLEGE = (
    "The wiki has an article on {person}. By the map, what is the driving distance from the city where they were born"
    " to the university or college that they attended?",
    "How far is it by car from the birthplace of {person} to their alma mater? Get the places from the wiki, and start"
    " the map's route at the city itself.",
    "Look up where {person} was born and where they studied. On the map, how long is the car route from that city to"
    " that institution, as a distance?",
)


@template(family=FAMILY, kind="answer", sites=SITES, version=2, tags=[ERRAND])
def distance_to_alma_mater(world: World, rng: Random) -> Task:
    """Measure the way from someone's birthplace to their university. The wiki may name none."""
    person = pick_person(world, rng)

    def way_to_college(student: Subject, mode: Mode) -> Trip | None:
        if not student["Alma mater"]:
            return None
        return trip(world, located(world, student["Birthplace"]), located(world, student["Alma mater"]), mode)

    right = way_to_college(person.target, "car")
    wrong = way_to_college(person.near_miss, "car")
    by_bicycle = way_to_college(person.target, RIVAL_MODE["car"])
    premises = [*person.premises, Require("the near miss went to college", wrong is not None)]
    if right and wrong and by_bicycle:
        premises.append(Clause(person.words["person"], right.shown_metres, without=wrong.shown_metres))
        premises.append(Clause("driving|by car|car route", right.shown_metres, without=by_bicycle.shown_metres))

    def solve(page: Page, miss: bool = False) -> Steps:
        yield from person.find(page, miss)
        facts = steps.infobox(page)
        if "Alma mater" not in facts:
            yield page.give_up(evidence=[f"Born | {facts['Born']}"])
        yield TabFocus(1)
        route = yield from get_route(page, facts["Birthplace"], facts["Alma mater"], "car")
        yield page.answer(route.distance, evidence=[facts["Alma mater"], route.distance])

    return Task(
        goal=draw_goal(rng, TO_COLLEGE, **person.words),
        start=tabs_of(SITES),
        checks=[Answer(length_of(right))],
        premises=premises,
        solution=solve,
        decoy=partial(solve, miss=True),
    )


QUICKEST = (
    "The wiki lists the works of {architect}. Which of them takes the least time to drive to from {city}, by the map?",
    "I am in {city} and want to see something designed by {architect}. Of the works in the wiki, which one does the map"
    " say I can reach soonest by car?",
    "Starting at {city}, compare the map's driving times to each work that the wiki credits to {architect}. Name the"
    " work with the shortest time.",
)


@template(family=FAMILY, kind="answer", sites=SITES, version=2, tags=[ERRAND])
def quickest_work_of_architect(world: World, rng: Random) -> Task:
    """Find which of an architect's buildings is the shortest drive away."""

    def works_of(architect: Subject) -> list[str]:
        return [row["Work"] for row in section_rows(world, architect.title, "Works")]

    def has_a_few(architect: Subject) -> list[Premise]:
        return [Require("there are a few works to compare", 3 <= len(works_of(architect)) <= 5)]

    architect = draw_valid(world, rng, of_kind(world, "architect"), has_a_few)
    works = works_of(architect)
    city = draw(rng, CITIES).name
    journeys = trips(world, located(world, city), [located(world, work) for work in works], "car")
    minutes = {work: journey.shown_minutes for work, journey in zip(works, journeys, strict=True)}
    right, *rivals = sorted(works, key=minutes.__getitem__)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from steps.open_article(page, architect.title)
        names, routes = [row["Work"] for row in read_table(page, "Works")], {}
        yield TabFocus(1)
        for name in names:
            routes[name] = yield from get_route(page, city, name, "car")
        names.sort(key=lambda name: routes[name].minutes)
        yield page.answer(names[place], evidence=[route.time for route in routes.values()])

    return Task(
        goal=draw_goal(rng, QUICKEST, architect=the_person(architect), city=city),
        start=tabs_of(SITES),
        max_steps=40,
        checks=[Answer(Text(right), rivals=rivals)],
        premises=[
            Selection(works, result=lambda some: min(some, key=minutes.__getitem__), rank="least|soonest|shortest"),
            Ranked(minutes.values(), lowest=True),
            # A margin, so that the answer is the same from anywhere in the city.
            Require("it leads clearly", minutes[rivals[0]] > minutes[right] + 20),
        ],
        solution=solve,
        decoy=partial(solve, place=1),
    )
