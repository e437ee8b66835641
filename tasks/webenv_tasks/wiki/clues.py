"""Ways for a goal to describe a landmark or a person without naming them, so that the wiki has to be read."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from random import Random

from webenv.actions import Action
from webenv.premises import Premise, Ranked, Settled
from webenv.solution import Page, Solution, Steps
from webenv.task import Redraw
from webenv.world import World
from webenv_sites.kit.places import REGIONS
from webenv_sites.kit.prose import capitalized
from webenv_tasks.kit import draw, draw_several, read_table
from webenv_tasks.wiki import steps
from webenv_tasks.wiki.records import Subject, linked, of_kind, read_figure, the_film


@dataclass(frozen=True)
class Clue:
    words: str
    subject: Subject
    near_miss: Subject
    look_up: Solution
    """Ends on the subject's article."""
    premises: Sequence[Premise] = ()

    def __str__(self) -> str:
        return self.words

    def open(self, page: Page, astray: bool = False) -> Steps:
        """The subject's article or, `astray`, its near miss's."""
        yield from steps.open_article(page, self.near_miss.title) if astray else self.look_up(page)

    def identify(self, page: Page, astray: bool = False) -> Generator[Action, None, str]:
        """Look the subject up, and return its name or, `astray`, its near miss's."""
        yield from self.look_up(page)
        return self.near_miss.name if astray else steps.heading(page)


@dataclass(frozen=True)
class Measure:
    """A column of a list article, and the words for having the most of it."""

    kind: str
    plural: str
    label: str
    most: str


MEASURES = (
    Measure("national park", "national parks", "Area", "largest area"),
    Measure("stadium", "stadiums", "Capacity", "largest capacity"),
    Measure("university", "universities", "Students", "highest number of students"),
    Measure("museum", "museums", "Annual visitors", "highest number of annual visitors"),
    Measure("library", "libraries", "Volumes", "highest number of volumes"),
    Measure("monument", "monuments", "Height", "greatest height"),
    Measure("theatre", "theatres", "Seats", "highest number of seats"),
    Measure("hospital", "hospitals", "Beds", "highest number of beds"),
)


def _trail(world: World, words: str, start: Subject, labels: Sequence[str], near_miss: Subject, *more: Premise) -> Clue:
    """The clue that is followed from one article through the links of its infobox."""

    def look_up(page: Page) -> Steps:
        yield from steps.open_article(page, start.title)
        yield from steps.follow(page, *labels)

    subject = linked(world, start, *labels)
    if subject.name == near_miss.name:
        raise Redraw("the near miss is the subject itself")
    return Clue(words, subject, near_miss, look_up, more)


def _film_and_rival(world: World, rng: Random) -> tuple[Subject, Subject]:
    """The rival is its remake or its original, if it has one."""
    films = of_kind(world, "film")
    film, other = draw_several(rng, films, 2)
    return film, next((each for each in films if each.name == film.name and each is not film), other)


def home_ground(world: World, rng: Random) -> Clue:
    team, other = draw_several(rng, of_kind(world, "team"), 2)
    miss = linked(world, team, "Former ground") if team["Former ground"] else linked(world, other, "Home ground")
    return _trail(world, f"the present home ground of the {team.name}", team, ["Home ground"], miss)


def champions_ground(world: World, rng: Random) -> Clue:
    season = draw(rng, of_kind(world, "season"))
    words = f"the home ground of the team that won the {season['League']} in {season['Year']}"
    return _trail(
        world, words, season, ["Champions", "Home ground"], linked(world, season, "Runners-up", "Home ground")
    )


def filming_location(world: World, rng: Random) -> Clue:
    film, other = _film_and_rival(world, rng)
    words = f"the landmark at which {the_film(film)} was shot"
    return _trail(world, words, film, ["Filmed at"], linked(world, other, "Filmed at"))


def directors_university(world: World, rng: Random) -> Clue:
    film, _ = _film_and_rival(world, rng)
    words = f"the university that the director of {the_film(film)} attended"
    return _trail(world, words, film, ["Directed by", "Alma mater"], linked(world, film, "Written by", "Alma mater"))


def keeper_of_object(world: World, rng: Random) -> Clue:
    thing, other = draw_several(rng, of_kind(world, "object"), 2)
    words = f"the museum that has the country's oldest surviving {thing.name.lower()}"
    stated = Settled("oldest", because="the article names the one museum")
    return _trail(world, words, thing, ["Oldest example"], linked(world, other, "Oldest example"), stated)


def record_holder(world: World, rng: Random) -> Clue:
    measure, region = draw(rng, MEASURES), draw(rng, REGIONS)
    rivals = [each for each in of_kind(world, measure.kind) if each["Region"] == region]
    rivals.sort(key=lambda each: -read_figure(each[measure.label]))

    def look_up(page: Page) -> Steps:
        yield from steps.search(page, f"List of {measure.plural}")
        rows = [row for row in read_table(page, capitalized(measure.plural)) if row["Region"] == region]
        leader = max(rows, key=lambda row: read_figure(row[measure.label]))
        yield from steps.open_from_table(page, capitalized(measure.plural), leader[capitalized(measure.kind)])

    words = f"the {measure.kind} with the {measure.most} in the {region} region"
    ranked = Ranked(read_figure(each[measure.label]) for each in rivals)
    return Clue(words, rivals[0], draw(rng, rivals[1:2]), look_up, [ranked])


_LANDMARKS: Sequence[Callable[[World, Random], Clue]] = (
    home_ground, champions_ground, filming_location, directors_university, keeper_of_object, record_holder,
)  # fmt: skip


def a_landmark(world: World, rng: Random) -> Clue:
    """One that is on the map too, under the subject's name."""
    return draw(rng, _LANDMARKS)(world, rng)


_CREDITS = {"Directed by": "director", "Written by": "screenwriter", "Music by": "composer"}
_MAKERS = (
    ("stadium", "Architect", "the architect of {}"),
    ("museum", "Architect", "the architect of {}"),
    ("team", "Head coach", "the head coach of the {}"),
    ("company", "Founder", "the founder of the company {}"),
)


def a_person(world: World, rng: Random) -> Clue:
    if rng.random() < 0.5:
        (film, _), (credit, other) = _film_and_rival(world, rng), draw_several(rng, _CREDITS, 2)
        words = f"the {_CREDITS[credit]} of {the_film(film)}"
        return _trail(world, words, film, [credit], linked(world, film, other))
    kind, label, pattern = draw(rng, _MAKERS)
    work, rival = draw_several(rng, of_kind(world, kind), 2)
    return _trail(world, pattern.format(work.name), work, [label], linked(world, rival, label))
