"""List articles. Their tables repeat the infoboxes of the articles that they list."""

from collections.abc import Sequence

from webenv_sites.kit.prose import capitalized
from webenv_sites.wiki.articles import Article, Section
from webenv_sites.wiki.seed.book import Book, ref, table_of, words
from webenv_sites.wiki.seed.films import YEARS
from webenv_sites.wiki.seed.geography import COUNTRY

_OTHERS = {
    "cities": ("city", "Region", "Population", "Founded", "Elevation"),
    "teams": ("team", "Sport", "City", "Home ground", "Founded", "League titles"),
    "companies": ("company", "Industry", "Headquarters", "Founded", "Employees"),
    "open-source software": ("software", "Type", "Written in", "First published"),
    "everyday objects": ("object", "First patented", "First made in"),
    "film directors": ("film director", "Born", "Birthplace"),
    "architects": ("architect", "Born", "Birthplace"),
}


def write_lists(book: Book) -> None:
    for kind, plural in words("landmarks")["kinds"].items():
        plan, places = words("landmarks")[kind], book.of_kind(kind)
        labels = ("City", "Region", plan["began"][0], *plan["figures"])
        _write_list(book, plural, places, table_of(places, capitalized(kind), *labels))
    for plural, (kind, *others) in _OTHERS.items():
        _write_list(book, plural, book.of_kind(kind), table_of(book.of_kind(kind), "Name", *others))
    for decade in sorted({year // 10 for year in YEARS}):
        films = [film for film in book.of_kind("film") if int(film.facts["Released"][-4:]) // 10 == decade]
        table = table_of(films, "Title", "Released", "Directed by", "Genre", "Running time", "Box office")
        _write_list(book, f"films of the {decade}0s", films, table)
    teams = book.of_kind("team")
    emblems = [["Team", "Emblem"], *([team.link, "{{" + team.title + "}}"] for team in teams)]
    _write_list(book, "team emblems", teams, emblems)


def _write_list(book: Book, plural: str, listed: Sequence[Article], table: Sequence[Sequence[str]]) -> None:
    lead = f"This is a list of {plural} in {ref(COUNTRY, 'country')}. It has {len(listed)} entries."
    sections = [Section(capitalized(plural), table=table)]
    found = book.add(Article(f"List of {plural} (list)", "list", "List article", lead, {}, sections, ["Lists"]))
    found.aliases.append(f"List of {plural} in {COUNTRY}")
    for article in listed:
        if not any(section.heading == "See also" for section in article.sections):
            article.sections.append(Section("See also", f"- {found.link}"))
