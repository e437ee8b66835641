"""A customer's orders."""

from typing import Any

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.kit import (
    PAGE,
    Fields,
    Filters,
    NotFound,
    Redirect,
    Refusal,
    Router,
    Visit,
    Where,
    counted,
    csv_download,
    paginate,
)
from webenv_sites.kit.fields import Choice, Date, Text
from webenv_sites.shop.catalogue import VARIANT_PICTURE
from webenv_sites.shop.order_lines import order_lines, order_records, record_lines
from webenv_sites.shop.orders import STATUSES, cancel_order, order_addresses, order_discounts, order_items, order_number
from webenv_sites.shop.returns import returnable_lines
from webenv_sites.shop.views.visitor import cart_of, own

router = Router(login=True)

_FILTERS: Fields = {
    "q": Text("Order number or product", required=False, longest=200),
    "status": Choice("Status", options=STATUSES, required=False, blank="Any status"),
    "from": Date("From", required=False),
    "to": Date("To", required=False),
    "page": PAGE,
}
_ORDERS = (
    "SELECT *, total - refunded AS net,"
    " (SELECT name FROM order_addresses WHERE order_id = orders.id AND kind = 'shipping') AS ship_to FROM orders"
)
_NEWEST_FIRST = "placed_at DESC, id DESC"
_AMOUNTS = ("subtotal", "discount", "shipping", "tax", "total", "refunded", "net")


def _query(visit: Visit, filters: Filters) -> tuple[Any, ...]:
    """The SQL for the orders that pass the filters, then its parameters."""
    if filters["from"] and filters["to"] and filters["from"] > filters["to"]:
        filters.reject("to", "This is before the From date.")
    where = Where("customer_id = ?", visit.me.id)
    where.given("status = ?", filters["status"])
    where.given("date(placed_at) >= ?", filters["from"])
    where.given("date(placed_at) <= ?", filters["to"])
    where.given(
        "ltrim(number, '0') = ltrim(?, '#0') OR EXISTS (SELECT 1 FROM order_items"
        " WHERE order_id = orders.id AND instr(lower(name || ' ' || sku), lower(?)))",
        filters["q"],
    )
    return f"{_ORDERS} WHERE {where}", *where.parameters


def recent_orders(visit: Visit) -> list[Row]:
    return visit.db.all(f"{_ORDERS} WHERE customer_id = ? ORDER BY {_NEWEST_FIRST} LIMIT 5", visit.me.id)


@router.get("/orders")
def history(visit: Visit) -> Response:
    filters = visit.filters(_FILTERS)
    page = paginate(visit.db, filters, *_query(visit, filters), order=_NEWEST_FIRST, size=10)
    export = "/orders.csv" + filters.url().removeprefix("/orders")
    return visit.render("orders/history.html", filters=filters, page=page, export=export)


@router.get("/orders.csv")
def export(visit: Visit) -> Response:
    sql, *parameters = _query(visit, Filters(_FILTERS, visit.path, visit.query))
    rows = [
        [order.number, order.placed_at[:10], order.ship_to, STATUSES[order.status]]
        + [f"{order[amount] / 100:.2f}" for amount in _AMOUNTS]
        for order in visit.db.all(f"{sql} ORDER BY {_NEWEST_FIRST}", *parameters)
    ]
    return csv_download("orders.csv", ["Order", "Date", "Ship to", "Status", *map(str.title, _AMOUNTS)], rows)


def _order(visit: Visit, number: int) -> Row:
    return own(visit, "orders", number=order_number(number))


def _contents(visit: Visit, order: Row) -> dict[str, Any]:
    db = visit.db
    return {"order": order, "addresses": order_addresses(db, order.id), "discounts": order_discounts(db, order.id)}


def _items(visit: Visit, order: Row) -> list[Row]:
    """The order's lines, with what the catalogue says of their goods today."""
    goods = (
        f"SELECT p.slug, p.enabled, v.restock_on, {VARIANT_PICTURE} AS picture"
        " FROM variants v JOIN products p ON p.id = v.product_id WHERE v.id = ?"
    )
    return [Row({**line, **visit.db.one(goods, line.variant_id)}) for line in order_lines(visit.db, order.id)]


@router.get("/orders/{number:int}")
def detail(visit: Visit, number: int) -> Response:
    db, order = visit.db, _order(visit, number)
    if visit.path != f"/orders/{order.number}":
        raise Redirect(f"/orders/{order.number}")
    messages = "SELECT * FROM order_comments WHERE order_id = ? AND notify_customer ORDER BY created_at, id"
    return visit.render(
        "orders/detail.html",
        items=_items(visit, order),
        method=visit.find("shipping_methods", code=order.shipping_method),
        messages=db.all(messages, order.id),
        can_return=bool(returnable_lines(db, order, visit.today)),
        **order_records(db, order.id),
        **_contents(visit, order),
    )


@router.get("/orders/{number:int}/invoice")
@router.get("/orders/{number:int}/invoice/{invoice_number:int}")
def invoice(visit: Visit, number: int, invoice_number: int | None = None) -> Response:
    """Without a number, the order's first."""
    order = _order(visit, number)
    sql = "SELECT * FROM invoices WHERE order_id = ?1 AND (?2 IS NULL OR number = ?2) ORDER BY id"
    found = visit.db.first(sql, order.id, None if invoice_number is None else order_number(invoice_number))
    if not found:
        raise NotFound
    lines = record_lines(visit.db, "invoice", found)
    return visit.render("orders/invoice.html", invoice=found, lines=lines, **_contents(visit, order))


@router.post("/orders/{number:int}/cancel")
def cancel(visit: Visit, number: int) -> Response:
    order = _order(visit, number)
    cancel_order(visit.db, order, visit.now)
    return visit.redirect(f"/orders/{order.number}", f"Order {order.number} has been cancelled.")


@router.post("/orders/{number:int}/reorder")
def reorder(visit: Visit, number: int) -> Response:
    order, added = _order(visit, number), 0
    for item in order_items(visit.db, order.id):
        try:
            cart_of(visit).add(item.variant_id, item.quantity, visit.now)
            added += item.quantity
        except Refusal as refusal:
            visit.flash(f"Not added: {refusal}", "error")
    if not added:
        return visit.back(f"/orders/{order.number}")
    return visit.redirect("/cart", f"Added {counted(added, 'item')} from order {order.number} to your cart.")
