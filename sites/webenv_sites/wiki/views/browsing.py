"""Ways to articles other than search: categories, the index, and what links to an article."""

from string import ascii_uppercase

from starlette.responses import Response

from webenv_sites.kit import PAGE, Fields, NotFound, Router, Visit, paginate
from webenv_sites.kit.fields import Choice
from webenv_sites.wiki.addresses import title_in
from webenv_sites.wiki.articles import find_article

router = Router()

_PAGE_SIZE = 60
_INITIALS = {"0-9": "[0-9]*", **{letter: f"[{letter}{letter.lower()}]*" for letter in ascii_uppercase}}
_INITIALS["Other"] = "[^0-9A-Za-z]*"
_INDEX: Fields = {"letter": Choice("Letter", options=list(_INITIALS), required=False), "page": PAGE}
_SUBCATEGORIES = """
SELECT name, (SELECT count(*) FROM members WHERE category = c.name) AS articles,
    (SELECT count(*) FROM categories WHERE parent = c.name) AS subcategories
FROM categories c WHERE parent IS ? ORDER BY name
"""
_LINKING = """
SELECT DISTINCT title FROM links CROSS JOIN articles ON id = source_id
WHERE target IN (SELECT ?1 UNION SELECT title FROM redirects WHERE article_id = ?2)
"""


@router.get("/categories")
def categories(visit: Visit) -> Response:
    tops = visit.db.all(_SUBCATEGORIES, None)
    return visit.render("categories.html", tops=[(top, visit.db.all(_SUBCATEGORIES, top.name)) for top in tops])


@router.get("/category/{segment}")
def category(visit: Visit, segment: str) -> Response:
    found = visit.find("categories", name=title_in(segment))
    above = [found]
    while above[0].parent:
        above.insert(0, visit.find("categories", name=above[0].parent))
    members = "SELECT title FROM members CROSS JOIN articles ON id = article_id WHERE category = ?"
    page = paginate(visit.db, visit.filters({"page": PAGE}), members, found.name, order="title", size=_PAGE_SIZE)
    below = visit.db.all(_SUBCATEGORIES, found.name)
    return visit.render("category.html", category=found, above=above[:-1], below=below, page=page)


@router.get("/all")
def index(visit: Visit) -> Response:
    filters = visit.filters(_INDEX)
    sql, pattern = "SELECT title FROM articles WHERE title GLOB ?", _INITIALS.get(filters["letter"], "*")
    page = paginate(visit.db, filters, sql, pattern, order="title", size=_PAGE_SIZE)
    return visit.render("index.html", filters=filters, page=page, letters=_INITIALS)


@router.get("/links/{segment:path}")
def what_links_here(visit: Visit, segment: str) -> Response:
    if not (article := find_article(visit.db, title_in(segment))):
        raise NotFound("No article has that title.")
    filters = visit.filters({"page": PAGE})
    page = paginate(visit.db, filters, _LINKING, article.title, article.id, order="title", size=_PAGE_SIZE)
    aliases = visit.db.column("SELECT title FROM redirects WHERE article_id = ? ORDER BY 1", article.id)
    return visit.render("links.html", article=article, page=page, aliases=aliases)
