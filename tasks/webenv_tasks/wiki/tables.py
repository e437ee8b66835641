"""Questions that take a table, or several, to answer."""

from collections import Counter
from functools import partial
from random import Random

from webenv.premises import Absent, Clause, Named, Premise, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Number, SetOf, Text
from webenv_sites.kit.prose import capitalized
from webenv_tasks.kit import draw, draw_valid, is_impossible, read_table
from webenv_tasks.wiki import steps
from webenv_tasks.wiki.clues import MEASURES
from webenv_tasks.wiki.records import (
    Subject,
    film_answer,
    films_of,
    linked,
    of_kind,
    read_figure,
    release_year,
    section_rows,
    the_person,
    titled,
)

RANK = (
    "Among the {plural} that were {began} in {year} or {side}, which has the {rank}?",
    "Consider only {plural} {began} in {year} or {side}. Name the one with the {rank}.",
    "Which {kind} has the {rank}, if we count just those {began} in {year} or {side}?",
)
BEGINNINGS = ("Opened", "Founded", "Established", "Unveiled")


@template(family="wiki-list-ranking", kind="answer", version=2, tags=[ERRAND])
def rank_in_list(world: World, rng: Random) -> Task:
    """Rank the older or the newer landmarks of a kind by a figure."""
    measure = draw(rng, MEASURES)
    side = draw(rng, ("earlier", "later"))
    place = rng.randint(0, 2)
    everyone = measure.listed(world)
    began = next(label for label in BEGINNINGS if everyone[0][label])
    rank = ("", "second ", "third ")[place] + measure.most
    table = capitalized(measure.plural)

    def counts(when: str, year: int) -> bool:
        return int(when) <= year if side == "earlier" else int(when) >= year

    def premises(year: int) -> tuple[Selection[Subject], Ranked, Require]:
        chosen = Selection(
            everyone,
            {f"{year} or {side}": lambda each: counts(each[began], year)},
            result=lambda rows: measure.ranking(rows)[: place + 1][-1].name,
            rank=rank,
        )
        ranked = Ranked(map(measure.of, chosen.rows), places=place + 1)
        return chosen, ranked, Require("several count", len(chosen.rows) > 4)

    year = draw_valid(world, rng, [int(each[began]) for each in everyone], premises)
    right = premises(year)[0].result

    def solve(page: Page, sorting: bool = False, careless: bool = False) -> Steps:
        yield from steps.open_list(page, measure.plural)
        for _ in range(2 * sorting):
            yield page.click("button", measure.label)
        rows = [row for row in read_table(page, table) if careless or counts(row[began], year)]
        if not sorting:
            rows.sort(key=lambda row: -read_figure(row[measure.label]))
        name = rows[place][capitalized(measure.kind)]
        yield page.answer(name, evidence=[name])

    words = {"kind": measure.kind, "plural": measure.plural, "began": began.lower()}
    return Task(
        goal=draw_goal(rng, RANK, year=year, side=side, rank=rank, **words),
        checks=[Answer(Text(right), rivals=[each.name for each in everyone if each.name != right])],
        premises=premises(year),
        solution=solve,
        other_solutions=[partial(solve, sorting=True)],
        decoy=partial(solve, careless=True),
    )


TOGETHER = (
    "In which films did both {one} and {other} appear? Give the titles.",
    "List the title of every film whose cast has {one} as well as {other}.",
    "I like to see {one} on screen with {other}. Which films have them both?",
)


def _stars_in(actor: Subject, film: Subject) -> bool:
    return actor.title in film.links("Starring")


@template(family="wiki-combine-tables", kind="answer", tags=[ERRAND])
def films_in_common(world: World, rng: Random) -> Task:
    """Intersect the filmographies of two actors."""
    one = draw(rng, of_kind(world, "actor"))
    films = films_of(world, one, "Starring")
    partners = Counter(title for film in films for title in film.links("Starring") if title != one.title)
    other = titled(world, draw(rng, [title for title, count in partners.items() if count > 1]))
    either = {film.title: film for film in [*films, *films_of(world, other, "Starring")]}
    shared = Selection(either.values(), {actor.name: partial(_stars_in, actor) for actor in (one, other)})

    def solve(page: Page, skipped: int = 0) -> Steps:
        credits = []
        for actor in (one, other):
            yield from steps.open_article(page, actor.title)
            credits.append([(row["Year"], row["Title"]) for row in read_table(page, "Filmography")])
        found = [title for year, title in credits[0] if (year, title) in credits[1]][skipped:]
        yield page.answer("\n".join(found), evidence=found)

    names = [{film.name for film in films_of(world, actor, "Starring")} for actor in (one, other)]
    return Task(
        goal=draw_goal(rng, TOGETHER, one=the_person(one), other=the_person(other)),
        checks=[Answer(SetOf(map(film_answer, shared.rows)))],
        premises=[shared, Require("no remake confuses the titles", len(names[0] & names[1]) == len(shared.rows))],
        solution=solve,
        decoy=partial(solve, skipped=1),
    )


