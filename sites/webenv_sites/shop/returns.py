"""Returns: a customer asks, staff approve or reject, the parcel is received, and the money goes back."""

from datetime import date, timedelta

from webenv.world import Database, Row
from webenv_sites.kit import Refusal
from webenv_sites.shop import notices
from webenv_sites.shop.order_lines import Quantities, add_lines, move_stock, order_lines, record_lines
from webenv_sites.shop.references import return_number

RETURN_DAYS = 30
RETURN_STATUSES = {
    "requested": "Requested",
    "approved": "Approved",
    "received": "Received",
    "refunded": "Refunded",
    "rejected": "Rejected",
    "withdrawn": "Withdrawn",
}
RETURN_UNITS = """(
    SELECT sum(l.quantity) FROM order_items i CROSS JOIN return_items l ON l.item_id = i.id
    WHERE i.order_id = r.order_id AND l.return_id = r.id
)"""
"""SQL for how many units the row of `returns r` is for."""
# For each status, those that lead to it.
_REACHED_FROM = {
    "approved": ("requested",),
    "rejected": ("requested", "approved", "received"),
    "withdrawn": ("requested", "approved"),
    "received": ("approved",),
    "refunded": ("received",),
}
_DELIVERED = """
SELECT max(date(coalesce(delivered_at, ?))) FROM shipment_items CROSS JOIN shipments s ON s.id = shipment_id
WHERE item_id = ?
"""


def returnable_lines(db: Database, order: Row, today: date) -> list[Row]:
    """Those with shipped units that were not delivered too long ago, and are neither refunded nor being returned."""
    if order.status not in ("processing", "complete"):
        return []
    earliest = str(today - timedelta(RETURN_DAYS))
    lines = [line for line in order_lines(db, order.id) if line.to_return > 0]
    return [line for line in lines if db.value(_DELIVERED, str(today), line.id) >= earliest]


def request_return(db: Database, order: Row, quantities: Quantities, reason: str, now: str) -> int:
    return_id = db.insert("returns", order_id=order.id, status="requested", reason=reason, created_at=now)
    add_lines(db, "return", return_id, quantities)
    notices.return_requested(db, order, db.find("returns", id=return_id)[0])
    return return_id


def next_statuses(request: Row) -> set[str]:
    return {status for status, earlier in _REACHED_FROM.items() if request.status in earlier}


def return_obstacle(request: Row, status: str) -> str:
    """Why a return cannot be given this status now, or nothing."""
    if status in next_statuses(request):
        return ""
    return f"Return {return_number(request.id)} cannot be {status}: its status is {RETURN_STATUSES[request.status]}."


def move_return(db: Database, request: Row, status: str, **columns: str) -> None:
    if reason := return_obstacle(request, status):
        raise Refusal(reason)
    db.update("returns", request.id, status=status, **columns)


def decide_return(db: Database, request: Row, status: str, reply: str, now: str) -> None:
    """Approve or reject it, and tell the customer."""
    if request.status == "received" and any(line.restocked for line in record_lines(db, "return", request)):
        raise Refusal(f"Return {return_number(request.id)} can only be refunded: its goods are back in stock.")
    move_return(db, request, status, reply=reply, decided_at=now)
    (order,) = db.find("orders", id=request.order_id)
    notices.return_decided(db, order, db.find("returns", id=request.id)[0])


def receive_return(db: Database, request: Row, restocked: Quantities, now: str) -> None:
    move_return(db, request, "received", received_at=now)
    for line in record_lines(db, "return", request):
        if units := restocked.get(line.item_id):
            db.update("return_items", {"item_id": line.item_id, "return_id": request.id}, restocked=units)
            move_stock(db, line, units)
