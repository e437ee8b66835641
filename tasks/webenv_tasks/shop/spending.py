"""Adding up what a customer paid, or got back."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from random import Random

from webenv.premises import Clause, Selection
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Money
from webenv_sites.kit.money import dollars
from webenv_tasks.kit import Period, day_of, days_between, month_of, read_cents, read_day, read_pages, spoken, year_of
from webenv_tasks.shop.order_pages import look_up_items
from webenv_tasks.shop.records import orders_of, purchases_of, regular
from webenv_tasks.shop.selecting import Conditions, draw_selection, has_several
from webenv_tasks.shop.steps import list_orders, order_rows
from webenv_tasks.shop.words import BEFORE_REFUNDS

UNPAID = ("cancelled", "refunded")


def _total(orders: Sequence[Row]) -> int:
    return sum(order.total for order in orders)


def answer_sum(page: Page, amounts: Sequence[str]) -> Steps:
    yield page.answer(dollars(sum(map(read_cents, amounts))), evidence=amounts)


SPENT = (
    "How much did I spend on orders placed {period}? Add up their totals, but for those marked Cancelled or Refunded.",
    "What do the totals of the orders that I placed {period} come to? Count every status but Cancelled and Refunded.",
    "I am doing my accounts. Sum the totals of my orders placed {period}, except any whose status is Cancelled or"
    " Refunded.",
)


def _periods(orders: Sequence[Row]) -> list[Period]:
    """Those that begin and end on the day of a paid order, and hold up to a dozen, with each kind of unpaid one."""
    paid = [place for place, order in enumerate(orders) if order.status not in UNPAID]
    runs = [orders[newest : oldest + 1] for newest, oldest in combinations(paid, 2) if oldest - newest < 12]
    mixed = [run for run in runs if {order.status for order in run} >= set(UNPAID)]
    return [days_between(day_of(run[-1].day), day_of(run[0].day)) for run in mixed]


@template(family="shop-spending", kind="answer", version=2)
def spent_in_period(world: World, rng: Random) -> Task:
    """Add up the orders of a period that also holds a cancelled and a refunded one."""
    customer = regular(world, rng, "sum(status = 'refunded')")
    orders = orders_of(world, customer)

    def select(period: Period) -> Selection[Row]:
        conditions: Conditions = {
            f"from {spoken(period.first)}": lambda order: day_of(order.day) >= period.first,
            f"to {spoken(period.last)}": lambda order: day_of(order.day) <= period.last,
            "cancelled": lambda order: order.status != "cancelled",
            "refunded": lambda order: order.status != "refunded",
        }
        return Selection(orders, conditions, result=_total)

    period, chosen = draw_selection(world, rng, _periods(orders), select)
    between = [order for order in chosen.rows if period.first < day_of(order.day) < period.last]

    def solve(page: Page, left_out: Sequence[str] = UNPAID, filtered: bool = True) -> Steps:
        yield from list_orders(page, period=period if filtered else None)
        rows = [row for row in (yield from read_pages(page, order_rows)) if read_day(row["Date"]) in period]
        yield from answer_sum(page, [row["Total"] for row in rows if row["Status"].lower() not in left_out])

    return Task(
        goal=draw_goal(rng, SPENT, period=period).then(BEFORE_REFUNDS),
        user=customer.username,
        checks=[Answer(Money(chosen.result))],
        premises=[chosen, Clause("both days included", right=chosen.result, without=_total(between))],
        solution=solve,
        other_solutions=[partial(solve, filtered=False)],
        decoy=partial(solve, left_out=()),
    )


SPENT_ON = (
    "How much did I spend on items from the {department} department in orders placed {month}?",
    "Going by the orders that I placed {month}, what did the goods from the {department} department cost me?",
    "Add up what I paid for products of the {department} department that I ordered {month}.",
)
HOW_TO_COUNT = (
    "Count only orders with the status Complete, and use the items' subtotals, before discounts, shipping and tax."
)


@template(family="shop-spending", kind="answer", version=2)
def spent_on_department(world: World, rng: Random) -> Task:
    """Add up one department's lines across the complete orders of a month, which has another order of it too."""
    customer = regular(world, rng)
    lines = purchases_of(world, customer)

    def select(terms: tuple[str, str]) -> Selection[Row]:
        department, year_and_month = terms
        month = month_of(f"{year_and_month}-01")
        conditions: Conditions = {
            department: lambda line: line.department == department,
            str(month): lambda line: line.day in month,
            "Complete": lambda line: line.status == "complete",
        }
        return Selection(lines, conditions, result=lambda found: sum(line.price * line.quantity for line in found))

    def bought_with(line: Row) -> list[Row]:
        return [each for each in lines if each.day[:7] == line.day[:7] and each.status == "complete"]

    def is_fair(chosen: Selection[Row]) -> bool:
        """Several orders count, among a few lines that all have a page to show their department."""
        bought = bought_with(chosen.rows[0])
        return len({line.number for line in chosen.rows}) > 1 and len(bought) <= 12 and all(x.enabled for x in bought)

    tempting = sorted({(line.department, line.day[:7]) for line in lines if line.status != "complete"})
    (department, _), chosen = draw_selection(world, rng, tempting, select, is_fair)
    month = month_of(chosen.rows[0].day)

    def solve(page: Page, any_department: bool = False) -> Steps:
        yield from list_orders(page, status="Complete", period=month)
        items = yield from look_up_items(page)
        yield from answer_sum(page, [x.subtotal for x in items if any_department or x.department == department])

    return Task(
        goal=draw_goal(rng, SPENT_ON, department=department, month=month).then(HOW_TO_COUNT, BEFORE_REFUNDS),
        user=customer.username,
        # Enough to look up the department of every item.
        max_steps=30 + 4 * len(bought_with(chosen.rows[0])),
        checks=[Answer(Money(chosen.result))],
        premises=[chosen],
        solution=solve,
        decoy=partial(solve, any_department=True),
    )


REFUNDED = (
    "How much money did I get back, in all, for the orders marked Refunded that I placed {year}?",
    "Of the orders that I placed {year}, some have the status Refunded. What do their refunds add up to?",
    "Tell me the sum that was paid back to me on orders placed {year}, counting only those with the status Refunded.",
)


@template(family="shop-spending", kind="answer", version=2)
def refunds_in_year(world: World, rng: Random) -> Task:
    """Add up the refunds on a year's orders, which cancelled orders are easily taken for."""
    customer = regular(world, rng, "sum(status = 'refunded') > 2")
    unpaid = orders_of(world, customer, *UNPAID)

    def select(year: Period) -> Selection[Row]:
        conditions: Conditions = {
            str(year): lambda order: order.day in year,
            "refunded|cancelled": lambda order: order.status == "refunded",
        }
        return Selection(unpaid, conditions, result=_total)

    year, chosen = draw_selection(world, rng, dict.fromkeys(year_of(each.day) for each in unpaid), select, has_several)
    refund = "SELECT sum(amount) FROM refunds WHERE order_id = ?"
    amounts = [world["shop"].value(refund, order.id) for order in chosen.rows]

    def solve(page: Page, status: str = "Refunded") -> Steps:
        yield from list_orders(page, status=status, period=year)
        yield from answer_sum(page, [row["Total"] for row in (yield from read_pages(page, order_rows))])

    return Task(
        goal=draw_goal(rng, REFUNDED, year=year),
        user=customer.username,
        max_steps=40,
        checks=[Answer(Money(sum(amounts)))],
        premises=[chosen],
        solution=solve,
        decoy=partial(solve, status="Cancelled"),
    )