MARATHON = (
    "How many minutes would it take to watch all the films that {name} directed in the {decade}s, back to back?",
    "Add up the running times of the films directed by {name} that were released in the {decade}s.",
    "A festival will show every film of the {decade}s directed by {name}. What is their total running time?",
)


@template(family="wiki-combine-tables", kind="answer", tags=[ERRAND])
def total_running_time(world: World, rng: Random) -> Task:
    """Add up a figure that a filmography does not have: from each film's article, or from the decade's list."""
    director = draw(rng, of_kind(world, "film director"))
    films = films_of(world, director, "Directed by")
    decade = release_year(draw(rng, films)) // 10 * 10
    years = range(decade, decade + 10)
    shown = Selection(
        films,
        {f"{decade}s": lambda film: release_year(film) in years},
        result=lambda rows: sum(read_figure(film["Running time"]) for film in rows),
    )

    def answer(page: Page, lengths: list[str]) -> Steps:
        yield page.answer(str(sum(map(read_figure, lengths))), evidence=lengths)

    def film_by_film(page: Page, skipped: int = 0) -> Steps:
        lengths = []
        yield from steps.open_article(page, director.title)
        titles = [row["Title"] for row in read_table(page, "Filmography") if int(row["Year"]) in years]
        for title in titles[skipped:]:
            yield from steps.open_from_table(page, "Filmography", title)
            lengths.append(steps.infobox(page)["Running time"])
            yield from steps.follow(page, "Directed by")
        yield from answer(page, lengths)

    def from_the_list(page: Page) -> Steps:
        yield from steps.open_list(page, f"films of the {decade}s")
        rows = read_table(page, f"Films of the {decade}s")
        yield from answer(page, [row["Running time"] for row in rows if row["Directed by"] == director.name])

    return Task(
        goal=draw_goal(rng, MARATHON, name=director.name, decade=decade),
        checks=[Answer(Number(shown.result, "minutes"))],
        premises=[
            shown,
            Require("a few of the films count", 2 <= len(shown.rows) <= 4),
            Require("the titles differ", len({film.name for film in films}) == len(films)),
        ],
        solution=film_by_film,
        other_solutions=[from_the_list],
        decoy=partial(film_by_film, skipped=1),
    )


POINTS = (
    "How many league points did the team that {coach} now coaches earn in the {year} season?",
    "{coach} is the head coach of a team. With how many points did that team finish its league's {year} season?",
    "Look up the club whose present head coach is {coach}. What was its points total in the league table of {year}?",
)


@template(family="wiki-combine-tables", kind="answer", version=2, tags=[ERRAND])
def points_in_season(world: World, rng: Random) -> Task:
    """Read a team's row in a league table. The year may be from before there was a league."""
    impossible = is_impossible(rng)
    team = draw(rng, of_kind(world, "team"))
    coach = linked(world, team, "Head coach")
    league = linked(world, team, "League")
    seasons = [row["Season"] for row in section_rows(world, league.title, "Seasons")]
    first, *_, latest = years = [int(title.split()[0]) for title in seasons]

    def season(year: int) -> str:
        return f"{year} {league.name} season"

    def table(year: int) -> dict[str, int]:
        return {row["Team"]: int(row["Points"]) for row in section_rows(world, season(year), "Final table")}

    def premises(year: int) -> list[Premise]:
        if impossible:
            return [Absent("wiki.articles", title=season(year))]
        points = table(year)
        return [
            Named("wiki.articles", title=season(year)),
            Clause(coach.name, points[team.name], without=max(points.values())),
            *(Clause(str(year), points[team.name], without=table(other)[team.name]) for other in (first, latest)),
        ]

    year = draw_valid(world, rng, range(first - 4, first) if impossible else years, premises)

    def solve(page: Page, year: int = year) -> Steps:
        yield from steps.open_article(page, coach.title)
        name = steps.infobox(page)["Team"]
        yield from steps.follow(page, "Team", "League")
        if link := steps.season_link(page, year):
            yield page.click(link)
        else:
            yield page.give_up(evidence=[f"First season | {steps.infobox(page)['First season']}"])
        [row] = [row for row in read_table(page, "Final table") if row["Team"] == name]
        yield page.answer(row["Points"], evidence=[" | ".join(row.values())])

    return Task(
        goal=draw_goal(rng, POINTS, coach=coach.name, year=year),
        checks=[Answer(Number(table(year).get(team.name), "points"))],
        premises=premises(year),
        solution=solve,
        decoy=partial(solve, year=latest),
    )
