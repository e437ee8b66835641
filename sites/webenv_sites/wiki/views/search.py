"""Searching titles and text."""

from markupsafe import Markup, escape
from starlette.responses import JSONResponse, Response

from webenv_sites.kit import PAGE, Fields, Router, Visit, match_words, paginate, search_index
from webenv_sites.kit.fields import Checkbox, Choice, Text
from webenv_sites.wiki.addresses import article_path
from webenv_sites.wiki.articles import find_article

router = Router()

_LONGEST_SEARCH = 300
_SUGGESTIONS = 8
_SHORT_WORD = 3
_RELEVANCE = "bm25(article_search, 25, 1)"
_ORDERS = {"relevance": "score, a.id", "title": "a.title"}
_SEARCH: Fields = {
    "q": Text("Words", required=False, longest=_LONGEST_SEARCH),
    "in": Choice("Search in", options={"text": "All text", "titles": "Titles only"}, required=False, default="text"),
    "sort": Choice(
        "Sort by", options={"relevance": "Relevance", "title": "Title"}, required=False, default="relevance"
    ),
    "go": Checkbox("Open the article of that title"),
    "page": PAGE,
}


@router.get("/search")
def search(visit: Visit) -> Response:
    filters = visit.filters(_SEARCH)
    if filters.errors or not filters["q"]:
        return visit.render("search.html", filters=filters, page=None)
    exact = find_article(visit.db, filters["q"])
    if filters["go"]:
        return visit.redirect(article_path(filters["q"]) if exact else filters.url(go=None))
    columns = "names" if filters["in"] == "titles" else ""
    matches = search_index(visit.db, "article_search", filters["q"], score=_RELEVANCE, columns=columns)
    counts = visit.db.one(f"SELECT count(*) AS total, count(*) FILTER (WHERE near) AS near FROM {matches}")
    sql = f"SELECT a.id, title, summary, near FROM {matches} m CROSS JOIN articles a ON a.id = m.id"
    page = paginate(visit.db, filters, sql, order=f"near, {_ORDERS[filters['sort']]}", size=20, total=counts.total)
    every_word = match_words(filters["q"])
    any_word = _any_word(matches.corrected or filters["q"])
    excerpts = {row.id: _excerpt(visit, any_word if row.near else every_word, row.id) for row in page.rows}
    found = {"page": page, "near": counts.near, "corrected": matches.corrected, "excerpts": excerpts}
    return visit.render("search.html", filters=filters, exact=exact, **found)


def _any_word(text: str) -> str:
    """An FTS5 query for rows with a word that is or begins with one of these. Short ones would begin too many."""
    return " OR ".join(match_words(word, prefix=len(word) > _SHORT_WORD) for word in text.split())


def _excerpt(visit: Visit, query: str, article_id: int) -> Markup:
    """With the words that were searched for in bold."""
    sql = "SELECT snippet(article_search, 1, char(2), char(3), '…', 26) FROM article_search(?) WHERE rowid = ?"
    text = escape(visit.db.value(sql, query, article_id) or "")
    return text.replace("\x02", Markup("<b>")).replace("\x03", Markup("</b>"))


@router.get("/suggest")
def suggest(visit: Visit) -> Response:
    """Titles that begin with the text come first. An article is also found by the titles that redirect to it."""
    text = " ".join(visit.query.get("q")[:_LONGEST_SEARCH].split())
    titles = visit.db.column(
        "SELECT title FROM title_search(?1) CROSS JOIN articles ON id = title_search.rowid"
        " ORDER BY instr(lower(title), lower(?2)) != 1, length(title), title LIMIT ?3",
        match_words(text, prefix=True),
        text,
        _SUGGESTIONS,
    )
    return JSONResponse([{"label": title, "url": article_path(title)} for title in titles])
