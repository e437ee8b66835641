"""Films and their studios. Each credit also goes into its holder's filmography."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from webenv_sites.kit.chance import between, pick, shuffled
from webenv_sites.kit.dates import long_date
from webenv_sites.kit.prose import Grammar, capitalized, series
from webenv_sites.wiki.articles import Article, Section
from webenv_sites.wiki.seed.book import LAST_YEAR, Book, ref, table_of, words
from webenv_sites.wiki.seed.people import ANY_CITY, Figure, People

YEARS = range(1975, LAST_YEAR + 1)
_REMAKE_SHARE = 0.06


@dataclass(frozen=True)
class Film:
    article: Article
    year: int
    director: Figure
    composer: Figure
    cast: Sequence[Figure]
    """The lead first."""


def write_films(book: Book, people: People, scale: int) -> list[Film]:
    """Returns them in order of release."""
    rng, titles = book.stream("films"), Grammar(words("films")["grammar"])
    settings = book.of_kind("park", "national park", "station", "museum", "theatre", "monument", "library", "zoo")
    films: list[Film] = []
    by_name: defaultdict[str, list[Film]] = defaultdict(list)
    for year in YEARS:
        standing = [place for place in settings if _year_of(place) < year - 1]
        old = [made[0] for made in by_name.values() if len(made) == 1 and made[0].year < year - 12]
        for day in sorted(between(rng, 5, 325) for _ in range(between(rng, 7, 11) * scale)):
            original = old.pop(int(rng.random() * len(old))) if old and rng.random() < _REMAKE_SHARE else None
            name = original.article.name if original else ""
            while not name or (name in by_name and not original):
                name = titles.expand("{title}", rng)
            released = date(year, 1, 1) + timedelta(day)
            films.append(_write_film(book, rng, people, name, released, pick(rng, standing), original))
            by_name[name].append(films[-1])
    for place in settings:
        if shot := [film.article for film in films if film.article.facts["Filmed at"] == place.link]:
            place.sections.append(Section("In film", f"Scenes of {series(map(_dated, shot))} were shot here."))
    for name in words("films")["studios"]:
        facts = {"Founded": str(between(rng, 1912, 1970)), "Headquarters": ref(ANY_CITY.pick(rng).name, "city")}
        studio = book.write(rng, "films.studio", name, facts)
        own = [film.article for film in films if film.article.facts["Studio"] == studio.link]
        studio.sections.append(Section("Films", table=table_of(own, "Title", "Released", "Directed by")))
    return films


def _year_of(place: Article) -> int:
    return int(place.facts[words("landmarks")[place.kind]["began"][0]])


def _dated(film: Article) -> str:
    return f"{film.link} ({film.facts['Released'][-4:]})"


def _millions(tenths: int) -> str:
    return f"${tenths // 10}.{tenths % 10} million"


def _write_film(
    book: Book, rng: Random, people: People, name: str, released: date, setting: Article, original: Film | None
) -> Film:
    year, lore = released.year, words("films")
    director, writer, composer = (
        people.at_work(rng, role, year)[0] for role in ("film director", "writer", "composer")
    )
    cast, parts = people.at_work(rng, "actor", year, between(rng, 3, 5)), shuffled(rng, lore["parts"])
    genre = original.article.facts["Genre"].lower() if original else pick(rng, list(lore["plots"]))
    budget = between(rng, 8, 60 + 9 * (year - YEARS[0]))
    facts = {
        "Directed by": director.link,
        "Written by": writer.link,
        "Starring": ", ".join(actor.link for actor in cast),
        "Music by": composer.link,
        "Studio": ref(pick(rng, lore["studios"]), "studio"),
        "Genre": capitalized(genre),
        "Released": long_date(released),
        "Running time": f"{between(rng, 81, 168)} minutes",
        "Filmed at": setting.link,
        "Budget": _millions(budget),
        "Box office": _millions(budget * between(rng, 40, 520) // 100) if rng.random() < 0.85 else "",
    }
    article = book.write(
        rng,
        "films.film",
        name,
        facts,
        f"{year} film",
        year=str(year),
        sort=genre,
        stars=series(actor.link for actor in cast),
        plot=Grammar(lore["grammar"]).expand(pick(rng, lore["plots"][genre]), rng, hero=parts[0], other=parts[1]),
        original=_dated(original.article) if original else "",
        town=setting.facts["City"],
    )
    roles = [[actor.link, f"The {part}"] for actor, part in zip(cast, parts, strict=False)]
    article.sections.insert(1, Section("Cast", table=[["Actor", "Role"], *roles]))
    credit = {"Year": str(year), "Title": article.link}
    director.note("Filmography", credit | {"Genre": facts["Genre"], "Studio": facts["Studio"]})
    for maker in (writer, composer):
        maker.note("Filmography", credit | {"Director": director.link})
    for actor, (_, role) in zip(cast, roles, strict=True):
        actor.note("Filmography", credit | {"Role": role, "Director": director.link})
    return Film(article, year, director, composer, cast)
