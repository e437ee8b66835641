"""Taking what the wiki says to the code host."""

import csv
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Incidental, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Custom, Matcher, SameText, Satisfies
from webenv_sites.kit.prose import slugify
from webenv_tasks.cross.tabs import tabs_of, with_portal
from webenv_tasks.gitlab import code_steps
from webenv_tasks.gitlab import records as gitlab_records
from webenv_tasks.gitlab.checks import Committed, main_branch, new_project, new_project_holding
from webenv_tasks.gitlab.steps import create_project, open_project
from webenv_tasks.gitlab.words import ON_MAIN
from webenv_tasks.kit import draw, read_table
from webenv_tasks.kit.matchers import Listed
from webenv_tasks.wiki import steps
from webenv_tasks.wiki.records import films_of, of_kind, release_year, section_rows, the_person

FAMILY = "cross-wiki-to-repo"
SITES = with_portal("wiki", "gitlab")
README = "README.md"


def _readme_lists(titles: Sequence[str]) -> Custom:
    listing = Listed(titles, quoted=False)

    def holds_them(project: Row, files: dict[str, bytes]) -> bool:
        if list(files) != [README]:
            return False
        text = files[README].decode(errors="replace").strip()
        return listing.matches(text) or (text[:1] == "#" and listing.matches(text.partition("\n")[2]))

    return new_project_holding(f"the new project to have just a {README}, with {listing}", holds_them)


FILMOGRAPHY = (
    'Create a {visibility} project "{name}" in my personal namespace on the code host. Its only file is README.md,'
    " which lists the titles of {films}, as the wiki has them: one per line, with at most a Markdown heading (#)"
    " above.",
    "On the wiki, look up {films}. Put their titles, a line each, in the README.md of a new {visibility} project of my"
    ' own called "{name}". Apart from a Markdown heading (#), if you like, the file has nothing else, and there are no'
    " other files.",
    'I need a {visibility} repository named "{name}" under my account, holding just a README.md. After an optional'
    " Markdown heading (#), each line is the bare title of one of {films}. The wiki has the list.",
)
CREDITS = (
    ("film director", "Directed by", "directed"),
    ("actor", "Starring", "appeared in"),
    ("composer", "Music by", "wrote the music for"),
)


@template(family=FAMILY, kind="mutate", sites=SITES, version=2)
def create_filmography_project(world: World, rng: Random) -> Task:
    """Make a project whose README lists someone's later films."""
    me, visibility = gitlab_records.regular(world, rng), draw(rng, ("private", "public"))
    kind, credit, verb = draw(rng, CREDITS)
    person = draw(rng, of_kind(world, kind))
    films, name = films_of(world, person, credit), f"{slugify(person.name)}-films"
    year = release_year(draw(rng, films[1:][-7:-2]))
    chosen = Selection(films, {f"{year} or later": lambda film: release_year(film) >= year})
    later = chosen.rows

    def solve(page: Page, year: int = year, with_readme: bool = False) -> Steps:
        yield from steps.open_article(page, person.title)
        titles = [row["Title"] for row in read_table(page, "Filmography") if int(row["Year"]) >= year]
        yield TabFocus(1)
        yield from create_project(page, name, visibility, "Blank project with a README" if with_readme else "")
        if with_readme:
            yield from code_steps.edit_file(page, README)
            titles = [code_steps.editor_text(page), *(f"- {title}" for title in titles)]
        else:
            yield page.click("link", "Add README")
        yield from code_steps.commit(page, "\n".join(titles))

    described = f"the films released in {year} or later that {the_person(person)} {verb}"
    return Task(
        goal=draw_goal(rng, FILMOGRAPHY, name=name, visibility=visibility, films=described),
        user={"gitlab": me.username},
        start=tabs_of(SITES),
        checks=[
            new_project(SameText(name), visibility, main_branch(), owner_id=me.id),
            _readme_lists([film.name for film in later]),
        ],
        premises=[
            chosen,
            Incidental("at most", "Apart from", because="they allow a heading in the file, which the check reads"),
            Require("a few of the films count", 3 <= len(later) <= 7),
            Require("none has a second title that tells it from a remake", all(f.title == f.name for f in later)),
        ],
        solution=solve,
        other_solutions=[partial(solve, with_readme=True)],
        decoy=partial(solve, year=year + 1),
    )


