"""Adding up what a customer paid, or got back."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Given
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Money
from webenv_sites.kit.money import dollars
from webenv_tasks.kit import days_around, draw, month_of, read_cents, read_day, read_pages, read_table, year_of
from webenv_tasks.shop.records import orders_of, purchases_of, regular
from webenv_tasks.shop.steps import list_orders, order_rows

UNPAID = ("cancelled", "refunded")


def answer_sum(page: Page, amounts: Sequence[str]) -> Steps:
    yield page.answer(dollars(sum(map(read_cents, amounts))), evidence=amounts)


SPENT = (
    "How much did I spend on orders placed {period}? Add up their totals, leaving out cancelled and refunded orders.",
    "What do the totals of the orders that I placed {period} come to? Count every status but Cancelled and Refunded.",
    "I am doing my accounts. Sum the totals of my orders placed {period}, except any that are cancelled or refunded.",
)


@template(family="shop-spending", kind="answer")
def spent_in_period(world: World, rng: Random) -> Task:
    """Add up the orders of a period that also holds one which does not count."""
    customer = regular(world, rng)
    period = days_around(rng, draw(rng, orders_of(world, customer, *UNPAID)).day, reach=100)
    paid = [order for order in orders_of(world, customer) if order.day in period and order.status not in UNPAID]

    def solve(page: Page, left_out: Sequence[str] = UNPAID, filtered: bool = True) -> Steps:
        yield from list_orders(page, period=period if filtered else None)
        rows = [row for row in (yield from read_pages(page, order_rows)) if read_day(row["Date"]) in period]
        yield from answer_sum(page, [row["Total"] for row in rows if row["Status"].lower() not in left_out])

    return Task(
        goal=rng.choice(SPENT).format(period=period),
        user=customer.username,
        checks=[Answer(Money(sum(order.total for order in paid)))],
        premises=[Given("there is something to add up", 2 <= len(paid) <= 12)],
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


@template(family="shop-spending", kind="answer")
def spent_on_department(world: World, rng: Random) -> Task:
    """Add up one department's lines across the orders of a month."""
    customer = regular(world, rng)
    lines = [line for line in purchases_of(world, customer) if line.status == "complete"]
    orders = Counter((month, name) for month, name, _ in sorted({(x.day[:7], x.department, x.number) for x in lines}))
    start, department = draw(rng, [key for key, count in orders.items() if count > 1])
    month = month_of(f"{start}-01")
    bought = [line for line in lines if line.day in month]
    wanted = [line for line in bought if line.department == department]

    def solve(page: Page, lines: Sequence[Row] = wanted) -> Steps:
        yield from list_orders(page, status="Complete", period=month)
        amounts = []
        for number in [row["Order"] for row in order_rows(page)]:
            yield page.click("link", number)
            items = read_table(page, "Items ordered")
            amounts += [item["Subtotal"] for item in items if any(item["SKU"] == line.sku for line in lines)]
            yield GoBack()
        yield from answer_sum(page, amounts)

    return Task(
        goal=f"{rng.choice(SPENT_ON).format(department=department, month=month)} {HOW_TO_COUNT}",
        user=customer.username,
        # Enough to look up the department of every item.
        max_steps=30 + 4 * len(bought),
        checks=[Answer(Money(sum(line.price * line.quantity for line in wanted)))],
        premises=[
            Given("a few other things were bought too", len(wanted) < len(bought) <= 12),
            Given("each still has a page that shows its department", all(line.enabled for line in bought)),
        ],
        solution=solve,
        decoy=partial(solve, lines=bought),
    )


REFUNDED = (
    "How much money did I get back, in all, for the refunded orders that I placed {year}?",
    "Of the orders that I placed {year}, some have the status Refunded. What do their refunds add up to?",
    "Tell me the sum that was refunded to me on orders placed {year}. Cancelled orders are no part of it.",
)


@template(family="shop-spending", kind="answer")
def refunds_in_year(world: World, rng: Random) -> Task:
    """Add up the refunds on a year's orders, which cancelled orders are easily taken for."""
    customer = regular(world, rng, "sum(status = 'refunded') > 1")
    refunded = orders_of(world, customer, "refunded")
    year = year_of(draw(rng, refunded).day)
    refund = "SELECT sum(amount) FROM refunds WHERE order_id = ?"
    amounts = [world["shop"].value(refund, order.id) for order in refunded if order.day in year]

    def solve(page: Page, status: str = "Refunded") -> Steps:
        yield from list_orders(page, status=status, period=year)
        yield from answer_sum(page, [row["Total"] for row in (yield from read_pages(page, order_rows))])

    return Task(
        goal=rng.choice(REFUNDED).format(year=year),
        user=customer.username,
        max_steps=40,
        checks=[Answer(Money(sum(amounts)))],
        premises=[Given("there are several", len(amounts) > 1)],
        solution=solve,
        decoy=partial(solve, status="Cancelled"),
    )
