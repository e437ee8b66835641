"""Profiles, replies to oneself, and blocking."""

from typing import Any

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.forum.listings import (
    COMMENT_ORDERS,
    COMMENT_SHOWS,
    POST_SHOWS,
    hide_blocked,
    page_of_comments,
    page_of_posts,
    post_filters,
    sort_field,
)
from webenv_sites.forum.rights import blocked_ids
from webenv_sites.kit import PAGE, Refusal, Router, Visit, Where

router = Router()

_TOTALS = "SELECT count(*) AS count, coalesce(sum({}.score), 0) AS points FROM"
_POST_TOTALS = f"{_TOTALS.format('p')} posts p WHERE p.author_id = ? AND {POST_SHOWS}"
_COMMENT_TOTALS = (
    f"{_TOTALS.format('c')} comments c JOIN posts p ON p.id = c.post_id WHERE c.author_id = ? AND {COMMENT_SHOWS}"
)
_MODERATED = "SELECT f.name FROM moderators JOIN forums f ON f.id = forum_id WHERE user_id = ? ORDER BY f.name"
_ANSWERS_ME = """c.id IN (
    SELECT r.id FROM posts mine JOIN comments r ON r.post_id = mine.id WHERE mine.author_id = ? AND +r.parent_id IS NULL
    UNION ALL SELECT r.id FROM comments mine JOIN comments r ON r.parent_id = mine.id WHERE mine.author_id = ?
) AND c.author_id != ?"""


def members_named(visit: Visit, start: str) -> list[Row]:
    """The first few whose names start so."""
    start = start.strip().removeprefix("u/").removeprefix("@")
    sql = "SELECT username FROM users WHERE username >= ? AND username < ? ORDER BY username LIMIT 5"
    return visit.db.all(sql, start, f"{start}~") if start else []


@router.get("/members/suggest")
def suggest(visit: Visit) -> Response:
    return JSONResponse([{"label": member.username} for member in members_named(visit, visit.query.get("q"))])


@router.get("/user/{name}")
def submissions(visit: Visit, name: str) -> Response:
    member = visit.find("users", username=name)
    page = page_of_posts(visit, post_filters(visit, default="new"), Where("p.author_id = ?", member.id))
    return visit.render("profile.html", tab="posts", page=page, **_card(visit, member))


@router.get("/user/{name}/comments")
def comments(visit: Visit, name: str) -> Response:
    member = visit.find("users", username=name)
    filters = visit.filters({"sort": sort_field(["new", "top", "old"], "new"), "page": PAGE})
    page = page_of_comments(visit, filters, Where("c.author_id = ?", member.id), order=COMMENT_ORDERS[filters["sort"]])
    return visit.render("profile.html", tab="comments", page=page, **_card(visit, member))


def _card(visit: Visit, member: Row) -> dict[str, Any]:
    return {
        "member": member,
        "posts": visit.db.one(_POST_TOTALS, member.id),
        "comments": visit.db.one(_COMMENT_TOTALS, member.id),
        "moderated": visit.db.column(_MODERATED, member.id),
        "is_blocked": member.id in blocked_ids(visit),
    }


@router.get("/replies", login=True)
def replies(visit: Visit) -> Response:
    where = Where(_ANSWERS_ME, *[visit.me.id] * 3)
    hide_blocked(visit, where, "c.author_id")
    page = page_of_comments(visit, visit.filters({"page": PAGE}), where, order=COMMENT_ORDERS["new"])
    return visit.render("replies.html", page=page)


@router.post("/user/{name}/block", login=True)
def block(visit: Visit, name: str) -> Response:
    member = visit.find("users", username=name)
    if member.id == visit.me.id:
        raise Refusal("You cannot block yourself.")
    visit.db.run("INSERT OR IGNORE INTO blocks (user_id, blocked_id) VALUES (?, ?)", visit.me.id, member.id)
    return visit.back("/settings/blocked", f"You have blocked {member.username}.")


@router.post("/user/{name}/unblock", login=True)
def unblock(visit: Visit, name: str) -> Response:
    member = visit.find("users", username=name)
    visit.db.delete("blocks", user_id=visit.me.id, blocked_id=member.id)
    return visit.back("/settings/blocked", f"{member.username} is no longer blocked.")
