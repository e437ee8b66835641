"""The outcomes that several of the back office's templates ask for."""

from collections.abc import Mapping

from webenv.grading import Check
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import AtPage, Custom, Inserted, Matcher, Permit, SameText, Updated
from webenv_sites.shop.billing import Refund, refund_portion
from webenv_tasks.admin.records import HOME
from webenv_tasks.kit import Period


def at_grid(path: str, period: Period | None = None, /, **filters: object) -> AtPage:
    """A list or a report with just these filters, in any order and on any of its pages."""
    days = {"from": str(period.first), "to": str(period.last)} if period else {}
    check = AtPage(f"{HOME}{path}", **days, **filters).ignoring("sort", "size", "page")
    # Without a last day, a range runs to today.
    return check.defaults(to=str(TODAY)) if period else check


def lines_in(kind: str, units: Mapping[Row, int]) -> list[Inserted]:
    """To nest in the check of a new `invoice` or `shipment`."""
    return [Inserted(f"shop.{kind}_items", item_id=line.id, quantity=count) for line, count in units.items()]


def _all_units_in(kind: str, order: Row) -> Check:
    """Each unit of the order is in one of its invoices, or in one of its shipments."""
    table = f"{kind}_items"
    units = f"(SELECT total(quantity) FROM {table} WHERE item_id = i.id)"
    amiss = f"SELECT 1 FROM order_items i WHERE order_id = ? AND quantity != {units}"
    return Custom(
        f"every unit of order {order.number} in its {kind}",
        lambda outcome: not outcome.after["shop"].value(amiss, order.id),
        lambda change: (change.store, change.table, change.kind) == ("shop", table, "inserted"),
        examines=("item_id", "quantity"),
    )


def invoiced(order: Row) -> list[Check]:
    """One invoice for all of an order."""
    return [Inserted("shop.invoices", order_id=order.id), _all_units_in("invoice", order)]


def shipped(order: Row, carrier: str, tracking: Matcher) -> list[Check]:
    """One parcel with all of an order, which completes it. The order must be `READY_TO_SHIP` once it is invoiced."""
    parcel = Inserted("shop.shipments", order_id=order.id, carrier=carrier, tracking_number=tracking)
    return [parcel, _all_units_in("shipment", order), Updated("shop.orders", order.id, status="complete")]


def refunded(world: World, order: Row, refund: Refund) -> Check:
    """A refund of shipped units. Its shipping may as well be entered as an adjustment, since only the sum counts."""
    lines = (
        Inserted("shop.refund_items", item_id=id, quantity=count, restocked=count if id in refund.restock else 0)
        for id, count in refund.quantities.items()
    )
    amount = refund_portion(world["shop"], order, refund).total + refund.adjustment
    return Inserted(
        "shop.refunds", *lines, order_id=order.id, return_id=refund.return_id, amount=amount, reason=refund.reason
    )


def staff_note(order: Row) -> Check:
    """For `permits`. Whoever finds that a job on an order cannot be done may leave a note on it for the other staff."""
    return Permit("shop.order_comments", order_id=order.id, notify_customer=0).only("inserted")


def held_with_comment(order: Row, text: str, *, notify: bool) -> list[Check]:
    written = Inserted("shop.order_comments", order_id=order.id, body=SameText(text), notify_customer=int(notify))
    return [Updated("shop.orders", order.id, status="on_hold"), written]
