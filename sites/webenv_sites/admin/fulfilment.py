"""What staff do to an order, and when they may."""

from webenv.world import Row
from webenv_sites.kit import Refusal, Visit
from webenv_sites.shop import orders
from webenv_sites.shop.summaries import refresh_product

_PAUSED = ("on_hold", "suspected_fraud")

# For each step, the statuses that allow it, and its name in "cannot be ...".
_STEPS = {
    "invoice": (("pending",), "invoiced"),
    "ship": (("processing", "complete"), "shipped"),
    "hold": (("pending", "processing"), "put on hold"),
    "release": (_PAUSED, "released"),
    "cancel": (("pending", *_PAUSED), "cancelled"),
    "refund": (("processing", "complete"), "refunded"),
    "address": (("pending", "processing", *_PAUSED), "given another address"),
}


def obstacle(visit: Visit, order: Row, step: str) -> str:
    """Why the step cannot be taken now, or nothing."""
    statuses, done = _STEPS[step]
    if order.status not in statuses:
        return f"Order {order.number} cannot be {done}: its status is {orders.STATUSES[order.status]}."
    if step == "cancel" and _is_invoiced(visit, order):
        return f"Order {order.number} cannot be cancelled: it has been invoiced. Release it and refund it instead."
    return ""


def open_steps(visit: Visit, order: Row) -> set[str]:
    return {step for step in _STEPS if not obstacle(visit, order, step)}


def insist(visit: Visit, order: Row, step: str) -> None:
    if reason := obstacle(visit, order, step):
        raise Refusal(reason)


def invoice(visit: Visit, order: Row) -> None:
    insist(visit, order, "invoice")
    number = orders.order_number((visit.db.value("SELECT max(id) FROM invoices") or 0) + 1)
    visit.db.insert("invoices", number=number, order_id=order.id, total=order.total, created_at=visit.now)
    orders.set_status(visit.db, order, "processing", visit.now)


def ship(visit: Visit, order: Row, carrier: str, tracking_number: str) -> None:
    """The first parcel completes the order. More can follow."""
    insist(visit, order, "ship")
    parcel = {"carrier": carrier, "tracking_number": tracking_number}
    visit.db.insert("shipments", order_id=order.id, shipped_at=visit.now, **parcel)
    if order.status != "complete":
        orders.set_status(visit.db, order, "complete", visit.now)


def hold(visit: Visit, order: Row) -> None:
    insist(visit, order, "hold")
    orders.set_status(visit.db, order, "on_hold", visit.now)


def release(visit: Visit, order: Row) -> None:
    insist(visit, order, "release")
    orders.set_status(visit.db, order, "processing" if _is_invoiced(visit, order) else "pending", visit.now)


def cancel(visit: Visit, order: Row) -> None:
    insist(visit, order, "cancel")
    orders.cancel_order(visit.db, order, visit.now, allowed=[order.status])


def refundable(visit: Visit, order: Row) -> int:
    return int(order.total - visit.db.value("SELECT total(amount) FROM refunds WHERE order_id = ?", order.id))


def refund(visit: Visit, order: Row, amount: int, reason: str) -> None:
    """An order becomes Refunded once all of its total has been paid back."""
    insist(visit, order, "refund")
    visit.db.insert("refunds", order_id=order.id, amount=amount, reason=reason, created_at=visit.now)
    if not refundable(visit, order):
        orders.set_status(visit.db, order, "refunded", visit.now)
        for item in visit.db.find("order_items", order_id=order.id):
            refresh_product(visit.db, item.product_id)


def _is_invoiced(visit: Visit, order: Row) -> bool:
    return bool(visit.db.find("invoices", order_id=order.id))
