"""Finding a seller, sellers' pages, and a member's own and saved listings."""

import json
from functools import lru_cache

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.classifieds.catalog import page_of_cards, rating_of
from webenv_sites.classifieds.views.browsing import LAYOUT
from webenv_sites.kit import PAGE, Fields, Router, Visit, Where, paginate
from webenv_sites.kit.fields import Choice, Text
from webenv_sites.kit.prose import slugify

router = Router()

_TABS: Fields = {"show": Choice("Show", required=False, default="for-sale", options=("for-sale", "sold"))}
_FEEDBACK_SHOWN = 5
_MEMBERS_SHOWN = 20
_NAME = Text("Name or username", required=False, longest=100)


def _listings_of(visit: Visit, seller: Row, fields: Fields) -> dict[str, object]:
    """What a page needs to show a seller's listings under two tabs."""
    filters = visit.filters(fields)
    where = Where("seller_id = ? AND sold = ?", seller.id, filters["show"] == "sold")
    sql = "SELECT count(*) FILTER (WHERE NOT sold) AS for_sale, count(*) FILTER (WHERE sold) AS sold FROM listings"
    counts = visit.db.one(f"{sql} WHERE seller_id = ?", seller.id)
    return {"filters": filters, "counts": counts, "page": page_of_cards(visit, filters, where)}


@router.get("/seller/{username}")
def seller_page(visit: Visit, username: str) -> Response:
    seller = visit.find("users", username=username)
    sql = """
        SELECT c.*, l.title AS listing FROM comments c JOIN listings l ON l.id = listing_id
        WHERE seller_id = ? AND stars IS NOT NULL ORDER BY c.created_at DESC, c.id DESC LIMIT ?
    """
    return visit.render(
        "seller.html",
        seller=seller,
        rating=rating_of(visit.db, seller.id),
        feedback=visit.db.all(sql, seller.id, _FEEDBACK_SHOWN),
        **_listings_of(visit, seller, {**_TABS, **LAYOUT}),
    )


@router.get("/sellers")
def sellers(visit: Visit) -> Response:
    filters = visit.filters({"name": _NAME, "page": PAGE})
    page = None
    if filters["name"] and not filters.errors:
        typed = _folded(filters["name"]).split()
        members = list(visit.db.connection.execute("SELECT id, name || ' ' || username FROM users"))
        for word in dict.fromkeys(typed):
            members = [member for member in members if word in _folded(member[1])]
        ids = [number for number, _ in members]
        sql = "SELECT * FROM users WHERE id IN (SELECT value FROM json_each(?))"
        page = paginate(visit.db, filters, sql, json.dumps(ids), order="name, id", size=_MEMBERS_SHOWN, total=len(ids))
    return visit.render("sellers.html", filters=filters, page=page)


@lru_cache(maxsize=8192)
def _folded(text: str) -> str:
    """Without case, accents and punctuation. Text with nothing else matches no one."""
    return slugify(text, " ") or "?"


@router.get("/my/listings", login=True)
def own_listings(visit: Visit) -> Response:
    fields = {**_TABS, "sort": LAYOUT["sort"], "page": LAYOUT["page"]}
    return visit.render("own.html", **_listings_of(visit, visit.me, fields))


@router.get("/my/saved", login=True)
def saved_listings(visit: Visit) -> Response:
    filters = visit.filters(LAYOUT)
    where = Where("id IN (SELECT listing_id FROM saved WHERE user_id = ?)", visit.me.id)
    return visit.render("saved.html", filters=filters, page=page_of_cards(visit, filters, where))
