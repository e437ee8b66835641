"""The last pass: a title keeps its qualifier only if another has its name, and then a page tells them apart."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial

from webenv_sites.wiki.articles import Article
from webenv_sites.wiki.markup import link, retargeted
from webenv_sites.wiki.seed.book import bullets

_CLOSING_SECTIONS = {"See also": 1, "External links": 2}


def settle_titles(articles: Sequence[Article]) -> list[Article]:
    """The articles as they are to be stored, and the disambiguation pages."""
    bearers: defaultdict[str, list[Article]] = defaultdict(list)
    for article in articles:
        bearers[article.name.lower()].append(article)
    titles = {each.title: each.title if group[1:] else each.name for group in bearers.values() for each in group}
    relinked = cache(partial(retargeted, retitle=titles.__getitem__))  # Most cells occur many times.
    for article in articles:
        article.title = titles[article.title]
        _rewrite(article, relinked)
        article.aliases = [alias for alias in article.aliases if alias.lower() not in bearers]
        article.sections.sort(key=lambda section: _CLOSING_SECTIONS.get(section.heading, 0))
    return [*articles, *(_disambiguation(group) for group in bearers.values() if group[1:])]


def _rewrite(article: Article, change: Callable[[str], str]) -> None:
    article.lead = change(article.lead)
    article.facts = {label: change(value) for label, value in article.facts.items()}
    for section in article.sections:
        section.text, section.table = change(section.text), [list(map(change, row)) for row in section.table]


def _disambiguation(group: Sequence[Article]) -> Article:
    name = group[0].name
    entries = bullets(f"{link(each.title, each.title)}: {each.summary}" for each in group)
    lead = f"**{name}** may refer to:\n\n{entries}"
    return Article(name, "disambiguation", "Disambiguation page", lead, categories=["Disambiguation pages"])
