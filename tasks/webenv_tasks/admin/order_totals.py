"""Counts and sums of orders that the reports give."""

from functools import partial
from random import Random

from webenv.premises import Clause, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, ListOf, Money, Number
from webenv_sites.kit.money import dollars
from webenv_sites.shop.orders import STATUSES
from webenv_tasks.admin.reads import placed_in
from webenv_tasks.admin.records import COUNTINGS, STANDING_ORDERS, Counting, past_months, staff, widened, within
from webenv_tasks.admin.selections import orders_by_month
from webenv_tasks.admin.steps import report_rows, run_report
from webenv_tasks.kit import Period, draw, draw_several, read_cents, read_table

MONTHLY = (
    "How many orders with the status {status} were placed in each month {period}? Go month by month, in order.",
    "List the number of orders marked {status} for each month {period}, by date placed, in calendar order.",
    "For a chart, I need a count per month of the orders placed {period} whose status is {status}, in calendar order.",
)


def per_month(rows: list[Row]) -> list[int]:
    return [sum(row.n for row in rows if row.day == day) for day in sorted({row.day for row in rows})]


@template(family="admin-order-arithmetic", kind="answer", version=2, tags=[ERRAND])
def monthly_order_counts(world: World, rng: Random) -> Task:
    """Count the orders of a status month by month."""
    status = draw(rng, ["complete", "cancelled", "refunded"])
    length = rng.randint(3, 5)
    period = past_months(rng, length)
    counts = orders_by_month(world, status, period, per_month)

    def solve(page: Page, label: str = STATUSES[status]) -> Steps:
        yield from run_report(page, "Orders", period, {"Status": label})
        shown = [row["Orders"] for row in report_rows(page, "Orders")]
        yield page.answer("\n".join(shown), evidence=shown)

    return Task(
        goal=draw_goal(rng, MONTHLY, status=STATUSES[status], period=period),
        user=staff(world, rng, "finance"),
        checks=[Answer(ListOf(counts.result, of=Number))],
        premises=[counts, Require("every month has some", len(counts.rows) == length)],
        reads=[placed_in(period)],
        solution=solve,
        decoy=partial(solve, label=""),
    )


TAX = (
    "How much tax did we charge on the orders placed {period} that ship to {region}? {counting}",
    "For the tax return, add up the tax on orders placed {period} with a shipping address in {region}. {counting}",
    "What is the sum of the tax on orders bound for the region {region} and placed {period}? {counting}",
)


def taxes(world: World, period: Period, counting: Counting) -> list[Row]:
    """Each region's tax, in a period and in the months around it."""
    return world["shop"].all(
        f"SELECT region, {within('placed_at', period)} AS is_within, sum(tax) AS tax"
        " FROM orders o CROSS JOIN order_addresses ON order_id = o.id AND kind = 'shipping'"
        f" WHERE {within('placed_at', widened(period))} AND {counting.sql} GROUP BY 1, 2 HAVING sum(tax)"
    )


@template(family="admin-order-arithmetic", kind="answer", tags=[ERRAND])
def tax_of_region(world: World, rng: Random) -> Task:
    """Sum the tax of one region over several months."""
    period, counting = past_months(rng, rng.choice([2, 3])), rng.choice(COUNTINGS)
    rows = taxes(world, period, counting)
    region, other = draw_several(rng, [row.region for row in rows if row.is_within], 2)

    def tax(region: str, rows: list[Row] = rows) -> Selection[Row]:
        conditions = {region: lambda row: row.region == region, period.words: lambda row: row.is_within}
        return Selection(rows, conditions, result=lambda found: sum(row.tax for row in found))

    wanted = tax(region)

    def solve(page: Page, region: str = region, by: str = "Whole range") -> Steps:
        yield from run_report(page, "Tax", period, {"Status": counting.label, "Period": by})
        if page.has("link", "Next"):
            yield page.select("Per page", "50")
        amounts = [row["Tax"] for row in report_rows(page, "Tax") if row["Region"] == region]
        yield page.answer(dollars(sum(map(read_cents, amounts))), evidence=amounts)

    return Task(
        goal=draw_goal(rng, TAX, period=period, region=region, counting=counting).then("Take nothing off for refunds."),
        user=staff(world, rng, "finance"),
        checks=[Answer(Money(wanted.result))],
        premises=[
            wanted,
            Clause(counting.words, wanted.result, tax(region, taxes(world, period, counting.mistaken)).result),
            Require("the other region's differs", wanted.result != tax(other).result),
        ],
        reads=[placed_in(period)],
        solution=solve,
        other_solutions=[partial(solve, by="")],
        decoy=partial(solve, region=other),
    )


TAKINGS = (
    "What did we keep of the orders placed {period}, once all refunds on them are taken off? Cancelled orders do not"
    " count.",
    "Add up the totals of the orders placed {period}, without cancelled ones, and subtract whatever was refunded on"
    " those"
    " orders, early or late. What is left?",
    "I need our net revenue from orders placed {period}: their totals less every full or partial refund on them,"
    " leaving"
    " out cancelled orders.",
)


@template(family="admin-order-arithmetic", kind="answer", tags=[ERRAND])
def revenue_after_refunds(world: World, rng: Random) -> Task:
    """Find the net revenue of some months' orders, which leaving out the refunded ones does not give."""
    period = past_months(rng, rng.randint(1, 3))
    rows = world["shop"].all(
        f"SELECT status, {within('placed_at', period)} AS is_within, sum(total) AS total, sum(refunded) AS refunded"
        f" FROM orders WHERE {within('placed_at', widened(period))} GROUP BY 1, 2"
    )
    kept = Selection(
        rows,
        {period.words: lambda row: row.is_within, "cancelled": lambda row: row.status != "cancelled"},
        result=lambda found: sum(row.total - row.refunded for row in found),
    )
    by_status = sum(row.total for row in kept.rows if row.status != "refunded")

    def solve(page: Page, column: str = "Net", status: str = "") -> Steps:
        yield from run_report(page, "Orders", period, {"Status": status})
        amount = read_table(page, "Orders")[-1][column]
        yield page.answer(amount, evidence=[amount])

    return Task(
        goal=draw_goal(rng, TAKINGS, period=period),
        user=staff(world, rng, "finance"),
        checks=[Answer(Money(kept.result))],
        premises=[kept, Clause("all refunds|whatever was refunded|partial refund", kept.result, without=by_status)],
        reads=[placed_in(period)],
        solution=solve,
        other_solutions=[partial(solve, status=STANDING_ORDERS.label)],
        decoy=partial(solve, column="Total", status=STANDING_ORDERS.label),
    )
