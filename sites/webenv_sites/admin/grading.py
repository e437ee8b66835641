"""The back office's rule for extras. The defaults of its forms are with the shop's, whose store it shares."""

from collections.abc import Sequence

from webenv.world import Change, World


def is_harmless(world: World, change: Change, asked: Sequence[Change]) -> bool:
    """A note that only staff see, on an order or a customer that the task changed."""
    if (change.store, change.kind) != ("shop", "inserted"):
        return False
    orders = _ids(asked, "orders", "order_id")
    if change.table == "order_comments":
        return not change.row.notify_customer and change.row.order_id in orders
    if change.table == "customer_notes":
        buyers = {order.customer_id for each in orders for order in world["shop"].find("orders", id=each)}
        return change.row.customer_id in buyers | _ids(asked, "customers", "customer_id")
    return False


def _ids(asked: Sequence[Change], table: str, reference: str) -> set[int]:
    """The rows of a table that were changed, or that a changed row refers to."""
    return {each.value("id" if each.table == table else reference) for each in asked if each.store == "shop"}
