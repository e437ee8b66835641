"""Placing and cancelling orders, for the storefront and the back office alike."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from webenv.world import Database, Row
from webenv_sites.kit import Refusal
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


def order_records(db: Database, order_id: int) -> dict[str, list[Row]]:
    """What has happened to it, by table and oldest first."""
    tables = ("invoices", "shipments", "refunds", "order_events")
    return {table: db.all(f"SELECT * FROM {table} WHERE order_id = ? ORDER BY id", order_id) for table in tables}


def place_order(db: Database, new: NewOrder, now: str) -> Row:
    """Record a pending order, and take its items out of stock. The caller has checked that there are enough."""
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
        **asdict(new.totals),
    )
    for line in new.lines:
        db.insert("order_items", order_id=order_id, **{column: line[column] for column in _ITEM_COLUMNS})
    db.insert("order_addresses", order_id=order_id, kind="shipping", **new.shipping_address)
    db.insert("order_addresses", order_id=order_id, kind="billing", **new.billing_address)
    db.insert("order_events", order_id=order_id, status="pending", created_at=now)
    _move_stock(db, order_id, -1)
    return db.one("SELECT * FROM orders WHERE id = ?", order_id)


def set_status(db: Database, order: Row, status: str, now: str) -> None:
    db.update("orders", order.id, status=status, updated_at=now)
    db.insert("order_events", order_id=order.id, status=status, created_at=now)


def cancel_order(db: Database, order: Row, now: str, *, allowed: Sequence[str] = ("pending",)) -> None:
    """Cancel an order that is in one of the allowed statuses, and put its items back in stock."""
    if order.status not in allowed:
        raise Refusal(f"Order {order.number} cannot be cancelled: its status is {STATUSES[order.status]}.")
    set_status(db, order, "cancelled", now)
    _move_stock(db, order.id, +1)


def _move_stock(db: Database, order_id: int, direction: int) -> None:
    for item in db.find("order_items", order_id=order_id):
        db.run("UPDATE variants SET stock = stock + ? WHERE id = ?", direction * item.quantity, item.variant_id)
        refresh_product(db, item.product_id)
