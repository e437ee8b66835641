"""Articles, and how the seed data and templates put them in the wiki."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from webenv.world import Database, Row
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.pictures.traits import Picture, picture_row
from webenv_sites.wiki.markup import link, name_of, plain, targets


@dataclass
class Section:
    heading: str
    text: str = ""
    table: Sequence[Sequence[str]] = ()
    """Rows of cells, of which the first has the headings."""


@dataclass(eq=False)
class Article:
    """The lead, the facts' values and the sections are wikitext: see `markup`."""

    title: str
    kind: str
    summary: str
    lead: str
    facts: dict[str, str] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    """Each with those above it: `Culture/Films/1987 films`."""
    aliases: list[str] = field(default_factory=list)
    """Titles that redirect here."""
    picture: Picture | None = None
    caption: str = ""

    @property
    def name(self) -> str:
        return name_of(self.title)

    @property
    def link(self) -> str:
        return link(self.title)


def add_articles(db: Database, *articles: Article) -> None:
    """Make them readable, findable and linked: `add_articles(world["wiki"], Article("Mug", "object", "A cup", ""))`."""
    batch = Batch()
    for article_id, article in enumerate(articles, db.value("SELECT coalesce(max(id), 0) + 1 FROM articles")):
        picture = _add_picture(db, article.picture) if article.picture else None
        about = {name: vars(article)[name] for name in ("title", "kind", "summary", "lead", "caption")}
        batch.add("articles", id=article_id, picture=picture, **about)
        for position, (label, value) in enumerate(article.facts.items()):
            batch.add("facts", article_id=article_id, position=position, label=label, value=value)
        for position, section in enumerate(article.sections):
            content = {"heading": section.heading, "text": section.text, "grid": json.dumps(section.table)}
            batch.add("sections", article_id=article_id, position=position, **content)
        for alias in article.aliases:
            batch.add("redirects", title=alias, article_id=article_id)
        for path in article.categories:
            batch.add("members", category=_add_category(db, path.split("/")), article_id=article_id)
        text, names = "\n".join(_texts(article)), "\n".join([article.title, *article.aliases])
        for target in {title.lower(): title for title in targets(text)}.values():
            batch.add("links", source_id=article_id, target=target)
        batch.add("article_search", rowid=article_id, names=names, text=plain(text))
        batch.add("title_search", rowid=article_id, names=names)
    batch.write(db)


def set_picture(db: Database, title: str, key: str) -> None:
    """Have an article show another row of `pictures`, also in the lists that show its picture."""
    if not db.update("articles", {"title": title}, picture=key):
        raise LookupError(f"The wiki has no article {title!r}.")


def find_article(db: Database, title: str) -> Row | None:
    """By its title or one that redirects to it, in any letter case."""
    redirected = "SELECT * FROM articles WHERE id = (SELECT article_id FROM redirects WHERE title = ?)"
    return db.first("SELECT * FROM articles WHERE title = ?", title) or db.first(redirected, title)


def _texts(article: Article) -> Iterator[str]:
    yield article.lead
    for section in article.sections:
        yield section.text
        yield from (f"{', '.join(row)}." for row in section.table[1:])
    yield from (f"{label}: {value}." for label, value in article.facts.items())


def _add_picture(db: Database, picture: Picture) -> str:
    row = picture_row(picture)
    db.run("INSERT OR IGNORE INTO pictures VALUES (?, ?)", row["key"], row["traits"])
    return row["key"]


def _add_category(db: Database, names: Sequence[str]) -> str:
    if not db.value("SELECT 1 FROM categories WHERE name = ?", names[-1]):
        db.insert("categories", name=names[-1], parent=_add_category(db, names[:-1]) if names[:-1] else None)
    return names[-1]
