"""Categories, places and conditions, and the query behind every list of listings."""

from dataclasses import dataclass

from webenv.world import Database, Row
from webenv_sites.kit import Filters, Matches, Page, Visit, Where, paginate
from webenv_sites.kit.money import dollars
from webenv_sites.kit.places import CITIES, REGIONS

PAGE_SIZE = 24
GALLERY_COLUMNS = 4
"""In a window that is wider than 1,100 pixels. `listings.css` lays it out."""
CONDITIONS = {"new": "New", "like-new": "Like new", "good": "Good", "fair": "Fair", "for-repair": "For repair"}
REGION_OF = {city.name: city.region for city in sorted(CITIES, key=lambda city: city.name)}
CITIES_OF = {region: tuple(city for city in REGION_OF if REGION_OF[city] == region) for region in REGIONS}
SORTS = {
    "newest": "Newest first",
    "oldest": "Oldest first",
    "price-low": "Price: low to high",
    "price-high": "Price: high to low",
}
_ORDERS = {
    "newest": "l.published_at DESC, l.id DESC",
    "oldest": "l.published_at, l.id",
    "price-low": "l.price, l.id",
    "price-high": "l.price DESC, l.id DESC",
}
_CARDS = """
    SELECT l.*, c.name AS category, p.picture, p.upload,
        (SELECT count(*) FROM photos WHERE listing_id = l.id) AS photo_count,
        (SELECT count(*) FROM comments WHERE listing_id = l.id) AS comment_count,
        EXISTS (SELECT 1 FROM saved WHERE listing_id = l.id AND user_id = ?) AS is_saved
    FROM listings l JOIN categories c ON c.id = l.category_id
    LEFT JOIN photos p ON p.id = (SELECT min(id) FROM photos WHERE listing_id = l.id)
"""


@dataclass(frozen=True)
class Department:
    row: Row
    categories: list[Row]


def departments(db: Database) -> list[Department]:
    rows = db.all("SELECT * FROM categories ORDER BY id")
    return [Department(top, [row for row in rows if row.parent_id == top.id]) for top in rows if not top.parent_id]


def asking(cents: int) -> str:
    """A price as sellers write it: `$40`, `$12.50` or `Free`."""
    return dollars(cents).removesuffix(".00") if cents else "Free"


def cards(visit: Visit, ids: list[int]) -> list[Row]:
    """These listings in this order, each with its cover photo and its counts."""
    where = Where("1" if ids else "0")
    where.among("l.id", tuple(ids))
    rows = visit.db.all(f"{_CARDS} WHERE {where}", visit.user_id, *where.parameters)
    return sorted(rows, key=lambda row: ids.index(row.id))


def newest_cards(visit: Visit, where: Where, count: int) -> list[Row]:
    sql = f"SELECT id FROM listings l WHERE sold = 0 AND {where} ORDER BY {_ORDERS['newest']} LIMIT ?"
    return cards(visit, visit.db.column(sql, *where.parameters, count))


def page_of_cards(visit: Visit, filters: Filters, where: Where, matches: Matches | None = None) -> Page:
    """The ids are paged first, so that photos and counts are looked up only for the listings that show.

    With the `matches` of a search, those that only come near follow the rest in every order, and have `near` set.
    """
    sql, order = f"SELECT l.id, 0 AS near FROM listings l WHERE {where}", _ORDERS[filters["sort"]]
    if matches:
        sql, order = f"SELECT l.id, near FROM {_matching(matches)} WHERE {where}", f"near, {order}"
    page = paginate(visit.db, filters, sql, *where.parameters, order=order, size=PAGE_SIZE)
    shown = zip(page.rows, cards(visit, [row.id for row in page.rows]), strict=True)
    page.rows[:] = [Row({**vars(card), "near": row.near}) for row, card in shown]
    return page


def count_near(db: Database, where: Where, matches: Matches) -> int:
    return int(db.value(f"SELECT count(*) FROM {_matching(matches)} WHERE near AND {where}", *where.parameters))


def _matching(matches: Matches) -> str:
    return f"{matches} m CROSS JOIN listings l ON l.id = m.id"


def rating_of(db: Database, seller_id: int) -> Row:
    """The `count` of the ratings on a seller's listings, and their average in `tenths` of a star."""
    return db.one(
        "SELECT count(stars) AS count, (20 * sum(stars) + count(stars)) / (2 * count(stars)) AS tenths"
        " FROM comments JOIN listings l ON l.id = listing_id WHERE seller_id = ?",
        seller_id,
    )
