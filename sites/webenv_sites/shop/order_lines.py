"""How far each line of an order has come, and the invoices, shipments, returns and refunds that say so."""

from collections.abc import Mapping
from typing import Any

from webenv.world import Database, Row
from webenv_sites.shop.summaries import refresh_product

Quantities = Mapping[int, int]
"""Units by the id of an order's line."""

_RECORDS = ("invoice", "shipment", "return", "refund")
_LINES = """
WITH counts AS MATERIALIZED (
    SELECT i.*,
        (SELECT coalesce(sum(quantity), 0) FROM invoice_items WHERE item_id = i.id) AS invoiced,
        (SELECT coalesce(sum(quantity), 0) FROM shipment_items WHERE item_id = i.id) AS shipped,
        (SELECT coalesce(sum(quantity), 0) FROM refund_items WHERE item_id = i.id) AS refunded,
        (SELECT coalesce(sum(unshipped), 0) FROM refund_items WHERE item_id = i.id) AS dropped,
        (SELECT coalesce(sum(quantity), 0) FROM return_items CROSS JOIN returns r ON r.id = return_id
            WHERE item_id = i.id AND status IN ('requested', 'approved', 'received')) AS coming_back
    FROM order_items i WHERE order_id = ?
)
SELECT *,
    quantity - shipped - dropped AS outstanding,
    quantity - invoiced AS to_invoice,
    min(invoiced, quantity - backordered) - shipped - dropped AS to_ship,
    invoiced - refunded - coming_back AS to_refund,
    shipped - (refunded - dropped) - coming_back AS to_return
FROM counts ORDER BY id
"""


def order_lines(db: Database, order_id: int) -> list[Row]:
    """The lines with their counts of units.

    `dropped` units were refunded before they left, and those `coming_back` are in a return that is still open.
    `to_invoice`, `to_ship`, `to_refund` and `to_return` are the most that each step can take now.
    """
    return db.all(_LINES, order_id)


def progress(line: Row, order: Row) -> list[str]:
    """In words, such as `2 shipped` and `1 on back order`."""
    counts = {
        "invoiced": line.invoiced if line.invoiced > line.shipped + line.dropped else 0,
        "shipped": line.shipped,
        "on back order": line.backordered if order.status not in ("cancelled", "refunded") else 0,
        "being returned": line.coming_back,
        "refunded": line.refunded,
    }
    return [f"{count} {state}" for state, count in counts.items() if count]


def record_lines(db: Database, kind: str, record: Row) -> list[Row]:
    """The lines of an invoice, a shipment, a return or a refund, with what the order says of their goods."""
    goods = "i.product_id, i.variant_id, i.name, i.sku, i.size, i.color, i.price"
    return db.all(
        f"SELECT r.*, {goods} FROM order_items i CROSS JOIN {kind}_items r ON r.item_id = i.id"
        f" WHERE i.order_id = ? AND r.{kind}_id = ? ORDER BY i.id",
        record.order_id,
        record.id,
    )


def add_lines(db: Database, kind: str, record_id: int, quantities: Quantities) -> None:
    for item_id, quantity in quantities.items():
        db.insert(f"{kind}_items", item_id=item_id, quantity=quantity, **{f"{kind}_id": record_id})


def order_records(db: Database, order_id: int) -> dict[str, list[Any]]:
    """What has happened to it, by table and oldest first. Each record but an event has its `lines`."""
    records = {"order_events": db.all("SELECT * FROM order_events WHERE order_id = ? ORDER BY id", order_id)}
    for kind in _RECORDS:
        found = db.all(f"SELECT * FROM {kind}s WHERE order_id = ? ORDER BY id", order_id)
        records[f"{kind}s"] = [Row({**record, "lines": record_lines(db, kind, record)}) for record in found]
    return records


def move_stock(db: Database, line: Row, units: int) -> None:
    """Add units of a line's goods to the stock, or with a negative number take them out."""
    if units:
        db.run("UPDATE variants SET stock = stock + ? WHERE id = ?", units, line.variant_id)
    refresh_product(db, line.product_id)
