"""Look-ups in the shop's database. They go by query, since every world seed has other rows."""

from collections.abc import Iterable
from random import Random

from webenv.task import Redraw
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv_sites.kit import match_words
from webenv_sites.kit.people import population
from webenv_sites.shop.addresses import address_book
from webenv_sites.shop.catalogue import RELEVANCE
from webenv_sites.shop.orders import order_items
from webenv_sites.shop.pricing import shipping_methods
from webenv_tasks.kit import days_ago, draw, draw_several

HOME = "http://shop.test"
NOT_REFUNDED = "(o.refunded = 0 AND NOT EXISTS (SELECT 1 FROM returns WHERE order_id = o.id))"
"""A condition on `orders o`: it has neither a refund nor a return."""
ALL_SHELVES = """
SELECT c.id, c.name, c.path, g.name AS "group", d.name AS department
FROM categories c JOIN categories g ON g.id = c.parent_id JOIN categories d ON d.id = g.parent_id
"""
_ORDERS_OF_A_REGULAR = 25
_PRODUCTS = """
SELECT p.id, p.name, p.slug, p.on_sale, b.name AS brand, s.min_price AS price, s.available, s.review_count, s.rating,
    p.category_id, s.units_sold
FROM products p JOIN brands b ON b.id = p.brand_id JOIN product_summaries s ON s.product_id = p.id
WHERE p.enabled
"""
_SHELVES = f"""{ALL_SHELVES}
WHERE c.id NOT IN (
    SELECT category_id FROM product_summaries JOIN products ON id = product_id WHERE min_price < max_price
) ORDER BY c.id
"""
_PURCHASES = """
SELECT i.*, o.number, o.status, date(o.placed_at) AS day, p.enabled, c.name AS category, d.name AS department
FROM order_items i JOIN orders o ON o.id = order_id JOIN products p ON p.id = product_id
    JOIN categories c ON c.id = p.category_id JOIN categories g ON g.id = c.parent_id
    JOIN categories d ON d.id = g.parent_id
WHERE customer_id = ? ORDER BY o.placed_at DESC, i.id
"""
_DELIVERED = f"""
SELECT o.*, c.username FROM orders o JOIN customers c ON c.id = customer_id
WHERE status = 'complete' AND placed_at BETWEEN ? AND ? AND shipping > 0
    AND (SELECT count(*) FROM shipments WHERE order_id = o.id) = 1
    AND {NOT_REFUNDED}
ORDER BY o.id
"""
_NO_OPTIONS = "SELECT product_id FROM variants WHERE size IS NULL AND color IS NULL AND in_stock AND stock > 5"
_PLAIN_GOODS = """
SELECT v.*, p.name FROM products p JOIN variants v ON v.product_id = p.id
WHERE p.category_id = ? AND enabled AND NOT on_sale AND in_stock AND stock > 0 AND size IS NULL AND color IS NULL
    AND NOT EXISTS (SELECT 1 FROM products WHERE name = p.name COLLATE NOCASE AND id != p.id)
ORDER BY v.id
"""


def regular(world: World, rng: Random, having: str = "1", *, orders: int = _ORDERS_OF_A_REGULAR) -> Row:
    """A customer whose orders fill several pages. `having` is a further condition on their orders as a group."""
    many = f"SELECT customer_id FROM orders GROUP BY 1 HAVING count(*) >= ? AND {having}"
    return draw(rng, world["shop"].all(f"SELECT * FROM customers WHERE id IN ({many})", orders))


def signed_in(world: World, rng: Random) -> Row:
    """A `regular` to sign in as. In a shift it is the desk's owner, who may have no orders at all."""
    if (name := given_user()) is None:
        return regular(world, rng)
    return draw(rng, world["shop"].find("customers", username=name))


def home_of(world: World, customer: Row) -> Row:
    """The address that is the default for shipping and for billing."""
    return world["shop"].one("SELECT * FROM addresses WHERE customer_id = ? AND default_shipping", customer.id)


def some_friend(world: World, rng: Random, customer: Row) -> Row:
    """Somebody else's address in the customer's book."""
    own_name = home_of(world, customer).name
    return draw(rng, [each for each in address_book(world["shop"], customer.id) if each.name != own_name])


