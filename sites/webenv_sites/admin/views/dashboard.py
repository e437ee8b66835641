"""The first page: how the store is doing, and what is waiting."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from starlette.responses import Response

from webenv_sites.admin.lookups import NET, STANDING, customer_name, looked_up
from webenv_sites.admin.roles import may
from webenv_sites.kit import Router, Visit
from webenv_sites.kit.fields import Choice
from webenv_sites.shop.orders import OPEN

router = Router(login=True)

_FILTERS = {"days": Choice("Range", options=(7, 30, 90), required=False, default=30)}
_STANDING_SINCE = "o.placed_at >= ? AND o.status NOT IN ('cancelled', 'refunded')"
_GRID_LINES = 4


@dataclass(frozen=True)
class Day:
    date: str
    orders: int
    revenue: int


@router.get("/")
def dashboard(visit: Visit) -> Response:
    filters, last = visit.filters(_FILTERS), visit.today
    first = last - timedelta(filters["days"] - 1)
    return visit.render(
        "dashboard.html",
        filters=filters,
        report_query={"from": first, "to": last, "status": STANDING},
        takings=_sales(visit, first, filters["days"]) if may(visit, "finance") else None,
        **(_orders(visit) if may(visit, "orders") else {}),
        **(_insights(visit, first) if may(visit, "insights") else {}),
        waiting_reviews=visit.db.value("SELECT count(*) FROM reviews WHERE status = 'pending'"),
    )


def _sales(visit: Visit, first: date, length: int) -> dict[str, Any]:
    sql = f"SELECT date(placed_at) AS date, count(*) AS orders, sum({NET}) AS revenue FROM orders o"
    busy = {row.date: Day(**row) for row in visit.db.all(f"{sql} WHERE {_STANDING_SINCE} GROUP BY 1", str(first))}
    dates = (str(first + timedelta(offset)) for offset in range(length))
    days = [busy.get(each, Day(each, 0, 0)) for each in dates]
    revenue, orders = sum(day.revenue for day in days), sum(day.orders for day in days)
    step = _round_step(max(day.revenue for day in days) / _GRID_LINES)
    return {
        "days": days,
        "revenue": revenue,
        "orders": orders,
        "average": round(revenue / orders) if orders else 0,
        "joined": visit.db.value("SELECT count(*) FROM customers WHERE created_at >= ?", str(first)),
        "ticks": [step * line for line in range(_GRID_LINES + 1)],
    }


def _round_step(cents: float) -> int:
    """The smallest round amount that is at least this, for the chart's scale."""
    steps = (int(lead * 10**power) for power in range(2, 20) for lead in (1, 2, 3, 5))
    return next(step for step in steps if step >= cents)


def _orders(visit: Visit) -> dict[str, Any]:
    count = "SELECT count(*) FROM orders WHERE status = ?"
    latest = f"SELECT *, {customer_name('customer_id')} AS customer FROM orders ORDER BY placed_at DESC, id DESC"
    return {
        "open_orders": {status: visit.db.value(count, status) for status in OPEN},
        "open_returns": visit.db.value("SELECT count(*) FROM returns WHERE status = 'requested'"),
        "latest": visit.db.all(f"{latest} LIMIT 5"),
    }


def _insights(visit: Visit, first: date) -> dict[str, Any]:
    bestsellers = (
        f"SELECT product_id, {looked_up('products', 'name', 'product_id')} AS name, sum(quantity) AS units"
        f" FROM orders o CROSS JOIN order_items ON order_id = o.id WHERE {_STANDING_SINCE}"
        " GROUP BY product_id ORDER BY units DESC, product_id DESC LIMIT 5"
    )
    return {
        "bestsellers": visit.db.all(bestsellers, str(first)),
        "terms": visit.db.all("SELECT * FROM search_terms ORDER BY uses DESC, term DESC LIMIT 5"),
    }
