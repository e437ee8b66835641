"""Searching posts and comments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.forum.listings import (
    COMMENT_ORDERS,
    COMMENT_SHOWS,
    POST_ORDERS,
    POST_RELEVANCE,
    POST_SHOWS,
    comments_by_id,
    hide_blocked,
    page_of_comments,
    page_of_posts,
    posts_by_id,
    sort_field,
)
from webenv_sites.forum.views.forums import forums_about
from webenv_sites.forum.views.members import members_named
from webenv_sites.forum.views.naming import Name, named_forum, named_member
from webenv_sites.kit import PAGE, Fields, Filters, Page, Router, Visit, Where, match_words, search_index
from webenv_sites.kit.fields import Choice, Text

router = Router()

_MOST_NEAR = 10
_SEARCH: Fields = {
    "q": Text("Words", required=False, longest=300),
    "in": Choice("Search in", options={"posts": "Posts", "comments": "Comments"}, required=False, default="posts"),
    "forum": Name("Forum", required=False),
    "author": Name("Author", required=False),
    "sort": sort_field(["relevance", "new", "top"], "relevance"),
    "page": PAGE,
}


@dataclass(frozen=True)
class _Searched:
    """How posts, or comments, are searched."""

    table: str
    alias: str
    index: str
    relevance: str
    orders: Mapping[str, str]
    showing: str
    """SQL to follow the table, which keeps the rows that lists show."""
    page_of: Callable[..., Page]
    by_id: Callable[[Visit, list[int]], list[Row]]


_POSTS = _Searched(
    "posts", "p", "post_search", POST_RELEVANCE, POST_ORDERS, f"WHERE {POST_SHOWS}", page_of_posts, posts_by_id
)
_COMMENTS = _Searched(
    "comments",
    "c",
    "comment_search",
    "rank",
    COMMENT_ORDERS,
    f"CROSS JOIN posts p ON p.id = c.post_id WHERE {COMMENT_SHOWS}",
    page_of_comments,
    comments_by_id,
)


@router.get("/search")
def search(visit: Visit) -> Response:
    filters = visit.filters(_SEARCH)
    forum = named_forum(visit, filters)
    author = named_member(visit, filters, "author")
    words = filters["q"]
    if filters.errors or not (words or author):
        return visit.render("search.html", filters=filters, page=None)
    searched = _POSTS if filters["in"] == "posts" else _COMMENTS
    page = _exact(visit, searched, filters, _narrowed(visit, searched, forum, author))
    extras: dict[str, object] = {"near": [], "corrected": "", "forums": [], "members": []}
    if words and page.number == page.last:
        extras |= _near(visit, searched, words, _narrowed(visit, searched, forum, author))
    if words and page.number == 1 and not (forum or author):
        extras |= {"forums": forums_about(visit, words), "members": members_named(visit, words)}
    return visit.render("search.html", filters=filters, page=page, **extras)


def _narrowed(visit: Visit, searched: _Searched, forum: Row | None, author: Row | None) -> Where:
    where = Where()
    if forum:
        where.add("p.forum_id = ?", forum.id)
    if author:
        where.add(f"{searched.alias}.author_id = ?", author.id)
    else:
        hide_blocked(visit, where, f"{searched.alias}.author_id")
    return where


def _exact(visit: Visit, searched: _Searched, filters: Filters, where: Where) -> Page:
    alias = searched.alias
    source = f"{searched.table} {alias}"
    usual_order = searched.orders["new"]
    if filters["q"]:
        source = f"{searched.index} CROSS JOIN {source} ON {alias}.id = {searched.index}.rowid"
        where.add(f"{searched.index} MATCH ?", match_words(filters["q"]))
        usual_order = f"{searched.relevance}, {alias}.id DESC"
    order = searched.orders.get(filters["sort"], usual_order)
    return searched.page_of(visit, filters, where, order=order, source=source)


def _near(visit: Visit, searched: _Searched, words: str, where: Where) -> dict[str, object]:
    """The best near matches, which are neither counted nor sorted with the exact ones, and a corrected spelling."""
    found = search_index(visit.db, searched.index, words, score=searched.relevance)
    alias = searched.alias
    source = f"{found} m CROSS JOIN {searched.table} {alias} ON {alias}.id = m.id {searched.showing}"
    order = "m.near, m.score, m.id DESC"
    sql = f"SELECT m.id, m.near FROM {source} AND m.near AND {where} ORDER BY {order} LIMIT {_MOST_NEAR}"
    rows = visit.db.all(sql, *where.parameters)
    # The index also has the words of what was removed, which a correction must not give away.
    corrected = found.corrected if rows and rows[0].near == 1 else ""
    return {"near": searched.by_id(visit, [row.id for row in rows]), "corrected": corrected}
