"""The mail that customers get about their orders and returns."""

from collections.abc import Iterable

from webenv.world import Database, Row
from webenv_sites.kit import day
from webenv_sites.kit.money import dollars
from webenv_sites.kit.outbox import Sender
from webenv_sites.shop.addresses import one_line
from webenv_sites.shop.catalogue import full_name
from webenv_sites.shop.order_lines import order_lines, record_lines
from webenv_sites.shop.references import return_number

SENDER = Sender("Larkspur Market", "orders@larkspur.example")
_HOME = "http://shop.test"


def placed(db: Database, order: Row) -> None:
    lines = order_lines(db, order.id)
    owed = [f"On back order: {line.backordered} × {full_name(line)}" for line in lines if line.backordered]
    parts = (
        "Thank you for your order. We will write again when it ships.",
        _priced(lines),
        "\n".join(owed),
        _amounts(order),
        f"Shipping to: {_address(db, order, 'shipping')}",
    )
    _send(db, order, order.placed_at, f"We have your order {order.number}", parts)


def invoiced(db: Database, order: Row, invoice: Row) -> None:
    document = (
        f"Larkspur Market\nInvoice {invoice.number}",
        f"Issued on {day(invoice.created_at)} for order {order.number}\nPaid with {order.payment}",
        f"Billed to: {_address(db, order, 'billing')}",
        _priced(record_lines(db, "invoice", invoice)),
        _amounts(invoice),
    )
    file = (f"invoice-{invoice.number}.txt", ("\n\n".join(document) + "\n").encode())
    parts = [f"We have charged {dollars(invoice.total)} to your {order.payment}. The invoice is attached."]
    _send(db, order, invoice.created_at, f"Invoice {invoice.number} for order {order.number}", parts, attachment=file)


def shipped(db: Database, order: Row, shipment: Row) -> None:
    is_all = not any(line.outstanding for line in order_lines(db, order.id))
    parts = (
        f"A parcel has left with {shipment.carrier}. Its tracking number is {shipment.tracking_number}.",
        _listed(record_lines(db, "shipment", shipment)),
        "" if is_all else "The rest of your order will follow.",
    )
    subject = f"{'Your' if is_all else 'Part of your'} order {order.number} has shipped"
    _send(db, order, shipment.shipped_at, subject, parts)


def refunded(db: Database, order: Row, refund: Row) -> None:
    parts = (
        f"We have refunded {dollars(refund.amount)} to your {order.payment}. Banks take a few days to show it.",
        _listed(record_lines(db, "refund", refund)),
        f"Reason: {refund.reason}",
    )
    _send(db, order, refund.created_at, f"A refund for order {order.number}", parts)


def cancelled(db: Database, order: Row, now: str) -> None:
    parts = ("This order has been cancelled, and your card has not been charged.", _listed(order_lines(db, order.id)))
    _send(db, order, now, f"Your order {order.number} has been cancelled", parts)


def commented(db: Database, order: Row, comment: str, now: str) -> None:
    _send(db, order, now, f"A message about your order {order.number}", [comment])


def return_requested(db: Database, order: Row, request: Row) -> None:
    opening = "We have your request. Please keep the goods until we have answered it."
    _send_on_return(db, order, request, request.created_at, opening)


def return_decided(db: Database, order: Row, request: Row) -> None:
    opening = {
        "approved": "We have approved your return. Write its number on the parcel, and hand that to any carrier.",
        "rejected": "We are sorry, but we cannot accept this return.",
    }[request.status]
    _send_on_return(db, order, request, request.decided_at, opening)


def _send_on_return(db: Database, order: Row, request: Row, now: str, opening: str) -> None:
    number = return_number(request.id)
    parts = (opening, request.reply, _listed(record_lines(db, "return", request)))
    _send(db, order, now, f"Return {number} for order {order.number}", parts, path=f"/returns/{number}")


def _send(
    db: Database,
    order: Row,
    now: str,
    subject: str,
    parts: Iterable[str],
    *,
    path: str = "",
    attachment: tuple[str, bytes] | None = None,
) -> None:
    (customer,) = db.find("customers", id=order.customer_id)
    link = f"Details: {_HOME}{path or f'/orders/{order.number}'}"
    body = "\n\n".join(filter(None, [f"Hello {customer.first_name},", *parts, link, SENDER.name]))
    SENDER.send(db, now, customer.email, subject, body, attachment)


def _listed(lines: Iterable[Row]) -> str:
    return "\n".join(f"{line.quantity} × {full_name(line)}" for line in lines)


def _priced(lines: Iterable[Row]) -> str:
    return "\n".join(
        f"{line.quantity} × {full_name(line)}, SKU {line.sku}: {dollars(line.price * line.quantity)}" for line in lines
    )


def _amounts(record: Row) -> str:
    discount = {"Discount": -record.discount} if record.discount else {}
    rows = {"Subtotal": record.subtotal, **discount, "Shipping": record.shipping, "Tax": record.tax}
    return "\n".join(f"{label}: {dollars(cents)}" for label, cents in (rows | {"Total": record.total}).items())


def _address(db: Database, order: Row, kind: str) -> str:
    return one_line(db.find("order_addresses", order_id=order.id, kind=kind)[0])
