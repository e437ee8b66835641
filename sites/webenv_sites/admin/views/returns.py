"""The list of returns, and the steps on each: approving or rejecting, receiving and refunding."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin import fulfilment
from webenv_sites.admin.grid import Column, Grid, add_grid, among, days, words
from webenv_sites.admin.lookups import by_order, by_product, customer_name, looked_up
from webenv_sites.admin.refund_form import RefundForm
from webenv_sites.admin.roles import Area, require
from webenv_sites.kit import Fields, HttpError, Refusal, Visit, Where
from webenv_sites.kit.fields import LongText
from webenv_sites.kit.money import dollars
from webenv_sites.shop import billing, returns
from webenv_sites.shop.line_forms import LineFields
from webenv_sites.shop.order_lines import record_lines
from webenv_sites.shop.references import return_id_of, return_number, return_number_sql
from webenv_sites.shop.returns import RETURN_STATUSES, RETURN_UNITS

router = Area("orders")

_REPLY: Fields = {"reply": LongText("Message to the customer", required=False, longest=1000)}
_HOLDING = "r.id IN (SELECT return_id FROM return_items JOIN order_items i ON i.id = item_id WHERE product_id IN ({}))"


def _search(where: Where, text: str) -> None:
    if (return_id := return_id_of(text)) is not None:
        where.add("r.id = ?", return_id)
    else:
        by_order("r.order_id")(where, text)


_RETURNS = Grid(
    path="/returns",
    title="Returns",
    noun="return",
    table="returns r",
    key="r.id",
    columns=(
        Column("number", "Return", return_number_sql("r.id"), "code", link="/returns/{number}", right="orders"),
        Column("requested", "Requested", "r.created_at", "moment"),
        Column("order", "Order", looked_up("orders", "number", "r.order_id"), link="/orders/{order}", right="orders"),
        Column("customer", "Customer", looked_up("orders", customer_name("customer_id"), "r.order_id")),
        Column("units", "Units", RETURN_UNITS, "count"),
        Column("status", "Status", "r.status", "badge", labels=RETURN_STATUSES),
    ),
    sort="requested-desc",
    search=words("q", "Search by return number, order number or customer", _search),
    criteria=(
        *days("r.created_at", "Requested"),
        among("status", "Status", RETURN_STATUSES, "r.status = ?"),
        words("product", "Product", by_product(_HOLDING)),
    ),
)
add_grid(router, "/returns", lambda visit: _RETURNS)


def _return(visit: Visit, reference: str, becoming: str = "") -> tuple[Row, Row]:
    """The return and its order. A form for a step that its status rules out is refused."""
    request = visit.find("returns", id=return_id_of(reference))
    if becoming and (reason := returns.return_obstacle(request, becoming)):
        raise HttpError(409, reason)
    return request, visit.find("orders", id=request.order_id)


def _done(visit: Visit, request: Row, message: str) -> Response:
    return visit.redirect(f"/returns/{return_number(request.id)}", message)


def _trail(request: Row) -> list[tuple[str, str]]:
    number = return_number(request.id)
    return [("Returns", "/returns"), (f"Return {number}", f"/returns/{number}")]


@router.form("/returns/{reference}")
def return_page(visit: Visit, reference: str) -> Response:
    request, order = _return(visit, reference)
    form, decision = visit.form(_REPLY), visit.posted.get("decision")
    if decision == "rejected" and not form["reply"]:
        form.reject("reply", "Tell the customer why the return is rejected.")
    if form.accepted:
        if decision not in ("approved", "rejected"):
            raise Refusal("Choose Approve or Reject.")
        returns.decide_return(visit.db, request, decision, form["reply"], visit.now)
        return _done(visit, request, f"The return has been {decision}, and the customer has been told.")
    return visit.render(
        "return.html",
        request=request,
        order=order,
        form=form,
        steps=returns.next_statuses(request),
        customer=visit.find("customers", id=order.customer_id),
        lines=record_lines(visit.db, "return", request),
        delivered=visit.db.value("SELECT max(delivered_at) FROM shipments WHERE order_id = ?", order.id),
        refunds=visit.db.find("refunds", order_id=order.id, return_id=request.id),
    )


@router.form("/returns/{reference}/receive")
def receive(visit: Visit, reference: str) -> Response:
    request, _ = _return(visit, reference, "received")
    picker = LineFields("Return to stock", record_lines(visit.db, "return", request), "quantity", key="item_id")
    form = visit.form(picker.fields)
    if form.accepted:
        returns.receive_return(visit.db, request, picker.chosen(form), visit.now)
        return _done(visit, request, "The return has been received.")
    return visit.render("receive_return.html", picker=picker, form=form, trail=_trail(request))


@router.form("/returns/{reference}/refund")
def refund(visit: Visit, reference: str) -> Response:
    require(visit, "refunds")
    request, order = _return(visit, reference, "refunded")
    if reason := fulfilment.obstacle(visit, order, "refund"):
        raise HttpError(409, reason)
    asked = RefundForm(visit, order, request=request)
    if not asked.is_final:
        return visit.render("new_refund.html", order=order, asked=asked, trail=_trail(request))
    returns.move_return(visit.db, request, "refunded")
    amount = billing.issue_refund(visit.db, order, asked.refund, visit.now)
    return _done(visit, request, f"{dollars(amount)} has been refunded.")
