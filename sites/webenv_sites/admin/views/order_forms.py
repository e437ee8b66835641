"""Correcting an order's shipments and addresses, and what the forms on an order share."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin import fulfilment
from webenv_sites.admin.roles import Area
from webenv_sites.admin.views.orders import numbered
from webenv_sites.kit import Fields, Form, Visit
from webenv_sites.kit.errors import HttpError
from webenv_sites.kit.fields import Choice, Text
from webenv_sites.shop.addresses import ADDRESS
from webenv_sites.shop.seed.settings import store_words

router = Area("orders")

CARRIERS = sorted({name for name, _ in store_words()["carriers"]})
PARCEL: Fields = {
    "carrier": Choice("Carrier", options=CARRIERS),
    "tracking_number": Text(
        "Tracking number", pattern="[A-Za-z0-9-]{6,30}", mismatch="Use 6 to 30 letters, digits and hyphens."
    ),
}


def ready_for(visit: Visit, number: int, step: str) -> Row:
    order = numbered(visit, "orders", number)
    if reason := fulfilment.obstacle(visit, order, step):
        raise HttpError(409, reason)
    return order


def order_trail(order: Row) -> list[tuple[str, str]]:
    return [("Orders", "/orders"), (f"Order {order.number}", f"/orders/{order.number}")]


def _form_page(visit: Visit, order: Row, form: Form, title: str, button: str, note: str = "") -> Response:
    return visit.render("form.html", form=form, title=title, button=button, note=note, trail=order_trail(order))


@router.form("/orders/{number:int}/shipments/{shipment_id:int}")
def edit_shipment(visit: Visit, number: int, shipment_id: int) -> Response:
    order = numbered(visit, "orders", number)
    form = visit.form(PARCEL, visit.find("shipments", id=shipment_id, order_id=order.id))
    if form.accepted:
        visit.save("shipments", shipment_id, form)
        return visit.redirect(f"/orders/{order.number}", "The shipment has been saved.")
    return _form_page(visit, order, form, "Edit shipment", "Save shipment")


@router.form("/orders/{number:int}/address/{kind}")
def edit_address(visit: Visit, number: int, kind: str) -> Response:
    order = ready_for(visit, number, "address")
    key = {"order_id": order.id, "kind": kind}
    form = visit.form(ADDRESS, visit.find("order_addresses", **key))
    if form.accepted:
        visit.save("order_addresses", key, form)
        return visit.redirect(f"/orders/{order.number}", f"The {kind} address has been saved.")
    note = "This changes the one order only. Its tax and total stay as they are."
    return _form_page(visit, order, form, f"Edit {kind} address", "Save address", note)
