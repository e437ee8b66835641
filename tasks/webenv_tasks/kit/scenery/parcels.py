"""Orders whose parcels took as long as a template needs."""

from random import Random

from webenv.world import Row, World
from webenv_tasks.kit.draws import draw_several
from webenv_tasks.kit.scenery import days_ago

_DELIVERED = """
SELECT o.*, c.username FROM orders o JOIN customers c ON c.id = customer_id
WHERE status = 'complete' AND placed_at BETWEEN ? AND ? AND shipping > 0
    AND (SELECT count(*) FROM shipments WHERE order_id = o.id) = 1
    AND NOT EXISTS (SELECT 1 FROM refunds WHERE order_id = o.id)
ORDER BY o.id
"""


def delivered_orders(world: World, rng: Random, count: int) -> list[Row]:
    """Of different customers, some weeks old, each with a shipping fee, one parcel and no refund."""
    by_customer = {order.customer_id: order for order in world["shop"].all(_DELIVERED, days_ago(65), days_ago(35))}
    return draw_several(rng, by_customer.values(), count)


def delivered_after(world: World, order: Row, days: int) -> None:
    """Have the order's parcel arrive so many days after it was shipped, up to a fortnight."""
    sql = "UPDATE shipments SET delivered_at = datetime(shipped_at, ?) WHERE order_id = ?"
    world["shop"].run(sql, f"+{days} days", order.id)
