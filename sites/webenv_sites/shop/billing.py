"""Charging for an order's lines and paying them back. The callers have checked the quantities and the status."""

from collections.abc import Collection
from dataclasses import dataclass, field

from webenv.world import Database, Row
from webenv_sites.kit.money import dollars
from webenv_sites.shop import notices
from webenv_sites.shop.catalogue import full_name
from webenv_sites.shop.order_lines import Quantities, add_lines, move_stock, order_lines
from webenv_sites.shop.orders import advance, order_number
from webenv_sites.shop.pricing import Portion, portion


@dataclass(frozen=True)
class Refund:
    """What staff ask to have paid back."""

    reason: str
    quantities: Quantities = field(default_factory=dict)
    shipping: int = 0
    adjustment: int = 0
    """Paid on top or, if negative, kept back."""
    restock: Collection[int] = ()
    """The lines whose units go back into stock."""
    return_id: int | None = None


def _portion(db: Database, order: Row, quantities: Quantities, done: str, shipping: int) -> Portion:
    """`done` is the lines' count of the units that earlier records of the same kind were for."""
    lines = order_lines(db, order.id)
    earlier = sum(line.price * line[done] for line in lines)
    return portion(order, earlier, sum(line.price * quantities.get(line.id, 0) for line in lines), shipping)


def invoice_portion(db: Database, order: Row, quantities: Quantities) -> Portion:
    """The first invoice has all of the shipping fee."""
    shipping = 0 if db.find("invoices", order_id=order.id) else order.shipping
    return _portion(db, order, quantities, "invoiced", shipping)


def issue_invoice(db: Database, order: Row, quantities: Quantities, now: str) -> None:
    charged = invoice_portion(db, order, quantities)
    number = order_number((db.value("SELECT max(id) FROM invoices") or 0) + 1)
    amounts = {**vars(charged), "total": charged.total}
    invoice_id = db.insert("invoices", number=number, order_id=order.id, created_at=now, **amounts)
    add_lines(db, "invoice", invoice_id, quantities)
    advance(db, order, now)
    notices.invoiced(db, order, db.find("invoices", id=invoice_id)[0])


def refundable(db: Database, order: Row) -> Row:
    """What has been charged and not paid back: its `total`, and the `shipping` in it."""
    return db.one(
        "SELECT coalesce(sum(total), 0) AS total, coalesce(sum(shipping), 0) AS shipping FROM ("
        " SELECT total, shipping FROM invoices WHERE order_id = ?1"
        " UNION ALL SELECT -amount, -shipping FROM refunds WHERE order_id = ?1)",
        order.id,
    )


def refund_portion(db: Database, order: Row, refund: Refund) -> Portion:
    """Without the adjustment."""
    return _portion(db, order, refund.quantities, "refunded", refund.shipping)


def issue_refund(db: Database, order: Row, refund: Refund, now: str) -> int:
    """Returns the amount."""
    paid = refund_portion(db, order, refund)
    amount: int = paid.total + refund.adjustment
    details = {"reason": refund.reason, "return_id": refund.return_id, "created_at": now}
    refund_id = db.insert("refunds", order_id=order.id, amount=amount, **details, **vars(paid))
    for line in order_lines(db, order.id):
        if line.id in refund.quantities:
            _refund_line(db, line, refund, refund_id)
    advance(db, order, now)
    notices.refunded(db, order, db.find("refunds", id=refund_id)[0])
    return amount


def _refund_line(db: Database, line: Row, refund: Refund, refund_id: int) -> None:
    """Outside a return, the units on back order go first, then others that have not left, then shipped ones."""
    quantity = refund.quantities[line.id]
    unshipped = 0 if refund.return_id else min(quantity, line.invoiced - line.shipped - line.dropped)
    never_had = min(unshipped, line.backordered)
    restocked = quantity - never_had if line.id in refund.restock else 0
    counts = {"quantity": quantity, "unshipped": unshipped, "restocked": restocked}
    db.insert("refund_items", item_id=line.id, refund_id=refund_id, **counts)
    db.update("order_items", line.id, backordered=line.backordered - never_had)
    move_stock(db, line, restocked)


def refund_parts(refund: Row) -> list[str]:
    """In words, what a refund was for. It must have its `lines`."""
    adjustment = refund.amount - Portion(refund.subtotal, refund.discount, refund.shipping, refund.tax).total
    sums = {"Shipping": refund.shipping, "Adjustment refund": adjustment, "Adjustment fee": -adjustment}
    goods = [f"{line.quantity} × {full_name(line)}" for line in refund.lines]
    return [*goods, *(f"{label} {dollars(cents)}" for label, cents in sums.items() if cents > 0)]
