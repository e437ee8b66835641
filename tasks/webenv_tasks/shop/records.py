"""Look-ups in the shop's database. They go by query, since every world seed has other rows."""

from random import Random

from webenv.world import Row, World
from webenv_tasks.kit import draw

HOME = "http://shop.test"
_ORDERS_OF_A_REGULAR = 25
_PRODUCTS = """
SELECT p.id, p.name, p.slug, p.category_id, b.name AS brand, s.min_price AS price, s.max_price, s.available,
    s.review_count, s.rating
FROM products p JOIN brands b ON b.id = p.brand_id JOIN product_summaries s ON s.product_id = p.id
WHERE p.enabled
"""


def regular(world: World, rng: Random) -> Row:
    """A customer whose orders fill several pages."""
    many = "SELECT customer_id FROM orders GROUP BY 1 HAVING count(*) >= ?"
    return draw(rng, world["shop"].all(f"SELECT * FROM customers WHERE id IN ({many})", _ORDERS_OF_A_REGULAR))


def orders_of(world: World, customer: Row, *statuses: str) -> list[Row]:
    """Newest first, in these statuses or else in any. `day` is the date that pages show."""
    sql = "SELECT *, date(placed_at) AS day FROM orders WHERE customer_id = ? ORDER BY placed_at DESC"
    return [order for order in world["shop"].all(sql, customer.id) if not statuses or order.status in statuses]


def purchases_of(world: World, customer: Row) -> list[Row]:
    """The lines of a customer's orders, newest first, each with its order's number, status and day."""
    return world["shop"].all(
        "SELECT i.*, o.number, o.status, date(o.placed_at) AS day, p.slug, p.enabled, c.path"
        " FROM order_items i JOIN orders o ON o.id = order_id JOIN products p ON p.id = product_id"
        " JOIN categories c ON c.id = p.category_id WHERE customer_id = ? ORDER BY o.placed_at DESC, i.id",
        customer.id,
    )


def shelf(world: World, rng: Random) -> Row:
    """A category of the lowest level, which is where products are."""
    sql = "SELECT * FROM categories WHERE id IN (SELECT category_id FROM products) ORDER BY id"
    return draw(rng, world["shop"].all(sql))


def products(world: World, where: str, *parameters: object) -> list[Row]:
    """Products on sale to the public, cheapest first, with the price and rating that listings show."""
    return world["shop"].all(f"{_PRODUCTS} AND {where} ORDER BY s.min_price, p.id", *parameters)


def products_in(world: World, category: Row) -> list[Row]:
    return products(world, "p.category_id = ?", category.id)
