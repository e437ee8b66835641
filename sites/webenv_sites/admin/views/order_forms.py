"""The steps on an order that need a form: shipping, refunding and changing an address."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin import fulfilment
from webenv_sites.admin.roles import Area, require
from webenv_sites.admin.views.orders import numbered
from webenv_sites.kit import Fields, Form, Visit
from webenv_sites.kit.errors import HttpError
from webenv_sites.kit.fields import Choice, Money, Text
from webenv_sites.kit.money import dollars
from webenv_sites.shop.addresses import ADDRESS
from webenv_sites.shop.seed.settings import store_words

router = Area("orders")

CARRIERS = sorted({name for name, _ in store_words()["carriers"]})
REFUND_REASONS: list[str] = [*store_words()["refund_reasons"], "Goodwill"]
_PARCEL: Fields = {
    "carrier": Choice("Carrier", options=CARRIERS),
    "tracking_number": Text(
        "Tracking number", pattern="[A-Za-z0-9-]{6,30}", mismatch="Use 6 to 30 letters, digits and hyphens."
    ),
}


def _ready_for(visit: Visit, number: int, step: str) -> Row:
    order = numbered(visit, "orders", number)
    if reason := fulfilment.obstacle(visit, order, step):
        raise HttpError(409, reason)
    return order


def _form_page(visit: Visit, order: Row, form: Form, title: str, button: str, note: str = "") -> Response:
    trail = [("Orders", "/orders"), (f"Order {order.number}", f"/orders/{order.number}")]
    return visit.render("form.html", form=form, title=title, button=button, note=note, trail=trail)


@router.form("/orders/{number:int}/ship")
def ship(visit: Visit, number: int) -> Response:
    order, form = _ready_for(visit, number, "ship"), visit.form(_PARCEL)
    if form.accepted:
        fulfilment.ship(visit, order, **form.values)
        return visit.redirect(f"/orders/{order.number}", f"The shipment of order {order.number} has been recorded.")
    return _form_page(visit, order, form, "New shipment", "Record shipment", "The customer sees the tracking number.")


@router.form("/orders/{number:int}/shipments/{shipment_id:int}")
def edit_shipment(visit: Visit, number: int, shipment_id: int) -> Response:
    order = numbered(visit, "orders", number)
    form = visit.form(_PARCEL, visit.find("shipments", id=shipment_id, order_id=order.id))
    if form.accepted:
        visit.save("shipments", shipment_id, form)
        return visit.redirect(f"/orders/{order.number}", "The shipment has been saved.")
    return _form_page(visit, order, form, "Edit shipment", "Save shipment")


@router.form("/orders/{number:int}/refund")
def refund(visit: Visit, number: int) -> Response:
    require(visit, "refunds")
    order = _ready_for(visit, number, "refund")
    most = fulfilment.refundable(visit, order)
    amount = Money("Amount", least=1, most=most, hint=f"Up to {dollars(most)}.")
    form = visit.form({"amount": amount, "reason": Choice("Reason", options=REFUND_REASONS)}, {"amount": most})
    if form.accepted:
        fulfilment.refund(visit, order, **form.values)
        return visit.redirect(f"/orders/{order.number}", f"{dollars(form['amount'])} has been refunded.")
    note = f"The money goes back to the {order.payment}. A refund cannot be undone."
    return _form_page(visit, order, form, "Refund", "Issue refund", note)


@router.form("/orders/{number:int}/address/{kind}")
def edit_address(visit: Visit, number: int, kind: str) -> Response:
    order = _ready_for(visit, number, "address")
    key = {"order_id": order.id, "kind": kind}
    form = visit.form(ADDRESS, visit.find("order_addresses", **key))
    if form.accepted:
        visit.save("order_addresses", key, form)
        return visit.redirect(f"/orders/{order.number}", f"The {kind} address has been saved.")
    note = "This changes the one order only. Its tax and total stay as they are."
    return _form_page(visit, order, form, f"Edit {kind} address", "Save address", note)
