"""What staff do to an order, and when they may."""

from webenv.world import Row
from webenv_sites.kit import Refusal, Visit
from webenv_sites.shop import billing, notices, orders
from webenv_sites.shop.catalogue import full_name
from webenv_sites.shop.order_lines import Quantities, add_lines, move_stock, order_lines

_PAUSED = ("on_hold", "suspected_fraud")

# For each step, the statuses that allow it, and its name in "cannot be ...".
_STEPS = {
    "invoice": (("pending", "processing"), "invoiced"),
    "ship": (("processing", "complete"), "shipped"),
    "hold": (("pending", "processing"), "put on hold"),
    "release": (_PAUSED, "released"),
    "cancel": (orders.OPEN, "cancelled"),
    "refund": (("processing", "complete"), "refunded"),
    "allocate": (orders.OPEN, "given stock"),
    "address": (orders.OPEN, "given another address"),
}


def obstacle(visit: Visit, order: Row, step: str) -> str:
    """Why the step cannot be taken now, or nothing."""
    reason = _hindrance(visit, order, step, order_lines(visit.db, order.id))
    return reason and f"Order {order.number} cannot be {_STEPS[step][1]}: {reason}."


def open_steps(visit: Visit, order: Row, lines: list[Row]) -> set[str]:
    return {step for step in _STEPS if not _hindrance(visit, order, step, lines)}


def _hindrance(visit: Visit, order: Row, step: str, lines: list[Row]) -> str:
    if order.status not in _STEPS[step][0]:
        return f"its status is {orders.STATUSES[order.status]}"
    match step:
        case "cancel" if any(line.shipped for line in lines):
            return "some of it has been shipped"
        case "cancel" if billing.refundable(visit.db, order).total:
            return "it has been invoiced. Refund that first"
        case "invoice" if not any(line.to_invoice for line in lines):
            return "all of it has been invoiced"
        case "ship" if order.status == "processing" and not any(line.to_ship for line in lines):
            return "what is left of it is on back order or has not been invoiced"
        case "refund" if not billing.refundable(visit.db, order).total:
            return "all that was charged has been paid back"
        case "allocate" if not any(_allocatable(visit, line) for line in lines):
            return "none of its back orders has any stock to take"
    return ""


def insist(visit: Visit, order: Row, step: str) -> None:
    if reason := obstacle(visit, order, step):
        raise Refusal(reason)


def invoice(visit: Visit, order: Row) -> None:
    """All that has not been invoiced yet."""
    insist(visit, order, "invoice")
    billing.issue_invoice(visit.db, order, uninvoiced(order_lines(visit.db, order.id)), visit.now)


def uninvoiced(lines: list[Row]) -> Quantities:
    return {line.id: line.to_invoice for line in lines if line.to_invoice}


def ship(visit: Visit, order: Row, quantities: Quantities, carrier: str, tracking_number: str) -> None:
    """The parcel with the last units completes the order. One without units only adds a tracking number."""
    db, parcel = visit.db, {"carrier": carrier, "tracking_number": tracking_number}
    shipment_id = db.insert("shipments", order_id=order.id, shipped_at=visit.now, **parcel)
    add_lines(db, "shipment", shipment_id, quantities)
    orders.advance(db, order, visit.now)
    notices.shipped(db, order, visit.find("shipments", id=shipment_id))


def hold(visit: Visit, order: Row) -> None:
    insist(visit, order, "hold")
    orders.set_status(visit.db, order, "on_hold", visit.now)


def release(visit: Visit, order: Row) -> None:
    insist(visit, order, "release")
    orders.set_status(visit.db, order, "processing" if _is_invoiced(visit, order) else "pending", visit.now)


def cancel(visit: Visit, order: Row) -> None:
    insist(visit, order, "cancel")
    orders.cancel_order(visit.db, order, visit.now, allowed=[order.status])


def allocate(visit: Visit, order: Row) -> None:
    """Give each line on back order what there is."""
    insist(visit, order, "allocate")
    for line in orders.order_items(visit.db, order.id):
        if _allocatable(visit, line):
            allocate_line(visit, line)


def allocate_line(visit: Visit, line: Row) -> None:
    """Take what the line is owed out of stock, or as much of it as there is."""
    order = visit.find("orders", id=line.order_id)
    if order.status not in orders.OPEN or not line.backordered:
        raise Refusal(f"Order {order.number} is not waiting for {full_name(line)}.")
    if not (units := _allocatable(visit, line)):
        raise Refusal(f"No stock of {line.sku} is left for order {order.number}.")
    visit.db.update("order_items", line.id, backordered=line.backordered - units)
    move_stock(visit.db, line, -units)


def _allocatable(visit: Visit, line: Row) -> int:
    return int(line.backordered and min(line.backordered, visit.find("variants", id=line.variant_id).stock))


def _is_invoiced(visit: Visit, order: Row) -> bool:
    return bool(visit.db.find("invoices", order_id=order.id))
