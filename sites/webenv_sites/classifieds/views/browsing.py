"""The home page, and the search that is also every category's page."""

import re

from starlette.responses import JSONResponse, Response

from webenv_sites.classifieds.catalog import (
    CITIES_OF,
    CONDITIONS,
    REGION_OF,
    SORTS,
    count_near,
    newest_cards,
    page_of_cards,
)
from webenv_sites.kit import PAGE, Fields, Filters, NotFound, Router, Visit, Where, match_words, search_index, url
from webenv_sites.kit.fields import Checkbox, Choice, Choices, Money, Text

router = Router()

LAYOUT: Fields = {
    "sort": Choice("Sort by", required=False, default="newest", options=SORTS),
    "view": Choice("View", required=False, default="list", options=("list", "gallery")),
    "page": PAGE,
}
"""The filters that every list of listings ends with."""
_WORDS = Text("Keywords", required=False, longest=200)
_NARROWING: Fields = {
    "region": Choice("Region", required=False, options=tuple(CITIES_OF), blank="All regions"),
    "city": Choice("City", required=False, options=tuple(REGION_OF), blank="All cities"),
    "min": Money("Min price", required=False),
    "max": Money("Max price", required=False),
    "condition": Choices("Condition", options=CONDITIONS),
    "sold": Checkbox("Include sold listings"),
}
_SUGGESTIONS = 6
_LISTING_NUMBER = re.compile(r"#?([0-9]{1,9})")


@router.get("/")
def home(visit: Visit) -> Response:
    counts = visit.db.all("SELECT category_id, count(*) AS count FROM listings WHERE sold = 0 GROUP BY 1")
    for_sale = {row.category_id: row.count for row in counts}
    return visit.render("home.html", for_sale=for_sale, latest=newest_cards(visit, Where(), 6))


@router.get("/search")
def search(visit: Visit) -> Response:
    categories = {row.slug: row for row in visit.db.all("SELECT * FROM categories")}
    category_field = Choice("Category", required=False, options=tuple(categories))
    fields = {"q": _WORDS, "category": category_field, **_NARROWING, **LAYOUT}
    # Dropped in silence, one of these would pass off all listings as those of the category or the place.
    for name in Filters(fields, visit.path, visit.query).dropped:
        if name in ("category", "region", "city"):
            raise NotFound(f"There is no such {name}.")
    filters = visit.filters(fields)
    if None not in (filters["min"], filters["max"]) and filters["min"] > filters["max"]:
        filters.reject("max", "This is below the minimum price.")
    where = _narrowed(filters)
    if category := categories.get(filters["category"]):
        where.among(
            "category_id", tuple(row.id for row in categories.values() if category.id in (row.id, row.parent_id))
        )
    words = filters["q"]
    matches = search_index(visit.db, "listing_search", words) if words else None
    return visit.render(
        "search.html",
        filters=filters,
        category=category,
        page=page_of_cards(visit, filters, where, matches),
        near=count_near(visit.db, where, matches) if matches else 0,
        corrected=matches.corrected if matches else "",
        numbered=visit.db.find("listings", id=int(number[1])) if (number := _LISTING_NUMBER.fullmatch(words)) else [],
    )


def _narrowed(filters: Filters) -> Where:
    where = Where("1" if filters["sold"] else "sold = 0")
    where.among("city", CITIES_OF.get(filters["region"], ()))
    where.given("city = ?", filters["city"])
    where.given("price >= ?", filters["min"])
    where.given("price <= ?", filters["max"])
    where.among("condition", filters["condition"])
    return where


@router.get("/suggest")
def suggest(visit: Visit) -> Response:
    """The categories in which the words, as typed so far, find most."""
    words = match_words(visit.query.get("q")[: _WORDS.longest], prefix=True)
    sql = """
        SELECT c.name, c.slug FROM listings l JOIN categories c ON c.id = category_id
        WHERE sold = 0 AND l.id IN (SELECT rowid FROM listing_search WHERE listing_search MATCH ?)
        GROUP BY c.id ORDER BY count(*) DESC, c.id LIMIT ?
    """
    found = visit.db.all(sql, words, _SUGGESTIONS)
    return JSONResponse([{"label": f"Browse {row.name}", "url": url("/search", category=row.slug)} for row in found])
