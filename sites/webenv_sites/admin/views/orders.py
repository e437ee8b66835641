"""The lists of orders and invoices, and the page of each."""

from typing import Any

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin import fulfilment
from webenv_sites.admin.grid import BulkAction, Column, Grid, add_grid, amounts, days, words
from webenv_sites.admin.lookups import (
    by_customer,
    by_number_or,
    by_order,
    by_product,
    customer_name,
    looked_up,
    order_status,
)
from webenv_sites.admin.roles import Area
from webenv_sites.kit import Fields, NotFound, Redirect, Visit
from webenv_sites.kit.fields import Checkbox, LongText
from webenv_sites.shop import notices
from webenv_sites.shop.billing import invoice_portion
from webenv_sites.shop.order_lines import order_lines, order_records, record_lines
from webenv_sites.shop.orders import STATUSES, order_addresses, order_discounts, order_number

router = Area("orders")

_STEPS = (
    BulkAction("invoice", "Invoice", "invoiced", fulfilment.invoice, "orders", "Invoice the selected orders?"),
    BulkAction("hold", "Hold", "put on hold", fulfilment.hold, "orders"),
    BulkAction("release", "Release", "released", fulfilment.release, "orders"),
    BulkAction("cancel", "Cancel", "cancelled", fulfilment.cancel, "orders", "Cancel the selected orders for good?"),
)
_ALLOCATE = BulkAction("allocate", "Allocate stock", "given stock", fulfilment.allocate, "orders")
_COMMENT: Fields = {
    "body": LongText("Comment", longest=2000),
    "notify_customer": Checkbox("Notify the customer", hint="Otherwise only staff see it."),
}


ORDERS = Grid(
    path="/orders",
    title="Orders",
    noun="order",
    table="orders o",
    key="o.id",
    columns=(
        Column("number", "Order", "o.number", "code", link="/orders/{number}", right="orders"),
        Column("placed", "Placed", "o.placed_at", "moment"),
        Column("customer", "Customer", customer_name("o.customer_id")),
        Column("email", "Email", looked_up("customers", "email", "o.customer_id")),
        Column("total", "Total", "o.total", "money"),
        Column("refunded", "Refunded", "o.refunded", "money"),
        Column("status", "Status", "o.status", "badge", labels=STATUSES),
    ),
    sort="placed-desc",
    search=words("q", "Search by order number or customer", by_number_or("o.number", by_customer("o.customer_id"))),
    criteria=(
        *days("o.placed_at", "Placed"),
        *amounts("total", "Total", "o.total"),
        order_status("o.status"),
        words("product", "Product", by_product("o.id IN (SELECT order_id FROM order_items WHERE product_id IN ({}))")),
        words("coupon", "Coupon", "o.coupon = ? COLLATE NOCASE"),
    ),
    actions=_STEPS,
)
_INVOICES = Grid(
    path="/invoices",
    title="Invoices",
    noun="invoice",
    table="invoices i",
    key="i.id",
    columns=(
        Column("number", "Invoice", "i.number", "code", link="/invoices/{number}", right="orders"),
        Column("issued", "Issued", "i.created_at", "moment"),
        Column("order", "Order", looked_up("orders", "number", "i.order_id"), link="/orders/{order}", right="orders"),
        Column("customer", "Customer", looked_up("orders", customer_name("customer_id"), "i.order_id")),
        Column("total", "Total", "i.total", "money"),
    ),
    sort="issued-desc",
    search=words(
        "q", "Search by invoice number or customer", by_number_or("i.number", by_order("i.order_id", numbers=False))
    ),
    criteria=(*days("i.created_at", "Issued"), *amounts("total", "Total", "i.total")),
)
add_grid(router, "/orders", lambda visit: ORDERS)
add_grid(router, "/invoices", lambda visit: _INVOICES)


def numbered(visit: Visit, table: str, number: int) -> Row:
    return visit.find(table, number=order_number(number))


def _insist_on_all_digits(visit: Visit, path: str) -> None:
    if visit.path != path and not visit.is_post:
        raise Redirect(path)


def _contents(visit: Visit, order: Row) -> dict[str, Any]:
    return {
        "order": order,
        "customer": visit.find("customers", id=order.customer_id),
        "discounts": order_discounts(visit.db, order.id),
        "addresses": order_addresses(visit.db, order.id),
    }


@router.form("/orders/{number:int}")
def order_page(visit: Visit, number: int) -> Response:
    db, order = visit.db, numbered(visit, "orders", number)
    _insist_on_all_digits(visit, f"/orders/{order.number}")
    form = visit.form(_COMMENT)
    if form.accepted:
        db.insert("order_comments", order_id=order.id, staff_id=visit.me.id, created_at=visit.now, **form.values)
        if form["notify_customer"]:
            notices.commented(db, order, form["body"], visit.now)
        return visit.redirect(visit.path, "Comment sent to the customer." if form["notify_customer"] else "Note added.")
    lines = order_lines(db, order.id)
    comments = f"SELECT *, {looked_up('staff', 'name', 'staff_id')} AS author FROM order_comments WHERE order_id = ?"
    return visit.render(
        "order.html",
        form=form,
        lines=lines,
        steps=fulfilment.open_steps(visit, order, lines),
        uninvoiced=invoice_portion(db, order, fulfilment.uninvoiced(lines)),
        note_count=db.value("SELECT count(*) FROM customer_notes WHERE customer_id = ?", order.customer_id),
        method=visit.find("shipping_methods", code=order.shipping_method),
        comments=db.all(f"{comments} ORDER BY created_at DESC, id DESC", order.id),
        **order_records(db, order.id),
        **_contents(visit, order),
    )


@router.post("/orders/{number:int}/steps/{key}")
def take_step(visit: Visit, number: int, key: str) -> Response:
    order = numbered(visit, "orders", number)
    for step in (*_STEPS, _ALLOCATE):
        if step.key == key:
            step.apply(visit, order)
            return visit.redirect(f"/orders/{order.number}", f"Order {order.number} has been {step.done}.")
    raise NotFound


@router.get("/invoices/{number:int}")
def invoice_page(visit: Visit, number: int) -> Response:
    invoice = numbered(visit, "invoices", number)
    _insist_on_all_digits(visit, f"/invoices/{invoice.number}")
    order, lines = visit.find("orders", id=invoice.order_id), record_lines(visit.db, "invoice", invoice)
    return visit.render("invoice.html", invoice=invoice, lines=lines, **_contents(visit, order))
