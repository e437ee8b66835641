"""Customers, orders and comments that the expert templates of the back office plant."""

from collections.abc import Iterable, Mapping
from random import Random

from webenv.footprint import Rows
from webenv.grading import Check
from webenv.task import ERRAND, EXPERT, Redraw
from webenv.world import Row, World
from webenv_evaluators import Permit
from webenv_sites.kit.prose import slugify
from webenv_sites.shop.addresses import postal
from webenv_sites.shop.billing import issue_invoice
from webenv_sites.shop.cards import card_name, saved_cards
from webenv_sites.shop.orders import OPEN, NewOrder, place_order
from webenv_sites.shop.pricing import Cart, Tariff
from webenv_tasks.admin.records import WITH_ONE_ACCOUNT, customers, orders
from webenv_tasks.kit import day_of, days_ago, draw, draw_several
from webenv_tasks.shop.order_planting import PLAIN
from webenv_tasks.shop.records import home_of

TAGS = (EXPERT, ERRAND)
_LOOKED_AT = 200
"""How many random rows a draw chooses from. Testing every row of a table would be slow."""
_QUIET = f"""
customer_group = 'General' AND created_at < '{days_ago(120)}' AND {WITH_ONE_ACCOUNT}
    AND EXISTS (SELECT 1 FROM cards WHERE customer_id = customers.id)
    AND NOT EXISTS (SELECT 1 FROM customer_notes WHERE customer_id = customers.id)
    AND NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = customers.id AND +status IN {OPEN})
"""
_GOODS = """
SELECT v.*, v.id AS variant_id, p.name FROM variants v CROSS JOIN products p ON p.id = product_id
WHERE enabled AND in_stock AND restock_on IS NULL AND stock >= 25 AND price BETWEEN 800 AND 9000
    AND size IS NULL AND color IS NULL AND NOT instr(name, '"')
    AND NOT EXISTS (SELECT 1 FROM order_items WHERE variant_id = v.id AND backordered > 0)
"""


def office_hours(rng: Random, days: int) -> str:
    """A moment between nine and five, so many days ago."""
    return days_ago(days, -rng.randrange(8 * 60))


def _some_ids(world: World, rng: Random, table: str, count: int) -> str:
    last = world["shop"].value(f"SELECT max(id) FROM {table}")
    return ", ".join(str(rng.randint(1, last)) for _ in range(count))


def quiet_customers(world: World, rng: Random, count: int, where: str = "1") -> list[Row]:
    """Long-standing private customers with one account and a card, and with no notes and no open orders."""
    some = _some_ids(world, rng, "customers", _LOOKED_AT)
    return draw_several(rng, customers(world, f"id IN ({some}) AND {where} AND {_QUIET}"), count)


def plain_goods(world: World, rng: Random, count: int) -> list[Row]:
    """Well-stocked variants that are their products' only ones, with the products' names."""
    some = _some_ids(world, rng, "variants", 3 * _LOOKED_AT)
    return draw_several(rng, world["shop"].all(f"{_GOODS} AND v.id IN ({some}) ORDER BY v.id"), count)


def delivered_orders(world: World, rng: Random, count: int, ages: tuple[int, int], where: str = "1") -> list[Row]:
    """Uneventful ones, of customers who have no notes, placed between so many days ago."""
    arrived = f"(SELECT min(coalesce(delivered_at, 'never') < '{days_ago(5)}') FROM shipments WHERE order_id = o.id)"
    unremarked = "NOT EXISTS (SELECT 1 FROM customer_notes WHERE customer_id = o.customer_id)"
    fitting = f"status = 'complete' AND placed_at BETWEEN ? AND ? AND {where} AND {unremarked} AND {PLAIN}"
    found = orders(world, f"{fitting} AND {arrived}", days_ago(ages[1]), days_ago(ages[0]))
    return draw_several(rng, {order.customer_id: order for order in found}.values(), count)


def coworker(world: World, rng: Random, user: str, role: str) -> Row:
    """A member of staff in this role who is not signed in, and has no namesake among the staff."""
    alone = "name IN (SELECT name FROM staff GROUP BY 1 HAVING count(*) = 1)"
    sql = f"SELECT * FROM staff WHERE role = ? AND username != ? AND {alone} ORDER BY id"
    return draw(rng, world["shop"].all(sql, role, user))


def plant_order(
    world: World,
    customer: Row,
    goods: Mapping[Row, int],
    moment: str,
    *,
    to: Mapping[str, str] | None = None,
    gift_message: str = "",
) -> Row:
    """Place a pending order for units of `plain_goods`. It goes to the customer's home unless `to` says otherwise."""
    db, home = world["shop"], postal(home_of(world, customer))
    lines = [Row({**variant, "quantity": count}) for variant, count in goods.items()]
    subtotal, to = sum(line.price * line.quantity for line in lines), to or home
    totals = Tariff(db).totals(Cart(subtotal, day_of(moment), customer.customer_group, None, "standard", to["region"]))
    card = card_name(saved_cards(db, customer.id)[0])
    return place_order(db, NewOrder(customer.id, lines, totals, to, home, "standard", card, gift_message), moment)


def plant_invoice(world: World, order: Row, lines: Iterable[Row], moment: str) -> None:
    issue_invoice(world["shop"], order, {line.id: line.quantity for line in lines}, moment)


def plant_comment(world: World, order: Row, author: Row, text: str, moment: str) -> None:
    written = {"staff_id": author.id, "notify_customer": 0, "created_at": moment}
    world["shop"].insert("order_comments", order_id=order.id, body=text, **written)


def plant_staff_page(world: World, title: str, text: str, moment: str) -> int:
    """Add a page that is hidden from shoppers, and return its id. A world has room for one of each title."""
    if world["shop"].find("pages", slug=slugify(title)):
        raise Redraw(f"namesake: there is a page {title!r} already")
    return world["shop"].insert("pages", slug=slugify(title), title=title, body=text, enabled=0, updated_at=moment)


def courtesies(handled: Iterable[Row]) -> list[Check]:
    """For `permits`: comments on these orders and notes on their customers, also where nothing else was to be done."""
    buyers = {order.id: order.customer_id for order in handled}
    return [
        *(Permit("shop.order_comments", order_id=each).only("inserted") for each in buyers),
        *(Permit("shop.customer_notes", customer_id=each).only("inserted") for each in sorted({*buyers.values()})),
    ]


def rows_of(table: str, rows: Iterable[Row]) -> Rows:
    return Rows(f"shop.{table}", *(row.id for row in rows))
