"""Reading the catalogue: categories, product cards and variants."""

import json
from collections.abc import Iterable, Sequence

from webenv.world import Database, Row

FIRST_PICTURE = "(SELECT picture FROM product_pictures WHERE product_id = p.id ORDER BY position LIMIT 1)"
"""A column for any query in which `p` is a product."""
VARIANT_PICTURE = (
    "coalesce((SELECT picture FROM product_pictures WHERE product_id = p.id AND color = v.color"
    f" ORDER BY position LIMIT 1), {FIRST_PICTURE})"
)
"""The same, but of the colour of `v`, which is a variant or an order's line."""

RELEVANCE = "bm25(product_search, 10, 6, 4, 8, 1, 8)"
"""What the results of a search are ordered by."""

_CARDS = f"""
SELECT p.id, p.slug, p.name, p.on_sale, s.min_price, s.max_price, s.available, s.restock_on, s.review_count,
    s.rating,
    coalesce((SELECT picture FROM product_pictures WHERE product_id = p.id
        AND color IN (SELECT value FROM json_each(?2)) ORDER BY position LIMIT 1), {FIRST_PICTURE}) AS picture,
    (SELECT list_price FROM variants WHERE product_id = p.id AND p.on_sale AND price = s.min_price
        AND list_price > price ORDER BY id LIMIT 1) AS list_price
FROM json_each(?1) wanted JOIN products p ON p.id = wanted.value JOIN product_summaries s ON s.product_id = p.id
ORDER BY wanted.key
"""


def cards(db: Database, products: Iterable[Row], colors: Sequence[str] = ()) -> list[Row]:
    """What a listing shows of each product, in the order given. Only the rows' `id` is read.

    Each is pictured in one of the `colors` if it can be.
    """
    return db.all(_CARDS, json.dumps([product.id for product in products]), json.dumps(colors))


def category_tree(db: Database) -> dict[int | None, list[Row]]:
    """The children of each category, by its id. The departments are under None."""
    children: dict[int | None, list[Row]] = {}
    for category in db.all("SELECT id, parent_id, name, path FROM categories ORDER BY position, id"):
        children.setdefault(category.parent_id, []).append(category)
    return children


def lineage(db: Database, category_id: int | None) -> list[Row]:
    """A category's department first, and the category itself last."""
    if category_id is None:
        return []
    category = db.one("SELECT * FROM categories WHERE id = ?", category_id)
    return [*lineage(db, category.parent_id), category]


def variants(db: Database, product_id: int) -> list[Row]:
    """From the smallest size up. `available` is how many are in stock and for sale."""
    return db.all(
        "SELECT v.*, v.stock * v.in_stock AS available FROM variants v"
        " LEFT JOIN option_values o ON o.attribute = 'size' AND o.value = v.size"
        " WHERE product_id = ? ORDER BY o.position, v.id",
        product_id,
    )


def specifications(db: Database, product_id: int) -> dict[str, str]:
    rows = db.all("SELECT name, value FROM product_specs WHERE product_id = ? ORDER BY position", product_id)
    return {row.name: row.value for row in rows}


def picture_keys(db: Database, product_id: int) -> list[str]:
    return db.column("SELECT picture FROM product_pictures WHERE product_id = ? ORDER BY position", product_id)


def option_values(db: Database, attribute: str) -> list[str]:
    """The store's sizes or colours, in their order."""
    return db.column("SELECT value FROM option_values WHERE attribute = ? ORDER BY position", attribute)


def colors_of(db: Database, product_id: int) -> list[str]:
    sql = "SELECT color FROM variants WHERE product_id = ? AND color NOT NULL GROUP BY color ORDER BY min(id)"
    return db.column(sql, product_id)


def former_names(db: Database, product_id: int) -> list[Row]:
    """The latest first."""
    return db.all("SELECT * FROM former_names WHERE product_id = ? ORDER BY renamed_at DESC, name", product_id)


def options_text(item: Row) -> str:
    """`Size: M, Color: Navy`, for a variant or a line of a cart or an order."""
    return ", ".join(f"{label}: {value}" for label, value in (("Size", item.size), ("Color", item.color)) if value)


def full_name(item: Row) -> str:
    """A line's name with its options, which tells it from other lines of the same product."""
    return f"{item.name} ({options})" if (options := options_text(item)) else str(item.name)
