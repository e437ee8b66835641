"""Sellers' pages, and a member's own and saved listings."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.classifieds.catalog import page_of_cards, rating_of
from webenv_sites.classifieds.views.browsing import LAYOUT
from webenv_sites.kit import Fields, Router, Visit, Where
from webenv_sites.kit.fields import Choice

router = Router()

_TABS: Fields = {"show": Choice("Show", required=False, default="for-sale", options=("for-sale", "sold"))}
_FEEDBACK_SHOWN = 5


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


@router.get("/my/listings", login=True)
def own_listings(visit: Visit) -> Response:
    fields = {**_TABS, "sort": LAYOUT["sort"], "page": LAYOUT["page"]}
    return visit.render("own.html", **_listings_of(visit, visit.me, fields))


@router.get("/my/saved", login=True)
def saved_listings(visit: Visit) -> Response:
    filters = visit.filters(LAYOUT)
    where = Where("id IN (SELECT listing_id FROM saved WHERE user_id = ?)", visit.me.id)
    return visit.render("saved.html", filters=filters, page=page_of_cards(visit, filters, where))
