"""The Lantern Awards. They are given in December for the films of that same year, so a year has one meaning."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date

from webenv_sites.kit.chance import between, pick, shuffled
from webenv_sites.kit.dates import long_date
from webenv_sites.wiki.articles import Article, Section
from webenv_sites.wiki.markup import link
from webenv_sites.wiki.seed.book import Book, bullets, ref, table_of
from webenv_sites.wiki.seed.films import YEARS, Film
from webenv_sites.wiki.seed.people import Figure

AWARDS = "Lantern Awards"
_NOMINEES = 3
_CATEGORIES: dict[str, Callable[[Film], Figure]] = {
    "Best Director": lambda film: film.director,
    "Best Lead Performance": lambda film: film.cast[0],
    "Best Supporting Performance": lambda film: film.cast[1],
    "Best Score": lambda film: film.composer,
}


def _title(category: str) -> str:
    return f"Lantern Award for {category}"


def write_awards(book: Book, films: Sequence[Film]) -> None:
    rng, theatres = book.stream("awards"), book.of_kind("theatre")
    winners: defaultdict[str, list[list[str]]] = defaultdict(list)
    accolades: defaultdict[Article, list[list[str]]] = defaultdict(list)
    ceremonies = []
    for year in YEARS:
        name, entries, rows = f"{year} {AWARDS}", [film for film in films if film.year == year], []
        when = link(f"{name} (ceremony)", str(year))
        for category, nominee_of in _CATEGORIES.items():
            prize = link(f"{_title(category)} (award)", category)
            nominated = list({nominee_of(film): film for film in shuffled(rng, entries)}.items())[:_NOMINEES]
            winners[category].append([when, nominated[0][0].link, nominated[0][1].article.link])
            for nominee, film in shuffled(rng, nominated):
                result = "Won" if nominee is nominated[0][0] else "Nominated"
                rows.append([prize, nominee.link, film.article.link, result])
                accolades[film.article].append([when, prize, nominee.link, result])
                nominee.note(AWARDS, {"Year": when, "Category": prize, "Film": film.article.link, "Result": result})
        venue = pick(rng, [theatre for theatre in theatres if int(theatre.facts["Opened"]) < year])
        facts = {"Date": long_date(date(year, 12, between(rng, 4, 20))), "Venue": venue.link}
        _, director, film_link = winners["Best Director"][-1]
        more = {"year": str(year), "awards": ref(AWARDS, "awards"), "director": director, "film": film_link}
        ceremonies.append(book.write(rng, "films.ceremony", name, facts, town=venue.facts["City"], **more))
        ceremonies[-1].sections.append(Section("Results", table=[["Category", "Nominee", "Film", "Result"], *rows]))
    for article, rows in accolades.items():
        article.sections.append(Section(AWARDS, table=[["Year", "Category", "Nominee", "Result"], *rows]))
    facts = {"First awarded": str(YEARS[0])}
    prizes = []
    for category, rows in winners.items():
        more = {"awards": ref(AWARDS, "awards"), "holder": rows[-1][1]}
        prizes.append(book.write(rng, "films.award", _title(category), facts, **more))
        prizes[-1].aliases.append(category)
        prizes[-1].sections.append(Section("Winners", table=[["Year", "Winner", "Film"], *rows]))
    book.write(rng, "films.awards", AWARDS, facts).sections += [
        Section("Categories", bullets(prize.link for prize in prizes)),
        Section("Ceremonies", table=table_of(ceremonies, "Ceremony", "Date", "Venue")),
    ]
