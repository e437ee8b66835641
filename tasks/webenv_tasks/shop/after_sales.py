"""Returns, partial refunds and orders that came in several parcels, as a customer meets them."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from random import Random

from webenv.premises import Clause, Incidental, Named, Require, Selection
from webenv.solution import Page, Steps, containing
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Id, Impossible, Inserted, Money, SameText
from webenv_sites.kit.money import dollars
from webenv_sites.shop.order_lines import order_records
from webenv_sites.shop.returns import RETURN_DAYS
from webenv_tasks.kit import (
    Period,
    day_of,
    days_ago,
    days_between,
    draw,
    is_impossible,
    read_cents,
    read_pages,
    read_table,
)
from webenv_tasks.shop.records import NOT_REFUNDED, bought_once, lines_of, orders_of, regular, with_distinct_names
from webenv_tasks.shop.selecting import Conditions, draw_selection
from webenv_tasks.shop.steps import list_orders, open_order_holding, order_rows

FAMILY = "shop-after-sales"

SEND_BACK = (
    'Request a return for {count} of the "{name}" that I bought, and for nothing else. Give the reason "{reason}"',
    'I want to send back {count} of my "{name}" and keep the rest of that order. Ask for the return with the reason'
    ' "{reason}"',
    'Find the order in which I got "{name}", and start a return of just {count} of them. As the reason, write'
    ' "{reason}"',
)
REASONS = (
    "I ordered more than I need.",
    "It was a gift, and they already had enough.",
    "These are unopened, and I have no room for them.",
    "I got the quantity wrong when I ordered.",
)
_WITH_SPARES = f"""
SELECT i.id, customer_id FROM orders o CROSS JOIN order_items i ON i.order_id = o.id
WHERE status = 'complete' AND placed_at > ? AND {NOT_REFUNDED} AND quantity > 1
    AND (SELECT count(*) FROM order_items WHERE order_id = o.id) > 1
    AND (SELECT count(*) FROM orders WHERE customer_id = o.customer_id) > 10
    AND (SELECT min(coalesce(delivered_at, '') BETWEEN ? AND ?) FROM shipments WHERE order_id = o.id)
