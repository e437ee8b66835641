"""The front page, all posts, and one forum's posts."""

from starlette.responses import Response

from webenv_sites.forum.listings import POST_ORDERS, hide_blocked, page_of_posts, post_filters
from webenv_sites.forum.rights import blocked_ids, standing_in
from webenv_sites.kit import Filters, Page, Redirect, Router, Visit, Where, url

router = Router()

_SUBSCRIBED = "SELECT f.* FROM subscriptions JOIN forums f ON f.id = forum_id WHERE user_id = ? ORDER BY f.name"
_POPULAR = "SELECT * FROM forums ORDER BY subscriber_count DESC, name LIMIT 8"


@router.get("/")
def front_page(visit: Visit) -> Response:
    subscribed = visit.db.all(_SUBSCRIBED, visit.user_id)
    if not subscribed:
        return all_posts(visit)
    where = Where()
    # With the plus sign, SQLite walks the index of the chosen order and stops after a page, instead of sorting.
    where.among("+p.forum_id", tuple(forum.id for forum in subscribed))
    filters, total = post_filters(visit), sum(forum.post_count for forum in subscribed)
    # With many posts it would still sort for this one, from the index by forum.
    source = "posts p INDEXED BY posts_new" if filters["sort"] == "new" else "posts p"
    page = _page(visit, filters, where, total, source=source)
    return visit.render("feed.html", title="Your front page", page=page, forums=subscribed, personal=True)


@router.get("/all")
def all_posts(visit: Visit) -> Response:
    page = _page(visit, post_filters(visit), Where(), visit.db.value("SELECT sum(post_count) FROM forums"))
    return visit.render("feed.html", title="All posts", page=page, forums=visit.db.all(_POPULAR), personal=False)


@router.get("/f/{name}")
def forum_page(visit: Visit, name: str) -> Response:
    forum = visit.find("forums", name=name)
    filters = post_filters(visit)
    if name != forum.name:
        raise Redirect(url(f"/f/{forum.name}", **dict(filters.pairs())))
    order = f"p.pinned DESC, {POST_ORDERS['hot']}" if filters["sort"] == "hot" else ""
    page = _page(visit, filters, Where("p.forum_id = ?", forum.id), forum.post_count, order)
    return visit.render("forum.html", standing=standing_in(visit, forum), page=page)


def _page(visit: Visit, filters: Filters, where: Where, total: int, order: str = "", source: str = "posts p") -> Page:
    hide_blocked(visit, where, "p.author_id")
    return page_of_posts(visit, filters, where, order=order, source=source, total=None if blocked_ids(visit) else total)
