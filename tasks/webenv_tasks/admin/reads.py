"""The rows that several of the back office's errands read."""

from collections.abc import Iterable

from webenv.footprint import Rows
from webenv_tasks.admin.records import within
from webenv_tasks.kit import Period


def placed_in(period: Period) -> Rows:
    """The orders of a period that is over. One that an errand is yet to place has no date, and is not among them."""
    return Rows("shop.orders", where=f"coalesce({within('placed_at', period)}, 0)")


def contact_details(customer_ids: Iterable[int]) -> Rows:
    """Who these customers are, without their orders and reviews."""
    return Rows("shop.customers", *customer_ids, columns=["first_name", "last_name", "email", "phone"])