ORDER BY i.id
"""


@template(family=FAMILY, kind="mutate")
def request_return(world: World, rng: Random) -> Task:
    """Ask to return some units of one line of an order, unless it was delivered too long ago."""
    shop, impossible = world["shop"], is_impossible(rng)
    oldest, newest = (RETURN_DAYS + 32, RETURN_DAYS + 5) if impossible else (RETURN_DAYS - 3, 0)
    found = draw(rng, shop.all(_WITH_SPARES, days_ago(oldest + 15), days_ago(oldest), days_ago(newest)))
    (customer,) = shop.find("customers", id=found.customer_id)
    line = draw(rng, [each for each in bought_once(world, customer) if each.id == found.id])
    count, reason = rng.randint(1, line.quantity - 1), draw(rng, REASONS)

    def solve(page: Page, count: int = count) -> Steps:
        yield from open_order_holding(page, line.name)
        if not page.has("link", "Return items"):
            yield page.give_up(evidence=["days for returning these items are over"])
        yield page.click("link", "Return items")
        yield page.type("spinbutton", containing(line.name), text=str(count))
        yield page.fill("Reason", reason)
        yield page.click("button", "Request return")

    units = Inserted("shop.return_items", item_id=line.id, quantity=count)
    asked = Inserted("shop.returns", units, order_id=line.order_id, status="requested", reason=SameText(reason))
    return Task(
        goal=draw_goal(rng, SEND_BACK, count=count, name=line.name, reason=reason).then("Do not use the contact form."),
        user=customer.username,
        checks=[Impossible() if impossible else asked],
        premises=[
            Named("shop.products", name=line.name),
            Incidental("that I bought", "in which I got", because="it is in one order"),
        ],
        solution=solve,
        decoy=partial(solve, count=line.quantity),
    )


OUT_OF_POCKET = (
    "What did the orders that I placed {period} cost me in the end? Leave out cancelled ones, and take off every refund"
    " on the others.",
    "Add up the totals of my orders placed {period}, except cancelled ones, and subtract all that was refunded on them."
    " What is left?",
    "For my budget I need what I really spent on orders placed {period}: their totals less any refunds, full or"
    " partial."
    " Cancelled orders do not count.",
)


def _is_partly_refunded(order: Row) -> bool:
    return bool(0 < order.refunded < order.total)


@template(family=FAMILY, kind="answer")
def spent_after_refunds(world: World, rng: Random) -> Task:
    """Add up a period's orders less their refunds, one of which is partial."""
    customer = regular(world, rng, "sum(refunded > 0 AND refunded < total) > 1")
    orders = orders_of(world, customer)
    runs = [orders[a : b + 1] for a, b in combinations(range(1, len(orders) - 1), 2) if 5 <= b - a < 14]
    mixed = [run for run in runs if any(map(_is_partly_refunded, run)) and any(x.status == "cancelled" for x in run)]

    def select(period: Period) -> Selection[Row]:
        conditions: Conditions = {
            period.words: lambda order: order.day in period,
            "cancelled": lambda order: order.status != "cancelled",
        }
        return Selection(orders, conditions, result=lambda rows: sum(order.total - order.refunded for order in rows))

    period, chosen = draw_selection(
        world, rng, [days_between(day_of(run[-1].day), day_of(run[0].day)) for run in mixed], select
    )
    by_status = sum(order.total for order in chosen.rows if order.status != "refunded")

    def solve(page: Page, refunds_of: Sequence[str] = ("Complete", "Processing", "On hold", "Refunded")) -> Steps:
        yield from list_orders(page, period=period)
        rows = [row for row in (yield from read_pages(page, order_rows)) if row["Status"] != "Cancelled"]
        totals = [row["Total"] for row in rows]
        refunds = [row["Refunded"] for row in rows if "$" in row["Refunded"] and row["Status"] in refunds_of]
        left = sum(map(read_cents, totals)) - sum(map(read_cents, refunds))
        yield page.answer(dollars(left), evidence=[*totals, *refunds])

    return Task(
        goal=draw_goal(rng, OUT_OF_POCKET, period=period),
        user=customer.username,
        checks=[Answer(Money(chosen.result))],
        premises=[chosen, Clause("every refund|all that was refunded|any refunds", chosen.result, without=by_status)],
        solution=solve,
        decoy=partial(solve, refunds_of=["Refunded"]),
    )


WHICH_PARCEL = (
    'My order of "{name}" came in more than one box. What is the tracking number of the parcel that had this item?',
    'The carrier wants the tracking number under which "{name}" was sent to me. Look it up, and give only that one.',
    'One of my orders was split into two parcels. Which tracking number belongs to the one with "{name}" in it?',
)


@template(family=FAMILY, kind="answer")
def parcel_with_item(world: World, rng: Random) -> Task:
    """Tell which of an order's two parcels had a product."""
    split = "sum((SELECT count(*) FROM shipments WHERE order_id = orders.id) > 1) > 1"
    customer = regular(world, rng, f"count(*) >= 25 AND {split}")
    records = {order.id: order_records(world["shop"], order.id)["shipments"] for order in orders_of(world, customer)}
    line = draw(rng, [each for each in bought_once(world, customer) if len(records[each.order_id]) == 2])
    right, other = sorted(records[line.order_id], key=lambda parcel: all(x.item_id != line.id for x in parcel.lines))

    def solve(page: Page, holding: bool = True) -> Steps:
        yield from open_order_holding(page, line.name)
        rows = read_table(page, "Tracking")
        number = next(row["Tracking number"] for row in rows if (line.name in row["Contents"]) == holding)
        yield page.answer(number, evidence=[line.name, number])

    distinct = with_distinct_names(lines_of(world, Row({"id": line.order_id})))
    return Task(
        goal=draw_goal(rng, WHICH_PARCEL, name=line.name),
        user=customer.username,
        checks=[Answer(Id(right.tracking_number))],
        premises=[
            Named("shop.products", name=line.name),
            Clause("that had this item|under which|the one with", right.tracking_number, without=other.tracking_number),
            Incidental("more than one", because="it only says that the order was split"),
            Require("no other line's name is like it", line.id in [each.id for each in distinct]),
        ],
        solution=solve,
        decoy=partial(solve, holding=False),
    )
