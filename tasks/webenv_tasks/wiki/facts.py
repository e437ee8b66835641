"""Following links to one fact, or to one article."""

from functools import partial
from random import Random

from webenv.premises import Clause, Require
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, AnyOf, Date, Text
from webenv_tasks.kit import draw, read_day
from webenv_tasks.wiki import steps
from webenv_tasks.wiki.clues import pick_landmark, pick_person
from webenv_tasks.wiki.records import Subject, at_article, linked, subjects

BIRTHPLACE = (
    "In which city was {person} born?",
    "Find the birthplace of {person}. Which city is it?",
    "I am writing a quiz question about {person}. What is their city of birth?",
)


@template(family="wiki-linked-facts", kind="answer", version=2, tags=[ERRAND])
def birthplace_of(world: World, rng: Random) -> Task:
    """Find where someone was born who is known only by their work."""
    person = pick_person(world, rng)
    city, other = (linked(world, each, "Birthplace") for each in (person.target, person.near_miss))

    def solve(page: Page, miss: bool = False) -> Steps:
        yield from person.find(page, miss)
        found = steps.infobox(page)["Birthplace"]
        yield page.answer(found, evidence=[f"Birthplace | {found}"])

    in_region = f"{city.name}, {city['Region']}"
    return Task(
        goal=draw_goal(rng, BIRTHPLACE, **person.words),
        checks=[Answer(AnyOf([city.name, in_region, f"{in_region}, Averland", f"{city.name}, Averland"]))],
        premises=[*person.premises, Require("the near miss was born elsewhere", city != other)],
        solution=solve,
        decoy=partial(solve, miss=True),
    )


ALMA_MATER = (
    "Which university or college did {person} attend?",
    "Name the alma mater of {person}.",
    "Where did {person} take a degree? I need the name of the institution.",
)


@template(family="wiki-linked-facts", kind="answer", version=2, tags=[ERRAND])
def alma_mater_of(world: World, rng: Random) -> Task:
    """Find where someone studied who is known only by their work. The wiki does not say for everyone."""
    person = pick_person(world, rng)
    university = person.target["Alma mater"]

    def solve(page: Page, miss: bool = False) -> Steps:
        yield from person.find(page, miss)
        if found := steps.infobox(page).get("Alma mater"):
            yield page.answer(found, evidence=[found])
        yield page.give_up(evidence=[f"Born | {steps.infobox(page)['Born']}"])

    return Task(
        goal=draw_goal(rng, ALMA_MATER, **person.words),
        checks=[Answer(Text(university or None))],
        premises=[
            *person.premises,
            Require("the near miss studied elsewhere", person.near_miss["Alma mater"] not in ("", university)),
        ],
        solution=solve,
        decoy=partial(solve, miss=True),
    )


NAMESAKE = (
    "When was {name} born? I mean the one who {deed}.",
    "The name {name} belongs to several notable people. Give the date of birth of the one who {deed}.",
    "Of the people named {name}, one {deed}. What is that one's date of birth?",
)
DEEDS = {
    "actor": "has acted in films",
    "architect": "has designed buildings",
    "coach": "trains a sports team",
    "composer": "has written film music",
    "entrepreneur": "founded a company",
    "film director": "has directed films",
    "inventor": "took out a patent",
    "politician": "is a mayor",
    "writer": "has written screenplays",
}


@template(family="wiki-namesakes", kind="answer", version=2, tags=[ERRAND])
def birthday_of_namesake(world: World, rng: Random) -> Task:
    """Tell namesakes apart by what they did."""
    people = [each for each in subjects(world, "title LIKE '% (%'") if each.kind in DEEDS]
    person = draw(rng, people)
    other = draw(rng, [each for each in people if each.name == person.name and each is not person])

    def answer(page: Page) -> Steps:
        born = steps.infobox(page)["Born"]
        yield page.answer(born, evidence=[born])

    def solve(page: Page, person: Subject = person) -> Steps:
        yield from steps.open_article(page, person.title)
        yield from answer(page)

    def by_suggestion(page: Page) -> Steps:
        yield from steps.open_suggestion(page, person.title)
        yield from answer(page)

    return Task(
        goal=draw_goal(rng, NAMESAKE, name=person.name, deed=DEEDS[person.kind]),
        checks=[Answer(Date(str(read_day(person["Born"]))))],
        premises=[Clause(DEEDS[person.kind], person["Born"], without=other["Born"])],
        solution=solve,
        other_solutions=[by_suggestion],
        decoy=partial(solve, person=other),
    )


OPEN = (
    "Open the article about {place}.",
    "Take me to the wiki's page on {place}.",
    "I would like to read up on {place}. Bring up its article.",
)


@template(family="wiki-open-article", kind="navigate", version=2)
def open_described_article(world: World, rng: Random) -> Task:
    """Open the article on a landmark that is only described."""
    place = pick_landmark(world, rng)
    return Task(
        goal=draw_goal(rng, OPEN, **place.words),
        checks=[at_article(place.target)],
        premises=place.premises,
        solution=place.find,
        decoy=partial(place.find, miss=True),
    )
