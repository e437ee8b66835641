"""Lists of products: the home page, categories, search and new arrivals."""

import json
from typing import Any

from starlette.responses import JSONResponse, Response

from webenv_sites.kit import PAGE, Fields, Filters, Router, Visit, Where, match_words, paginate
from webenv_sites.kit.fields import Choice, Money, Text
from webenv_sites.shop.catalogue import cards, lineage
from webenv_sites.shop.facets import FACETS, Facets, facet_fields
from webenv_sites.shop.promotions import sponsored
from webenv_sites.shop.searching import search_products

router = Router()

_SUMMARIES = " JOIN product_summaries s ON s.product_id = p.id"
_PRODUCTS = "products p" + _SUMMARIES
# CROSS JOIN makes SQLite start from the index of words.
_MATCHES = "product_search CROSS JOIN products p ON p.id = product_search.rowid"
_RESULTS = "json_each m CROSS JOIN products p ON p.id = m.value"
_SORTS = {
    "relevance": ("Relevance", "m.key"),
    "popular": ("Best sellers", "s.units_sold DESC"),
    "name": ("Name: A to Z", "p.name COLLATE NOCASE"),
    "name-desc": ("Name: Z to A", "p.name COLLATE NOCASE DESC"),
    "price": ("Price: low to high", "s.min_price"),
    "price-desc": ("Price: high to low", "s.min_price DESC"),
}
_BEST_OF_EACH_GROUP = (
    f"SELECT p.id, max(s.units_sold) AS sold FROM {_PRODUCTS} JOIN categories c ON c.id = p.category_id"
    " WHERE p.enabled AND s.available GROUP BY c.parent_id ORDER BY sold DESC, p.id LIMIT 10"
)
_FIRST_OF_EACH_DEPARTMENT = (
    "SELECT c.name, c.path, c.picture, min(c.id) FROM categories c JOIN categories g ON g.id = c.parent_id"
    " WHERE g.parent_id IS NOT NULL GROUP BY g.parent_id ORDER BY g.parent_id LIMIT 8"
)
_WORDS = Text("Search", required=False, longest=200)


def _fields(visit: Visit, default_sort: str) -> Fields:
    sorts = {key: _SORTS[key][0] for key in (default_sort, "name", "name-desc", "price", "price-desc")}
    return {
        "min": Money("Min price", required=False),
        "max": Money("Max price", required=False),
        **facet_fields(visit.db),
        "sort": Choice("Sort by", options=sorts, required=False, default=default_sort),
        "size": Choice("Per page", options=(12, 24, 48), required=False, default=24),
        "page": PAGE,
    }


def _listing(visit: Visit, filters: Filters, source: str, where: Where, near: str = "0") -> dict[str, Any]:
    """A page of the products that pass the filters, and their facets. Those for which `near` is true come last."""
    if None not in (filters["min"], filters["max"]) and filters["min"] > filters["max"]:
        filters.reject("max", "This is below the min price.")
    # A common word matches half the catalogue, so each match is joined only to what the query needs.
    priced = source + _SUMMARIES
    if (filters["min"], filters["max"]) != (None, None):
        source = priced
    where.add("p.enabled")
    where.given("s.min_price >= ?", filters["min"])
    where.given("s.min_price <= ?", filters["max"])
    facets = Facets(visit.db, filters, source, where)
    passing = facets.narrowed()
    counted = f"SELECT count(*) AS n, count(*) FILTER (WHERE NOT ({near})) AS exact FROM {source} WHERE {passing}"
    totals = visit.db.one(counted, *passing.parameters)

    order = _SORTS[filters["sort"]][1]
    sql = f"SELECT p.id, {near} AS near FROM {priced if order.startswith('s.') else source} WHERE {passing}"
    page = paginate(
        visit.db, filters, sql, *passing.parameters, order=f"near, {order}, p.id", size=filters["size"], total=totals.n
    )
    return {
        "filters": filters,
        "page": page,
        "exact": totals.exact,
        "facets": {name: facets.counts(name) for name in FACETS},
        "products": cards(visit.db, page.rows, filters["color"]),
        "sponsored": sponsored(visit.db, page.rows),
    }


@router.get("/")
def home(visit: Visit) -> Response:
    return visit.render(
        "home.html",
        best_sellers=cards(visit.db, visit.db.all(_BEST_OF_EACH_GROUP)),
        featured=visit.db.all(_FIRST_OF_EACH_DEPARTMENT),
    )


@router.get("/new")
def new_arrivals(visit: Visit) -> Response:
    newest = "SELECT id FROM (SELECT id, created_at FROM products WHERE enabled ORDER BY created_at DESC, id LIMIT 60)"
    page = paginate(visit.db, visit.filters({"page": PAGE}), newest, order="created_at DESC, id", size=15)
    return visit.render("new.html", page=page, products=cards(visit.db, page.rows))


@router.get("/c/{path:path}")
def category(visit: Visit, path: str) -> Response:
    shown = visit.find("categories", path=path.rstrip("/"))
    filters = visit.filters(_fields(visit, "popular"))
    where = Where("p.category_id IN (SELECT id FROM categories WHERE instr(path || '/', ?) = 1)", f"{shown.path}/")
    return visit.render(
        "category.html",
        category=shown,
        ancestors=lineage(visit.db, shown.parent_id),
        children=visit.db.all("SELECT name, path FROM categories WHERE parent_id = ? ORDER BY position, id", shown.id),
        **_listing(visit, filters, "products p", where),
    )


@router.get("/search")
def search(visit: Visit) -> Response:
    filters = visit.filters({"q": _WORDS, **_fields(visit, "relevance")})
    results = search_products(visit.db, filters["q"])
    found = Where("m.json = ?", json.dumps(results.ids))
    listing = _listing(visit, filters, _RESULTS, found, near=f"m.key >= {results.exact}")
    if filters["q"] and len(visit.query.pairs) == 1:
        visit.db.run(
            "INSERT INTO search_terms (term, uses, results) VALUES (?, 1, ?)"
            " ON CONFLICT DO UPDATE SET uses = uses + 1, results = excluded.results",
            *(filters["q"].lower(), listing["exact"]),
        )
    return visit.render("search.html", corrected=results.corrected, **listing)


@router.get("/search/suggest")
def suggest(visit: Visit) -> Response:
    text = _WORDS.take(visit.query, "q")[: _WORDS.longest]
    if len(text) < 2:
        return JSONResponse([])
    categories = visit.db.all(
        "SELECT name, path FROM categories WHERE instr(' ' || lower(name), ?) ORDER BY id LIMIT 3", f" {text.lower()}"
    )
    products = visit.db.all(
        f"SELECT p.name, p.slug FROM {_MATCHES}{_SUMMARIES} WHERE product_search MATCH ? AND p.enabled"
        " ORDER BY s.units_sold DESC, p.id LIMIT 6",
        f"{{name sku former_name}}: ({match_words(text, prefix=True)})",
    )
    return JSONResponse(
        [{"label": f"Category: {row.name}", "url": f"/c/{row.path}"} for row in categories]
        + [{"label": row.name, "url": f"/p/{row.slug}"} for row in products]
    )
