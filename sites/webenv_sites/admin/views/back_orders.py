"""The lines of open orders that wait for stock."""

from webenv_sites.admin import fulfilment
from webenv_sites.admin.grid import BulkAction, Column, Grid, add_grid, among, days, words
from webenv_sites.admin.lookups import by_order, customer_name, looked_up
from webenv_sites.admin.roles import Area
from webenv_sites.kit import Where
from webenv_sites.shop.orders import OPEN, STATUSES

router = Area("orders")

_STOCK = looked_up("variants", "stock", "i.variant_id")


def _search(where: Where, text: str) -> None:
    of_order = Where()
    by_order("o.id")(of_order, text)
    where.add(f"instr(lower(i.name || ' ' || i.sku), lower(?)) OR ({of_order})", text, *of_order.parameters)


_BACK_ORDERS = Grid(
    path="/back-orders",
    title="Back orders",
    noun="line",
    table=f"order_items i CROSS JOIN orders o ON o.id = i.order_id AND i.backordered > 0 AND o.status IN {OPEN}",
    key="i.id",
    columns=(
        Column("order", "Order", "o.number", "code", link="/orders/{order}", right="orders"),
        Column("placed", "Placed", "o.placed_at", "moment"),
        Column("customer", "Customer", customer_name("o.customer_id")),
        Column("status", "Status", "o.status", "badge", labels=STATUSES),
        Column("product", "Product", "i.name", link="/products/{product_id}", right="catalog"),
        Column("sku", "SKU", "i.sku", "code"),
        Column("owed", "Owed", "i.backordered", "count"),
        Column("stock", "In stock", _STOCK, "count"),
        Column("expected", "Expected", looked_up("variants", "restock_on", "i.variant_id"), "day"),
    ),
    extras=["i.product_id"],
    sort="placed-desc",
    search=words("q", "Search by product, SKU, order number or customer", _search),
    criteria=(
        *days("o.placed_at", "Placed"),
        among("status", "Status", {status: STATUSES[status] for status in OPEN}, "o.status = ?"),
        among("stock", "Stock", {1: "Has arrived", 0: "Still awaited"}, f"({_STOCK} > 0) = ?"),
    ),
    actions=[BulkAction("allocate", "Allocate stock", "given stock", fulfilment.allocate_line, "orders")],
)
add_grid(router, "/back-orders", lambda visit: _BACK_ORDERS)