def wished_ids(world: World, customer: Row) -> set[int]:
    """Those of the products on their wish list."""
    return {wish.product_id for wish in world["shop"].find("wishlist_items", customer_id=customer.id)}


def orders_of(world: World, customer: Row, *statuses: str) -> list[Row]:
    """Newest first, in these statuses or else in any. `day` is the date that pages show."""
    sql = "SELECT *, date(placed_at) AS day FROM orders WHERE customer_id = ? ORDER BY placed_at DESC"
    return [order for order in world["shop"].all(sql, customer.id) if not statuses or order.status in statuses]


def delivered_orders(world: World, rng: Random, count: int) -> list[Row]:
    """Of different customers, some weeks old, each with a shipping fee, one parcel and no refund.

    None is from a duplicate account, so each customer is known to the other sites.
    """
    known = {person.username for person in population(world.seed)}
    found = world["shop"].all(_DELIVERED, days_ago(65), days_ago(35))
    by_customer = {order.customer_id: order for order in found if order.username in known}
    return draw_several(rng, by_customer.values(), count)


def lines_of(world: World, order: Row) -> list[Row]:
    return order_items(world["shop"], order.id)


def with_distinct_names(lines: list[Row]) -> list[Row]:
    """The lines of an order that a quoted name picks out, since no other's has it in it or is a part of it."""
    alone = [line for line in lines if sum(line.name in x.name or x.name in line.name for x in lines) == 1]
    return [line for line in alone if '"' not in line.name]


def purchases_of(world: World, customer: Row) -> list[Row]:
    """The lines of a customer's orders, newest first, with their categories and their orders' facts."""
    return world["shop"].all(_PURCHASES, customer.id)


def is_tidy(world: World, line: Row) -> bool:
    """Whether the product of an order's line still has that name, and is in the category that its name suggests."""
    shop = world["shop"]
    is_misfiled = shop.find("misfiled_products", product_id=line.product_id)
    return bool(shop.find("products", id=line.product_id, name=line.name)) and not is_misfiled


def bought_once(world: World, customer: Row) -> list[Row]:
    """The purchases that a name alone picks out, since no other line has that name, a longer one with it, or
    the same product under another.

    None is in the newest order, which is the first that an agent would open.
    """
    lines = purchases_of(world, customer)
    older = [line for line in lines if line.order_id != lines[0].order_id]

    def is_alone(line: Row) -> bool:
        return sum(line.name in other.name or line.product_id == other.product_id for other in lines) == 1

    return [line for line in older if is_alone(line) and is_tidy(world, line)]


def shelf(world: World, rng: Random, *names: str) -> Row:
    """A category of the lowest level, in which no product's price depends on its options."""
    return draw(rng, [row for row in world["shop"].all(_SHELVES) if not names or row.name in names])


def products(world: World, where: str, *parameters: object) -> list[Row]:
    """Products that the public sees, cheapest first, with the price and rating that listings show."""
    return world["shop"].all(f"{_PRODUCTS} AND {where} ORDER BY s.min_price, p.id", *parameters)


def products_in(world: World, category: Row) -> list[Row]:
    return products(world, "p.category_id = ?", category.id)


def as_listed(goods: Iterable[Row]) -> list[Row]:
    """In the order of a category's page, which has the best sellers first."""
    return sorted(goods, key=lambda product: (-product.units_sold, product.id))


def as_found(world: World, words: str, goods: Iterable[Row]) -> list[Row]:
    """In the order of a search's results. Those that it does not find come last."""
    ids = world["shop"].column(f"SELECT rowid FROM product_search(?) ORDER BY {RELEVANCE}, rowid", match_words(words))
    places = {id: place for place, id in enumerate(ids)}
    return sorted(goods, key=lambda product: places.get(product.id, len(places)))


def with_brands_elsewhere(world: World, category: Row) -> list[Row]:
    """A category's products and all others of the same brands, as listed."""
    return as_listed(products(world, "b.id IN (SELECT brand_id FROM products WHERE category_id = ?)", category.id))


