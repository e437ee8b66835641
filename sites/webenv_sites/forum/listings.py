"""Lists of posts and of comments: their orders, their pages, and the rows that templates show."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from webenv.world import Row
from webenv.world.clock import stamp
from webenv_sites.forum.rights import blocked_ids
from webenv_sites.kit import PAGE, Filters, Page, Visit, Where, paginate
from webenv_sites.kit.fields import Choice

PAGE_SIZE = 25
POST_ORDERS = {
    "hot": "p.heat DESC, p.id DESC",
    "new": "p.created_at DESC, p.id DESC",
    "top": "p.score DESC, p.id DESC",
    "active": "p.active_at DESC, p.id DESC",
    "controversial": "p.controversy DESC, p.id DESC",
}
POST_RELEVANCE = "bm25(post_search, 5, 1, 1)"
COMMENT_ORDERS = {
    "top": "c.score DESC, c.created_at, c.id",
    "new": "c.created_at DESC, c.id DESC",
    "old": "c.created_at, c.id",
}
WINDOW_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
POST_SHOWS = "p.removal_reason IS NULL"
COMMENT_SHOWS = f"NOT c.deleted AND c.removal_reason IS NULL AND {POST_SHOWS}"

POSTS = """
SELECT p.*, f.name AS forum, u.username AS author,
    (SELECT value FROM post_votes WHERE post_id = p.id AND user_id = ?) AS vote
FROM posts p JOIN forums f ON f.id = p.forum_id JOIN users u ON u.id = p.author_id
"""
COMMENTS = """
SELECT c.*, u.username AS author, (SELECT value FROM comment_votes WHERE comment_id = c.id AND user_id = ?) AS vote
FROM comments c JOIN users u ON u.id = c.author_id
"""

_WINDOWS = {**{name: f"Past {name}" for name in WINDOW_DAYS}, "day": "Past 24 hours", "all": "All time"}
_WINDOW = Choice("Period", options=_WINDOWS, required=False, default="all")


def sort_field(names: Sequence[str], default: str) -> Choice:
    return Choice("Sort by", options={name: name.capitalize() for name in names}, required=False, default=default)


def post_filters(visit: Visit, default: str = "hot") -> Filters:
    """Only the two orders that ignore age have a period."""
    has_window = visit.query.get("sort").strip().lower() in ("top", "controversial")
    window = {"t": _WINDOW} if has_window else {}
    return visit.filters({"sort": sort_field(list(POST_ORDERS), default), **window, "page": PAGE})


def hide_blocked(visit: Visit, where: Where, column: str) -> None:
    if blocked := blocked_ids(visit):
        where.add(f"{column} NOT IN (SELECT value FROM json_each(?))", json.dumps(blocked))


def page_of_posts(
    visit: Visit, filters: Filters, where: Where, *, order: str = "", source: str = "posts p", total: int | None = None
) -> Page:
    """Ids are paged first, so that names and votes are looked up for one page only.

    `total` is the number of posts in `where` over all time, if the caller knows it.
    """
    where.add(POST_SHOWS)
    if days := WINDOW_DAYS.get(filters.values.get("t", "")):
        since = stamp(visit.clock.now - timedelta(days))
        count = f"SELECT count(*) FROM {source} WHERE {where} AND p.created_at >= ?"
        total = visit.db.value(count, *where.parameters, since)
        # A year holds too many posts to sort. The plus sign has SQLite walk the order's index and stop after a page.
        where.add(f"{'+' if days == WINDOW_DAYS['year'] else ''}p.created_at >= ?", since)
    sql, order = f"SELECT p.id FROM {source} WHERE {where}", order or POST_ORDERS[filters["sort"]]
    page = paginate(visit.db, filters, sql, *where.parameters, order=order, size=PAGE_SIZE, total=total)
    return replace(page, rows=posts_by_id(visit, [row.id for row in page.rows]))


def page_of_comments(visit: Visit, filters: Filters, where: Where, *, order: str, source: str = "comments c") -> Page:
    """Comments from any threads, each with its `post`."""
    where.add(COMMENT_SHOWS)
    sql = f"SELECT c.id FROM {source} CROSS JOIN posts p ON p.id = c.post_id WHERE {where}"
    page = paginate(visit.db, filters, sql, *where.parameters, order=order, size=PAGE_SIZE)
    return replace(page, rows=comments_by_id(visit, [row.id for row in page.rows]))


def comments_by_id(visit: Visit, ids: list[int]) -> list[Row]:
    """Each with its `post`."""
    comments = _by_id(visit, f"{COMMENTS} WHERE c.id", ids)
    posts = posts_by_id(visit, [comment.post_id for comment in comments])
    return [Row({**comment, "post": post}) for comment, post in zip(comments, posts, strict=True)]


def posts_by_id(visit: Visit, ids: list[int]) -> list[Row]:
    return _by_id(visit, f"{POSTS} WHERE p.id", ids)


def _by_id(visit: Visit, sql: str, ids: list[int]) -> list[Row]:
    rows = visit.db.all(f"{sql} IN ({', '.join('?' * len(ids))})", visit.user_id, *ids)
    found = {row.id: row for row in rows}
    return [found[id] for id in ids]
