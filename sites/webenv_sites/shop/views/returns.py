"""A customer's returns."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.kit import PAGE, HttpError, Router, Visit, paginate
from webenv_sites.kit.fields import LongText
from webenv_sites.shop.line_forms import LineFields
from webenv_sites.shop.order_lines import record_lines
from webenv_sites.shop.orders import order_number
from webenv_sites.shop.references import return_id_of, return_number
from webenv_sites.shop.returns import (
    RETURN_DAYS,
    RETURN_UNITS,
    move_return,
    next_statuses,
    request_return,
    returnable_lines,
)
from webenv_sites.shop.views.visitor import own

router = Router(login=True)

_REASON = LongText("Reason", longest=1000, hint="Tell us in your own words why you are sending it back.")
_RETURNS = f"""
SELECT r.*, o.number, {RETURN_UNITS} AS units
FROM orders o CROSS JOIN returns r ON r.order_id = o.id WHERE customer_id = ?
"""


@router.get("/returns")
def history(visit: Visit) -> Response:
    filters = visit.filters({"page": PAGE})
    page = paginate(visit.db, filters, _RETURNS, visit.me.id, order="r.created_at DESC, r.id DESC", size=10)
    return visit.render("returns/list.html", page=page)


@router.form("/orders/{number:int}/return")
def new_return(visit: Visit, number: int) -> Response:
    order = own(visit, "orders", number=order_number(number))
    picker = LineFields("Return", returnable_lines(visit.db, order, visit.today), "to_return")
    if not picker.lines:
        rule = f"Goods can be returned once they have shipped, and up to {RETURN_DAYS} days after their delivery."
        raise HttpError(409, f"Nothing in order {order.number} can be returned now. {rule}")
    picker.refuse_if_outdated(visit.posted)
    form = visit.form({**picker.fields, "reason": _REASON})
    picker.require_some(form)
    if not form.accepted:
        return visit.render("returns/new.html", order=order, picker=picker, form=form)
    reference = return_number(request_return(visit.db, order, picker.chosen(form), form["reason"], visit.now))
    return visit.redirect(f"/returns/{reference}", f"Return {reference} has been requested.")


def _return_and_order(visit: Visit, reference: str) -> tuple[Row, Row]:
    request = visit.find("returns", id=return_id_of(reference))
    return request, own(visit, "orders", id=request.order_id)


@router.get("/returns/{reference}")
def detail(visit: Visit, reference: str) -> Response:
    request, order = _return_and_order(visit, reference)
    return visit.render(
        "returns/detail.html",
        request=request,
        order=order,
        lines=record_lines(visit.db, "return", request),
        refunds=visit.db.find("refunds", order_id=order.id, return_id=request.id),
        can_withdraw="withdrawn" in next_statuses(request),
    )


@router.post("/returns/{reference}/withdraw")
def withdraw(visit: Visit, reference: str) -> Response:
    request, _ = _return_and_order(visit, reference)
    move_return(visit.db, request, "withdrawn")
    return visit.redirect(f"/returns/{return_number(request.id)}", "Your request has been withdrawn.")