def brands_in(goods: Iterable[Row], category: Row) -> list[str]:
    return sorted({product.brand for product in goods if product.category_id == category.id})


def product_url(product: Row) -> str:
    return f"{HOME}/p/{product.slug}"


def some_product_id(world: World, rng: Random, where: str) -> int:
    """Of an enabled product that meets a condition on `p`, or on its summary `s`."""
    sql = f"SELECT id FROM products p JOIN product_summaries s ON s.product_id = p.id WHERE enabled AND {where}"
    return int(draw(rng, world["shop"].column(f"{sql} ORDER BY id")))


def some_product(world: World, rng: Random, where: str) -> Row:
    return products(world, "p.id = ?", some_product_id(world, rng, where))[0]


def with_size_and_color(world: World, rng: Random, colors: int = 2) -> Row:
    """A product with several sizes and at least so many colours, so that neither is chosen already."""
    having = f"count(DISTINCT size) > 1 AND count(DISTINCT color) >= {colors}"
    return some_product(
        world, rng, f"p.id IN (SELECT product_id FROM variants WHERE size > '' GROUP BY 1 HAVING {having})"
    )


def in_stock_without_options(world: World, rng: Random, where: str = "1") -> tuple[Row, Row]:
    """A product whose name no other has, and its one variant."""
    product = some_product(world, rng, f"p.id IN ({_NO_OPTIONS}) AND {where}")
    if world["shop"].value("SELECT count(*) FROM products WHERE name = ? COLLATE NOCASE", product.name) > 1:
        raise Redraw(f"namesake: {product.name}")
    return product, world["shop"].find("variants", product_id=product.id)[0]


def much_reviewed(world: World, rng: Random) -> tuple[Row, list[Row]]:
    """A product whose reviews fill more than a page, and those reviews."""
    product = draw(rng, products(world, "s.review_count > 10"))
    return product, reviews_of(world, product)


def reviews_of(world: World, product: Row) -> list[Row]:
    """Those that its page shows, newest first."""
    approved = "SELECT * FROM reviews WHERE product_id = ? AND status = 'approved' ORDER BY created_at DESC, id DESC"
    return world["shop"].all(approved, product.id)


def siblings(goods: list[Row], product: Row) -> list[Row]:
    """Those of the same brand, which are the easiest to mistake for it."""
    return [other for other in goods if other.brand == product.brand and other.name != product.name]


def specs_in(world: World, category: Row, name: str) -> dict[int, Row]:
    """One specification of a category's products, by the id of each product that has it."""
    sql = "SELECT s.* FROM product_specs s JOIN products p ON p.id = product_id WHERE category_id = ? AND s.name = ?"
    return {spec.product_id: spec for spec in world["shop"].all(sql, category.id, name)}


def only_variant(world: World, product: Row) -> Row | None:
    """What is bought of a product that is in stock and has no options to choose."""
    variants = world["shop"].find("variants", product_id=product.id)
    return variants[0] if product.available and len(variants) == 1 else None


def plain_goods(world: World, category: Row) -> list[Row]:
    """The variants of a category's products that are in stock and have neither options nor a namesake."""
    return world["shop"].all(_PLAIN_GOODS, category.id)


def assorted_goods(world: World, rng: Random, count: int) -> list[Row]:
    """Plain goods, each of another category."""
    db, found = world["shop"], []
    ids = db.column("SELECT DISTINCT category_id FROM products ORDER BY 1")
    for category_id in rng.sample(ids, len(ids)):
        if goods := [each for each in db.all(_PLAIN_GOODS, category_id) if each.price < 6000 and '"' not in each.name]:
            found.append(rng.choice(goods))
        if len(found) == count:
            break
    return draw_several(rng, found, count)


def budgets(goods: list[Row]) -> list[int]:
    """Sums of whole dollars, in cents, that leave some of the goods too dear. The goods come cheapest first."""
    return sorted({(product.price // 100 + 1) * 100 for product in goods[len(goods) // 4 : -len(goods) // 4]})


def shipping_method(world: World, rng: Random) -> Row:
    return draw(rng, shipping_methods(world["shop"]))
