"""Notable people. Other writers take them on and note what they did, and their articles are written last."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import isqrt
from random import Random

from webenv_sites.kit.chance import Weighted, between, pick
from webenv_sites.kit.dates import long_date
from webenv_sites.kit.people import population
from webenv_sites.kit.places import CITIES
from webenv_sites.kit.prose import capitalized, slugify
from webenv_sites.wiki.articles import Article, Section
from webenv_sites.wiki.seed.book import LAST_YEAR, Book, ref, words

ANY_CITY = Weighted((city, isqrt(city.population)) for city in CITIES)
_WORKING_AGES = range(25, 71)
_NAMESAKE_SHARE = 0.05


@dataclass(eq=False)
class Figure:
    name: str
    surname: str
    role: str
    born: date
    qualifier: str
    deeds: list[str] = field(default_factory=list)
    """Sentences for the article's lead."""
    facts: dict[str, str] = field(default_factory=dict)
    tables: dict[str, list[list[str]]] = field(default_factory=dict)

    @property
    def link(self) -> str:
        return ref(self.name, self.qualifier)

    def note(self, heading: str, row: dict[str, str]) -> None:
        """Add a row to the table of one of their sections."""
        self.tables.setdefault(heading, [list(row)]).append(list(row.values()))


class People:
    def __init__(self, book: Book, scale: int) -> None:
        self._book, self._rng = book, book.stream("people")
        self._public = population(book.world_seed)
        self._names = {slugify(person.name) for person in self._public}
        self._roles: defaultdict[str, set[str]] = defaultdict(set)
        self._figures: list[Figure] = []
        self._pools = {
            role: [self._invent(role, first + (last - first) * place // count) for place in range(count)]
            for role, (first, last, usual) in words("people")["pools"].items()
            for count in [usual * (1 if role == "architect" else scale)]
        }

    def at_work(self, rng: Random, role: str, year: int, count: int = 1) -> list[Figure]:
        """Different people from a role's pool, who were of working age in that year."""
        able = [figure for figure in self._pools[role] if year - figure.born.year in _WORKING_AGES]
        return [able.pop(int(rng.random() * len(able))) for _ in range(count)]

    def new(self, role: str, year: int) -> Figure:
        """Someone who was in their prime in that year."""
        return self._invent(role, year - between(self._rng, 30, 52))

    def adopt(self, figure: Figure) -> Figure:
        self._figures.append(figure)
        self._roles[figure.name].add(figure.role)
        return figure

    def write_lives(self) -> None:
        universities = self._book.of_kind("university")
        alumni: defaultdict[Article, list[list[str]]] = defaultdict(list)
        for figure in sorted(self._figures, key=lambda figure: slugify(figure.name)):
            graduated = figure.born.year + between(self._rng, 21, 24)
            old_enough = [each for each in universities if int(each.facts["Founded"]) < graduated - 4]
            university = pick(self._rng, old_enough) if old_enough and self._rng.random() < 0.75 else None
            occupation = self._write_life(figure, university, graduated).facts["Occupation"]
            if university:
                alumni[university].append([figure.link, occupation, str(graduated)])
        for university, rows in alumni.items():
            university.sections.append(Section("Notable alumni", table=[["Name", "Occupation", "Graduated"], *rows]))

    def _invent(self, role: str, year: int) -> Figure:
        """They are none of the sites' users. A few share their name with someone of another role."""
        rng = self._rng
        twin = pick(rng, self._figures) if self._figures and rng.random() < _NAMESAKE_SHARE else None
        if twin and twin.role != "programmer" and role not in self._roles[twin.name]:
            name, surname = twin.name, twin.surname
        else:
            name, surname = self._fresh_name()
        return self.adopt(Figure(name, surname, role, date(year, 1, 1) + timedelta(between(rng, 0, 364)), role))

    def _fresh_name(self) -> tuple[str, str]:
        while True:
            surname = pick(self._rng, self._public).last_name
            name = f"{pick(self._rng, self._public).first_name} {surname}"
            if slugify(name) not in self._names:
                self._names.add(slugify(name))
                return name, surname

    def _write_life(self, figure: Figure, university: Article | None, graduated: int) -> Article:
        rng, trade = self._rng, words("people")["trades"][figure.role]
        died = figure.born + timedelta(between(rng, 76 * 366, 98 * 365))
        is_living = died.year > LAST_YEAR
        facts = {
            "Born": long_date(figure.born),
            "Birthplace": ref(ANY_CITY.pick(rng).name, "city"),
            "Died": "" if is_living else long_date(died),
            "Occupation": capitalized(figure.role),
            "Alma mater": university.link if university else "",
            **figure.facts,
        }
        article = self._book.write(
            rng,
            "people.person",
            figure.name,
            facts,
            figure.qualifier,
            surname=capitalized(figure.surname),
            role=figure.role,
            year=str(figure.born.year),
            decade=f"{figure.born.year // 10}0s",
            dates=f"born {facts['Born']}" if is_living else f"{facts['Born']} – {facts['Died']}",
            tense="is" if is_living else "was",
            graduated=str(graduated) if university else "",
            subject=pick(rng, trade["subjects"]),
            start=pick(rng, trade["starts"]),
            manner=pick(rng, trade["manners"]),
            group=trade["category"],
            deeds=" ".join(figure.deeds),
        )
        article.kind = figure.role
        article.sections += [Section(heading, table=rows) for heading, rows in figure.tables.items()]
        return article