def _csv_of(rows: Sequence[Sequence[str]]) -> Matcher:
    def holds_them(text: str | None) -> bool:
        lines = [line for line in (text or "").splitlines() if line.strip()]
        try:
            found = list(csv.reader(lines, skipinitialspace=True))
        except csv.Error:
            return False
        if list(map(len, found)) != list(map(len, rows)):
            return False
        pairs = (pair for row, wanted in zip(found, rows, strict=True) for pair in zip(row, wanted, strict=True))
        return all(SameText(wanted).matches(cell) for cell, wanted in pairs)

    return Satisfies("holding the lines " + "; ".join(map(",".join, rows)), holds_them)


WINNERS = (
    'Add the file "{path}" to {project} on the code host. Under the header line "{header}" it has a row for each year'
    " from {first} to {last} (both included), in that order, with {what}. The wiki knows.",
    "From the wiki, get {what} for each of the years {first} to {last}, inclusive. Commit them to {project} as a CSV"
    ' file "{path}": the header "{header}", then one row a year, in order of year.',
    '{project} needs a CSV file "{path}" that starts with the line "{header}". Then come the years {first} through'
    " {last}, both included, in rising order, each with {what} according to the wiki.",
)
HONORS = (
    ("award", "Winners", "Winner", "the name of the person who won the {}"),
    ("award", "Winners", "Film", "the title of the film for which the {} was won"),
    ("league", "Seasons", "Champions", "the full name of the team that won the {}"),
)


@template(family=FAMILY, kind="mutate", sites=SITES, version=2, tags=[ERRAND])
def commit_winners(world: World, rng: Random) -> Task:
    """Commit some years of an award's or a league's winners as CSV."""
    me, project = gitlab_records.at_work(world, rng, "maintainer")
    kind, table, column, what = draw(rng, HONORS)
    prize = draw(rng, of_kind(world, kind))
    path = f"{column.lower()}.csv"
    header = ["year", column.lower()]

    def by_year(rows: Sequence[dict[str, str]]) -> dict[int, str]:
        """Every first cell begins with the year."""
        return {int(next(iter(row.values()))[:4]): row[column] for row in rows}

    winners = by_year(section_rows(world, prize.title, table))
    count = rng.randint(3, 5)
    start = draw(rng, range(1, len(winners) - count))
    first, *_, last = list(winners)[start : start + count]
    years = Selection(winners, {str(first): lambda year: year >= first, str(last): lambda year: year <= last})

    def solve(page: Page, until: int = last) -> Steps:
        yield from steps.open_article(page, prize.title)
        tables = ([row.cells for row in page.all("row", within=each)] for each in page.all("table"))
        headings, *rows = next(cells for cells in tables if column in cells[0])
        shown = by_year([dict(zip(headings, row, strict=True)) for row in rows])
        lines = [",".join(header), *(f"{year},{name}" for year, name in shown.items() if first <= year <= until)]
        yield TabFocus(1)
        yield from open_project(page, project)
        yield from code_steps.start_file(page, path)
        yield from code_steps.commit(page, "\n".join(lines))

    wanted = [header, *([str(year), winners[year]] for year in years.rows)]
    words = {"header": ",".join(header), "first": first, "last": last, "what": what.format(prize.name)}
    return Task(
        goal=draw_goal(rng, WINNERS, project=project.path, path=path, **words).then(ON_MAIN),
        user={"gitlab": me.username},
        start=tabs_of(SITES),
        checks=[Committed(project, {path: _csv_of(wanted)}, demands=[path, ",".join(header)])],
        premises=[years],
        reads=gitlab_records.whole_project(project),
        solution=solve,
        decoy=partial(solve, until=last - 1),
    )
