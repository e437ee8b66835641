"""The rows that are derived from a product: its summary for listings, and its entry in the search index."""

from webenv.world import Database

# The rating is rounded in integers, since a mean such as 4.35 is not exact in floating point.
_SUMMARIES = """
INSERT OR REPLACE INTO product_summaries
    (product_id, min_price, max_price, available, restock_on, review_count, rating, units_sold)
SELECT p.id,
    (SELECT coalesce(min(price), 0) FROM variants WHERE product_id = p.id),
    (SELECT coalesce(max(price), 0) FROM variants WHERE product_id = p.id),
    EXISTS (SELECT 1 FROM variants WHERE product_id = p.id AND in_stock AND stock > 0),
    (SELECT min(restock_on) FROM variants WHERE product_id = p.id AND in_stock AND stock = 0),
    (SELECT count(*) FROM reviews WHERE product_id = p.id AND status = 'approved'),
    (SELECT (20 * sum(stars) + count(*)) / (2 * count(*)) / 10.0
        FROM reviews WHERE product_id = p.id AND status = 'approved'),
    (SELECT coalesce(sum(quantity), 0) FROM order_items JOIN orders o ON o.id = order_id
        WHERE product_id = p.id AND o.status NOT IN ('cancelled', 'refunded'))
FROM products p
"""
_SEARCH = """
INSERT INTO product_search (rowid, name, brand, category, sku, description, former_name)
SELECT p.id, p.name, b.name, c.name,
    concat_ws(' ', p.sku, (SELECT group_concat(sku, ' ') FROM variants WHERE product_id = p.id AND sku != p.sku)),
    p.description,
    (SELECT group_concat(name, ' ') FROM former_names WHERE product_id = p.id)
FROM products p JOIN brands b ON b.id = p.brand_id JOIN categories c ON c.id = p.category_id
"""


def refresh_product(db: Database, product_id: int) -> None:
    """Call after any change to a product, its variants, its reviews or the orders that hold it."""
    db.run(f"{_SUMMARIES} WHERE p.id = ?", product_id)
    db.run("DELETE FROM product_search WHERE rowid = ?", product_id)
    db.run(f"{_SEARCH} WHERE p.id = ?", product_id)


def refresh_all_products(db: Database) -> None:
    db.run(_SUMMARIES)
    db.run("DELETE FROM product_search")
    db.run(_SEARCH)
    db.run("INSERT INTO product_search (product_search) VALUES ('optimize')")
