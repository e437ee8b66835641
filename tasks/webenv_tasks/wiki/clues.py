"""Ways for a goal to describe a landmark or a person without naming them, so that the wiki has to be read.

Each is a `Pick` whose words fill `{place}` or `{person}`, and whose way ends on an article.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from webenv.premises import Clause, Incidental, Premise, Ranked, Require, Selection, Settled
from webenv.solution import Page, Solution, Steps
from webenv.task import Redraw
from webenv.world import World
from webenv_sites.kit.places import REGIONS
from webenv_sites.kit.prose import capitalized
from webenv_tasks.kit import Pick, StepsTo, draw, draw_several, draw_valid, read_table
from webenv_tasks.wiki import steps
from webenv_tasks.wiki.records import Subject, linked, of_kind, read_figure, release_year, section_rows, the_film


def identify(page: Page, pick: Pick[Subject, None], miss: bool = False) -> StepsTo[str]:
    """Look the target up, and return its name or, with `miss`, its near miss's."""
    yield from pick.find(page)
    return pick.near_miss.name if miss else steps.heading(page)


@dataclass(frozen=True)
class Measure:
    """A column of a list article, and the words for having the most of it."""

    kind: str
    plural: str
    label: str
    most: str

    def listed(self, world: World) -> list[Subject]:
        """In the order of the list article."""
        by_name = {each.name: each for each in of_kind(world, self.kind)}
        rows = section_rows(world, f"List of {self.plural}", capitalized(self.plural))
        return [by_name[row[capitalized(self.kind)]] for row in rows]

    def of(self, subject: Subject) -> int:
        return read_figure(subject[self.label])

    def ranking(self, subjects: Iterable[Subject]) -> list[Subject]:
        return sorted(subjects, key=self.of, reverse=True)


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


def _pick(
    words: Mapping[str, str], target: Subject, near_miss: Subject, look_up: Solution, *premises: Premise
) -> Pick[Subject, None]:
    """`look_up` ends on the target's article. The near miss's is opened by its title."""

    def find(page: Page, miss: bool = False) -> StepsTo[None]:
        yield from steps.open_article(page, near_miss.title) if miss else look_up(page)

    return Pick(target=target, near_miss=near_miss, words=words, premises=premises, find=find)


def _by_links(
    world: World,
    words: Mapping[str, str],
    start: Subject,
    labels: Sequence[str],
    near_miss: Subject,
    *premises: Premise,
) -> Pick[Subject, None]:
    """The subject that is reached from an article through the links with these labels in the infoboxes."""

    def look_up(page: Page) -> Steps:
        yield from steps.open_article(page, start.title)
        yield from steps.follow(page, *labels)

    target = linked(world, start, *labels)
    if target.name == near_miss.name:
        raise Redraw("the near miss is the subject itself")
    return _pick(words, target, near_miss, look_up, *premises)


def _film_and_rival(world: World, rng: Random) -> tuple[Subject, Subject]:
    """If the film has namesakes, the rival is one of them, to which a search without the year may lead."""
    films = of_kind(world, "film")
    film, other = draw_several(rng, films, 2)
    namesakes = [each for each in films if each.name == film.name and each is not film]
    return film, rng.choice(namesakes) if namesakes else other


def _year_matters(world: World, film: Subject, rival: Subject, *labels: str) -> list[Premise]:
    if film.name != rival.name:
        return []
    return [Clause(str(release_year(film)), linked(world, film, *labels), linked(world, rival, *labels))]


def home_ground(world: World, rng: Random) -> Pick[Subject, None]:
    team, other = draw_several(rng, of_kind(world, "team"), 2)
    miss = linked(world, team, "Former ground") if team["Former ground"] else linked(world, other, "Home ground")
    ground = "present home ground" if team["Former ground"] else "home ground"
    return _by_links(world, {"place": f"the {ground} of the {team.name}"}, team, ["Home ground"], miss)


def champions_ground(world: World, rng: Random) -> Pick[Subject, None]:
    seasons = of_kind(world, "season")

    def year_matters(season: Subject) -> list[Clause]:
        first, *_, latest = (each for each in seasons if each["League"] == season["League"])
        return [Clause(season["Year"], season["Champions"], other["Champions"]) for other in (first, latest)]

    season = draw_valid(world, rng, seasons, year_matters)
    words = {"place": f"the home ground of the team that won the {season['League']} in {season['Year']}"}
    ground, miss = (linked(world, season, place, "Home ground") for place in ("Champions", "Runners-up"))

    def look_up(page: Page) -> Steps:
        yield from steps.open_article(page, season["League"])
        link = steps.season_link(page, season["Year"])
        assert link
        yield page.click(link)
        yield from steps.follow(page, "Champions", "Home ground")

    return _pick(words, ground, miss, look_up, *year_matters(season), Require("the grounds differ", ground != miss))


