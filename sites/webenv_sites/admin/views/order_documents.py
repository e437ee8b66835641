"""Invoicing, shipping and refunding an order by line and quantity."""

from collections.abc import Mapping
from typing import Any

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin import fulfilment
from webenv_sites.admin.refund_form import RefundForm
from webenv_sites.admin.roles import Area, require
from webenv_sites.admin.views.order_forms import PARCEL, order_trail, ready_for
from webenv_sites.kit import Visit
from webenv_sites.kit.money import dollars
from webenv_sites.shop import billing
from webenv_sites.shop.line_forms import LineFields
from webenv_sites.shop.order_lines import order_lines

router = Area("orders")


def _render(visit: Visit, template: str, order: Row, context: Mapping[str, Any]) -> Response:
    return visit.render(template, order=order, trail=order_trail(order), **context)


@router.form("/orders/{number:int}/invoice")
def invoice(visit: Visit, number: int) -> Response:
    order = ready_for(visit, number, "invoice")
    picker = LineFields("Invoice", order_lines(visit.db, order.id), "to_invoice")
    picker.refuse_if_outdated(visit.posted)
    form = visit.form(picker.fields, picker.everything)
    picker.require_some(form)
    if form.accepted and not visit.posted.get("preview"):
        billing.issue_invoice(visit.db, order, picker.chosen(form), visit.now)
        return visit.redirect(f"/orders/{order.number}", f"Order {order.number} has a new invoice.")
    charged = billing.invoice_portion(visit.db, order, picker.chosen(form))
    return _render(visit, "new_invoice.html", order, {"picker": picker, "form": form, "charged": charged})


@router.form("/orders/{number:int}/ship")
def ship(visit: Visit, number: int) -> Response:
    order = ready_for(visit, number, "ship")
    picker = LineFields("Ship", order_lines(visit.db, order.id), "to_ship")
    picker.refuse_if_outdated(visit.posted)
    form = visit.form({**picker.fields, **PARCEL}, picker.everything)
    picker.require_some(form)
    if form.accepted:
        fulfilment.ship(visit, order, picker.chosen(form), form["carrier"], form["tracking_number"])
        return visit.redirect(f"/orders/{order.number}", f"The shipment of order {order.number} has been recorded.")
    return _render(visit, "new_shipment.html", order, {"picker": picker, "form": form})


@router.form("/orders/{number:int}/refund")
def refund(visit: Visit, number: int) -> Response:
    require(visit, "refunds")
    order = ready_for(visit, number, "refund")
    asked = RefundForm(visit, order, everything=visit.query.get("fill") == "all")
    if not asked.is_final:
        return _render(visit, "new_refund.html", order, {"asked": asked})
    amount = billing.issue_refund(visit.db, order, asked.refund, visit.now)
    return visit.redirect(f"/orders/{order.number}", f"{dollars(amount)} has been refunded.")
