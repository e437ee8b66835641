"""Placing and cancelling orders, for the storefront and the back office alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from webenv.world import Database, Row
from webenv_sites.kit import Refusal
from webenv_sites.shop import notices
from webenv_sites.shop.order_lines import move_stock, order_lines
from webenv_sites.shop.pricing import Totals
from webenv_sites.shop.summaries import refresh_product

STATUSES = {
    "pending": "Pending",
    "processing": "Processing",
    "on_hold": "On hold",
    "suspected_fraud": "Suspected fraud",
    "complete": "Complete",
    "cancelled": "Cancelled",
    "refunded": "Refunded",
}
OPEN = ("pending", "processing", "on_hold", "suspected_fraud")
_ITEM_COLUMNS = ("product_id", "variant_id", "name", "sku", "size", "color", "price", "quantity")


@dataclass(frozen=True)
class NewOrder:
    customer_id: int
    lines: Sequence[Row]
    totals: Totals
    shipping_address: Mapping[str, str]
    billing_address: Mapping[str, str]
    shipping_method: str
    payment: str
    gift_message: str = ""


def order_number(order_id: int | str) -> str:
    return f"{order_id:0>9}"


def order_items(db: Database, order_id: int) -> list[Row]:
    return db.all("SELECT * FROM order_items WHERE order_id = ? ORDER BY id", order_id)


def order_addresses(db: Database, order_id: int) -> dict[str, Row]:
    """By kind: `shipping` and `billing`."""
    return {address.kind: address for address in db.find("order_addresses", order_id=order_id)}


def order_discounts(db: Database, order_id: int) -> list[Row]:
    return db.all("SELECT * FROM order_discounts WHERE order_id = ? ORDER BY position", order_id)


def place_order(db: Database, new: NewOrder, now: str) -> Row:
    """Record a pending order, and take its items out of stock. Any that are lacking go on back order."""
    if not new.lines:
        raise Refusal("Your cart is empty.")
    order_id = (db.value("SELECT max(id) FROM orders") or 0) + 1
    db.insert(
        "orders",
        id=order_id,
        number=order_number(order_id),
        customer_id=new.customer_id,
        status="pending",
        placed_at=now,
        updated_at=now,
        shipping_method=new.shipping_method,
        payment=new.payment,
        gift_message=new.gift_message,
        **new.totals.columns,
    )
    db.insert_many("order_discounts", new.totals.discount_rows(order_id))
    for line in new.lines:
        taken = min(line.quantity, db.value("SELECT stock FROM variants WHERE id = ?", line.variant_id))
        item = {column: line[column] for column in _ITEM_COLUMNS}
        db.insert("order_items", order_id=order_id, backordered=line.quantity - taken, **item)
        move_stock(db, line, -taken)
    db.insert("order_addresses", order_id=order_id, kind="shipping", **new.shipping_address)
    db.insert("order_addresses", order_id=order_id, kind="billing", **new.billing_address)
    db.insert("order_events", order_id=order_id, status="pending", created_at=now)
    order = db.one("SELECT * FROM orders WHERE id = ?", order_id)
    notices.placed(db, order)
    return order


def set_status(db: Database, order: Row, status: str, now: str) -> None:
    db.update("orders", order.id, status=status, updated_at=now)
    db.insert("order_events", order_id=order.id, status=status, created_at=now)


def advance(db: Database, order: Row, now: str) -> None:
    """Give an order that was just invoiced, shipped or refunded the status that its records call for."""
    lines = order_lines(db, order.id)
    if db.value("SELECT refunded > 0 AND refunded = total FROM orders WHERE id = ?", order.id):
        status = "refunded"
    else:
        is_sent = any(line.shipped for line in lines) and not any(line.outstanding for line in lines)
        status = "complete" if is_sent else "processing"
    if status != order.status:
        set_status(db, order, status, now)
    if status == "refunded":
        for line in lines:
            refresh_product(db, line.product_id)


def cancel_order(db: Database, order: Row, now: str, *, allowed: Sequence[str] = ("pending",)) -> None:
    """Cancel an order that is in one of the allowed statuses, and put the units that it still holds back in stock."""
    if order.status not in allowed:
        raise Refusal(f"Order {order.number} cannot be cancelled: its status is {STATUSES[order.status]}.")
    set_status(db, order, "cancelled", now)
    for line in order_lines(db, order.id):
        move_stock(db, line, line.outstanding - line.backordered)
    notices.cancelled(db, order, now)