def filming_location(world: World, rng: Random) -> Pick[Subject, None]:
    film, other = _film_and_rival(world, rng)
    words = {"place": f"the landmark at which {the_film(film)} was shot"}
    miss = linked(world, other, "Filmed at")
    return _by_links(world, words, film, ["Filmed at"], miss, *_year_matters(world, film, other, "Filmed at"))


def directors_university(world: World, rng: Random) -> Pick[Subject, None]:
    film, other = _film_and_rival(world, rng)
    words = {"place": f"the university that the director of {the_film(film)} attended"}
    labels = ("Directed by", "Alma mater")
    miss = linked(world, film, "Written by", "Alma mater")
    return _by_links(world, words, film, labels, miss, *_year_matters(world, film, other, *labels))


def keeper_of_object(world: World, rng: Random) -> Pick[Subject, None]:
    thing, other = draw_several(rng, of_kind(world, "object"), 2)
    words = {"place": f"the museum that has the country's oldest surviving {thing.name.lower()}"}
    reason = "it is the name of a fact, for which the article gives one museum"
    stated: list[Premise] = [Settled("oldest", because=reason), Incidental("that has", "oldest", because=reason)]
    return _by_links(world, words, thing, ["Oldest example"], linked(world, other, "Oldest example"), *stated)


def record_holder(world: World, rng: Random) -> Pick[Subject, None]:
    measure = draw(rng, MEASURES)
    listed = measure.listed(world)

    def premises(region: str) -> tuple[Selection[Subject], Ranked]:
        chosen = Selection(
            listed,
            {region: lambda each: each["Region"] == region},
            result=lambda rivals: max(rivals, key=measure.of),
            rank=measure.most,
        )
        return chosen, Ranked(map(measure.of, chosen.rows))

    region = draw_valid(world, rng, REGIONS, premises)
    chosen, ranked = premises(region)
    holder, runner_up, *_ = measure.ranking(chosen.rows)

    def look_up(page: Page) -> Steps:
        yield from steps.open_list(page, measure.plural)
        rows = [row for row in read_table(page, capitalized(measure.plural)) if row["Region"] == region]
        leader = max(rows, key=lambda row: read_figure(row[measure.label]))
        yield from steps.open_from_table(page, capitalized(measure.plural), leader[capitalized(measure.kind)])

    words = {"place": f"the {measure.kind} with the {measure.most} in the {region} region"}
    return _pick(words, holder, runner_up, look_up, chosen, ranked)


_LANDMARKS: Sequence[Callable[[World, Random], Pick[Subject, None]]] = (
    home_ground, champions_ground, filming_location, directors_university, keeper_of_object, record_holder,
)  # fmt: skip


def pick_landmark(world: World, rng: Random) -> Pick[Subject, None]:
    """A landmark that is on the map too, under the subject's name."""
    return draw(rng, _LANDMARKS)(world, rng)


_CREDITS = {"Directed by": "director", "Written by": "screenwriter", "Music by": "composer"}
_MAKERS = (
    ("stadium", "Architect", "the architect of {}"),
    ("museum", "Architect", "the architect of {}"),
    ("team", "Head coach", "the head coach of the {}"),
    ("company", "Founder", "the founder of the company {}"),
)


def pick_person(world: World, rng: Random) -> Pick[Subject, None]:
    """A person who is known only by their work."""
    if rng.random() < 0.5:
        film, rival = _film_and_rival(world, rng)
        credit, other = draw_several(rng, _CREDITS, 2)
        words = {"person": f"the {_CREDITS[credit]} of {the_film(film)}"}
        return _by_links(
            world, words, film, [credit], linked(world, film, other), *_year_matters(world, film, rival, credit)
        )
    kind, label, pattern = draw(rng, _MAKERS)
    work, rival = draw_several(rng, of_kind(world, kind), 2)
    return _by_links(world, {"person": pattern.format(work.name)}, work, [label], linked(world, rival, label))
