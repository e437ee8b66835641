"""The articles so far, and how one is written from its facts.

Every title has a qualifier until `namesakes` drops those that are not needed, so a link can be written at any time.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random

from webenv.seeding import stream
from webenv_sites.kit.prose import Grammar, slugify, vocabularies
from webenv_sites.wiki.articles import Article, Section
from webenv_sites.wiki.markup import link, plain

LAST_YEAR = 2024
UNKNOWN = "—"
_key = cache(lambda label: slugify(label, "_"))
words = vocabularies(Path(__file__).parent / "data")


@cache
def _mentioned(pattern: str) -> frozenset[str]:
    return frozenset(re.findall(r"\{(\w+)\}", pattern.lower()))


def ref(name: str, qualifier: str) -> str:
    return link(f"{name} ({qualifier})")


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def table_of(articles: Iterable[Article], heading: str, *labels: str) -> list[list[str]]:
    """A row for each article, with these facts of its infobox."""
    rows = ([article.link, *(article.facts.get(label, UNKNOWN) for label in labels)] for article in articles)
    return [[heading, *labels], *rows]


class Book:
    def __init__(self, world_seed: int) -> None:
        self.world_seed = world_seed
        self.articles: list[Article] = []

    def stream(self, subject: str) -> Random:
        return stream(self.world_seed, "wiki", subject)

    def of_kind(self, *kinds: str) -> list[Article]:
        """In alphabetical order."""
        return sorted((each for each in self.articles if each.kind in kinds), key=lambda each: slugify(each.title))

    def add(self, article: Article) -> Article:
        self.articles.append(article)
        return article

    def write(
        self, rng: Random, outline: str, name: str, facts: Mapping[str, str], qualifier: str = "", **more: str
    ) -> Article:
        """An article from an outline such as `films.film`: a file of `data`, and a table in it, which is the kind.

        An outline has a `summary`, a `lead`, `sections` and `categories`. Their patterns may mention `{name}`, `more`,
        and the facts (`Directed by` as `{directed_by}`), so the prose cannot disagree with the infobox. An empty fact
        is left out of the infobox, and so is each sentence that mentions it.
        """
        file, kind = outline.split(".")
        plan, grammar = words(file)[kind], Grammar(words(file).get("grammar"))
        known = {"name": name, **{_key(label): value for label, value in facts.items()}, **more}
        unknown = {key for key, value in known.items() if not value}

        def each(patterns: Sequence[str]) -> list[str]:
            return [grammar.expand(one, rng, **known) for one in patterns if unknown.isdisjoint(_mentioned(one))]

        def prose(patterns: Sequence[str]) -> str:
            return " ".join(filter(None, each(patterns)))

        sections = (Section(heading, prose(patterns)) for heading, patterns in plan.get("sections", {}).items())
        article = Article(
            title=f"{name} ({qualifier or kind})",
            kind=kind,
            summary=plain(prose([plan["summary"]])),
            lead=prose(plan["lead"]),
            facts={label: value for label, value in facts.items() if value},
            sections=[section for section in sections if section.text],
            categories=[plain(path) for path in each(plan["categories"])],
        )
        return self.add(article)
