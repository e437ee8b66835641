"""Orders and returns that a template needs.

An order is made by rewriting a seeded one, so that its number, its dates and its history are like its neighbours'.
"""

from collections.abc import Mapping
from datetime import datetime
from random import Random

from webenv.world import Row, World
from webenv.world.clock import START, stamp
from webenv_sites.kit.chance import moment, pick
from webenv_sites.kit.dates import HOUR
from webenv_sites.shop.addresses import postal
from webenv_sites.shop.cards import card_name, saved_cards
from webenv_sites.shop.order_lines import add_lines
from webenv_sites.shop.orders import order_addresses, order_items
from webenv_sites.shop.pricing import Cart, Tariff
from webenv_sites.shop.seed.sales_words import return_reason, sales_words, write_one
from webenv_sites.shop.seed.settings import desk_staff
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.kit import day_of, draw_several
from webenv_tasks.kit.planting import insert_by_date
from webenv_tasks.shop.records import NOT_REFUNDED, home_of

PLAIN = f"""(
    o.gift_message = '' AND o.coupon IS NULL AND {NOT_REFUNDED}
    AND NOT EXISTS (SELECT 1 FROM order_comments WHERE order_id = o.id)
    AND NOT EXISTS (SELECT 1 FROM order_items WHERE order_id = o.id AND backordered)
    AND (SELECT count(*) FROM invoices WHERE order_id = o.id) <= 1
    AND (o.status = 'complete' OR NOT EXISTS (SELECT 1 FROM shipments WHERE order_id = o.id))
)"""
"""A condition on `orders o`: nothing on it tells whose it is or what it holds, so it can be rewritten."""


def plain_orders(world: World, rng: Random, status: str, count: int) -> list[Row]:
    """Some that can be rewritten, oldest first."""
    found = world["shop"].all(f"SELECT * FROM orders o WHERE status = ? AND {PLAIN} ORDER BY id", status)
    return sorted(draw_several(rng, found, count), key=lambda order: order.id)


def give_order(world: World, order: Row, customer: Row) -> Row:
    """Make a plain order the customer's, sent to their home and paid with their first card."""
    db = world["shop"]
    db.update("order_addresses", {"order_id": order.id}, **postal(home_of(world, customer)))
    db.update("orders", order.id, customer_id=customer.id, payment=card_name(saved_cards(db, customer.id)[0]))
    return _recharge(world, order.id)


def refill(world: World, order: Row, variant: Row, quantity: int = 1) -> Row:
    """Make one variant all that a plain order holds. It must not have shipped."""
    db = world["shop"]
    kept, *others = lines = order_items(db, order.id)
    for line in others:
        db.delete("invoice_items", item_id=line.id)
        db.delete("order_items", id=line.id)
    goods = {column: variant[column] for column in ("product_id", "sku", "size", "color", "price")}
    name = db.value("SELECT name FROM products WHERE id = ?", variant.product_id)
    db.update("order_items", kept.id, variant_id=variant.id, name=name, quantity=quantity, **goods)
    db.update("invoice_items", {"item_id": kept.id}, quantity=quantity)
    for line in (*lines, variant):
        refresh_product(db, line.product_id)
    return _recharge(world, order.id)


def _recharge(world: World, order_id: int) -> Row:
    """Work out the order's totals anew, and its invoice's."""
    db = world["shop"]
    order = db.one(
        "SELECT o.*, customer_group FROM orders o JOIN customers c ON c.id = customer_id WHERE o.id = ?", order_id
    )
    subtotal = sum(line.price * line.quantity for line in order_items(db, order_id))
    region = order_addresses(db, order_id)["shipping"].region
    cart = Cart(subtotal, day_of(order.placed_at), order.customer_group, None, order.shipping_method, region)
    totals = Tariff(db).totals(cart)
    amounts = {name: value for name, value in totals.columns.items() if name != "coupon"}
    db.update("orders", order_id, **amounts)
    db.update("invoices", {"order_id": order_id}, **amounts)
    db.delete("order_discounts", order_id=order_id)
    db.insert_many("order_discounts", totals.discount_rows(order_id))
    return db.find("orders", id=order_id)[0]


def moments_since(rng: Random, since: str, count: int) -> list[str]:
    """Moments in order, each in its own share of the time from then until the episode starts."""
    first = datetime.fromisoformat(since)
    share = (START - first) / count
    return [stamp(moment(rng, first + (at + 0.1) * share, first + (at + 0.9) * share)) for at in range(count)]


def add_staff_comments(world: World, rng: Random, order: Row, *texts: str) -> None:
    """For staff only, in this order, and written since the order's status last changed."""
    db = world["shop"]
    for text, when in zip(texts, moments_since(rng, order.updated_at, len(texts)), strict=True):
        written = {"staff_id": pick(rng, desk_staff(db)), "notify_customer": 0, "created_at": when}
        db.insert("order_comments", order_id=order.id, body=text, **written)


def add_return(world: World, rng: Random, order: Row, units: Mapping[Row, int], cause: str, status: str) -> Row:
    """One that was approved or rejected, for an order that was delivered some days ago."""
    db = world["shop"]
    delivered = db.value("SELECT max(delivered_at) FROM shipments WHERE order_id = ?", order.id)
    asked_at, decided_at, _ = moments_since(rng, stamp(datetime.fromisoformat(delivered) + HOUR), 3)
    name = db.value("SELECT first_name FROM customers WHERE id = ?", order.customer_id)
    texts = {
        "reason": return_reason(rng, cause),
        "reply": write_one(rng, sales_words()["return_replies"][status], name=name),
    }
    return_id = insert_by_date(
        db,
        "returns",
        "created_at",
        order_id=order.id,
        status=status,
        created_at=asked_at,
        decided_at=decided_at,
        **texts,
    )
    add_lines(db, "return", return_id, {line.id: count for line, count in units.items()})
    return db.find("returns", id=return_id)[0]
