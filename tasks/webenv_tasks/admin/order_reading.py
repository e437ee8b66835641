"""Reading orders and invoices, and adding them up."""

from collections.abc import Callable
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.footprint import Rows
from webenv.premises import Clause, Premise, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Date, Id, Kind, Money, Number, Text
from webenv_sites.kit.money import dollars
from webenv_sites.shop.orders import STATUSES, order_number
from webenv_tasks.admin.order_steps import open_order
from webenv_tasks.admin.reads import contact_details
from webenv_tasks.admin.records import orders, staff
from webenv_tasks.admin.selections import NEWEST, orders_at_ends, with_status
from webenv_tasks.admin.steps import having, open_list, open_row, search, sort_by
from webenv_tasks.kit import draw, is_impossible, read_cents, read_day, read_facts, read_table

ORDER_FACT = (
    "What is {fact} of the {end} order with the status {status}?",
    "Among the orders marked {status}, find the {end} by the time it was placed, and tell me {fact}.",
    "I need {fact} of our {end} order in the status {status}.",
)
FACTS = {
    "Order": "the order number",
    "Customer": "the customer's name",
    "Email": "the customer's email address",
    "Total": "the total",
    "Placed": "the date",
}


def fact_of(order: Row, column: str) -> Kind:
    return {
        "Order": Id(order.id),
        "Customer": Text(order.customer),
        "Email": Text(order.email),
        "Total": Money(order.total),
        "Placed": Date(order.placed_at[:10]),
    }[column]


@template(family="admin-order-lookup", kind="answer", version=2, tags=[ERRAND])
def order_at_end(world: World, rng: Random) -> Task:
    """Read one fact of the newest or the oldest order in a status."""
    status, column, oldest = draw(rng, STATUSES), draw(rng, FACTS), rng.random() < 0.5
    found = orders(world, "status = ?", status, most=20, oldest=oldest)
    wanted = fact_of(found[0], column)
    end = "oldest" if oldest else "newest"
    chosen = Selection(
        orders_at_ends(world, status, 1),
        with_status(status),
        result=lambda rows: fact_of(rows[-1 if oldest else 0], column).value,
        rank=end,
        presorted=not oldest,
    )
    near_miss = draw(rng, [at for at, each in enumerate(found) if fact_of(each, column).value != wanted.value][:1])
    ahead = f"substr(placed_at, 1, 16) {'<=' if oldest else '>='} '{found[0].minute}'"

    def solve(page: Page, place: int = 0) -> Steps:
        yield from open_list(page, "Orders", {"Status": STATUSES[status]})
        yield from sort_by(page, "Orders", "Placed", "ascending" if oldest else "descending")
        shown = read_table(page, "Orders")[place][column]
        yield page.answer(str(read_day(shown)) if column == "Placed" else shown, evidence=[shown])

    return Task(
        goal=draw_goal(rng, ORDER_FACT, fact=FACTS[column], end=end, status=STATUSES[status]),
        user=staff(world, rng, "orders"),
        checks=[Answer(wanted)],
        premises=[chosen, Ranked((each.minute for each in found), lowest=oldest)],
        reads=[
            Rows("shop.orders", found[0].id),
            Rows("shop.orders", where=ahead, columns=["status"]),
            contact_details([found[0].customer_id]),
        ],
        solution=solve,
        decoy=partial(solve, place=near_miss),
    )


INVOICE_TOTAL = (
    "What is the total of invoice {number}?",
    "A customer is asking about invoice number {number}. How much was it for?",
    "Look up invoice {number} for the accountant, and tell me its total.",
)


@template(family="admin-order-lookup", kind="answer", tags=[ERRAND])
def invoice_total(world: World, rng: Random) -> Task:
    """Read an invoice's total, and not that of the order with the same number. There may be only the order."""
    shop = world["shop"]
    last_invoice, last_order = (shop.value(f"SELECT max(id) FROM {table}") for table in ("invoices", "orders"))
    low, high = (last_invoice + 1, last_order) if is_impossible(rng) else (last_invoice - 3000, last_invoice)
    number = order_number(rng.randint(low, high))
    total, other = (
        shop.value(f"SELECT total FROM {table} WHERE number = ?", number) for table in ("invoices", "orders")
    )

    # A number that no invoice has yet may go to one that another errand issues.
    invoice = (
        Rows("shop.invoices", where=f"number = '{number}'") if total is None else Rows("shop.invoices", int(number))
    )

    def solve(page: Page, section: str = "Invoices") -> Steps:
        yield from search(page, section, number)
        if rows := read_table(page, section):
            yield page.answer(rows[0]["Total"], evidence=[number, rows[0]["Total"]])
        yield page.give_up(evidence=["0 records found"])

    return Task(
        goal=draw_goal(rng, INVOICE_TOTAL, number=number),
        user=staff(world, rng, "orders"),
        checks=[Answer(Money(total))],
        premises=[Require("the order of that number has another total", total != other)],
        reads=[invoice],
        solution=solve,
        decoy=partial(solve, section="Orders"),
    )


INVOICE_OF_ORDER = (
    "What is the number of the invoice for order {number}?",
    "Which invoice belongs to order {number}? I need its number.",
    "The customer has lost the invoice for order {number}. Find out its invoice number.",
)


@template(family="admin-order-lookup", kind="answer", tags=[ERRAND])
def invoice_of_order(world: World, rng: Random) -> Task:
    """Find an order's invoice, which a cancelled order lacks."""
    unsplit = "(SELECT count(*) FROM invoices WHERE order_id = o.id) <= 1"
    order = draw(rng, orders(world, f"status = ? AND {unsplit}", "cancelled" if is_impossible(rng) else "complete"))
    invoice_id = world["shop"].value("SELECT id FROM invoices WHERE order_id = ?", order.id)

    def solve(page: Page) -> Steps:
        yield from open_order(page, order.number)
        if number := read_facts(page, "Details").get("Invoice"):
            yield page.answer(number, evidence=[number])
        yield page.give_up(evidence=[f"Order {order.number}", "Cancelled"])

    def in_invoices(page: Page) -> Steps:
        yield from search(page, "Orders", order.number)
        yield from search(page, "Invoices", read_table(page, "Orders")[0]["Email"])
        number = next(row["Invoice"] for row in read_table(page, "Invoices") if row["Order"] == order.number)
        yield page.answer(number, evidence=[number])

    def take_order_number(page: Page) -> Steps:
        yield from open_order(page, order.number)
        yield page.answer(order.number, evidence=[order.number])

    return Task(
        goal=draw_goal(rng, INVOICE_OF_ORDER, number=order.number),
        user=staff(world, rng, "orders"),
        checks=[Answer(Id(invoice_id))],
        premises=[Require("the numbers differ", invoice_id != order.id)],
        reads=[Rows("shop.orders", order.id)],
        solution=solve,
        other_solutions=[in_invoices] if invoice_id else [],
        decoy=take_order_number,
    )


def newest(world: World, status: str, count: int, figure: Callable[[Row], int]) -> tuple[int, list[Premise]]:
    """The sum of a figure over the orders of a status that were placed last, and the premises that make it plain."""
    chosen = Selection(
        orders_at_ends(world, status, count + 1),
        with_status(status),
        result=lambda found: sum(map(figure, found[:count])),
        rank=NEWEST,
        presorted=True,
    )
    return chosen.result, [chosen, Ranked(order.minute for order in chosen.rows[count - 1 : count + 1])]


SUM_OF_TOTALS = (
    "What do the totals of the {count} most recently placed orders with the status {status} add up to?",
    "Take the {count} newest orders marked {status}, by the time they were placed. What is the sum of their totals?",
    "Add up the totals of our {count} latest orders in the status {status}, going by when they were placed.",
)


@template(family="admin-order-arithmetic", kind="answer")
def sum_of_latest_totals(world: World, rng: Random) -> Task:
    """Add up the totals of the newest orders in a status."""
    status, count = draw(rng, STATUSES), rng.randint(2, 7)
    amount, premises = newest(world, status, count, lambda order: order.total)

    def solve(page: Page, count: int = count) -> Steps:
        yield from open_list(page, "Orders", {"Status": STATUSES[status]})
        totals = [row["Total"] for row in read_table(page, "Orders")[:count]]
        yield page.answer(dollars(sum(map(read_cents, totals))), evidence=totals)

    return Task(
        goal=draw_goal(rng, SUM_OF_TOTALS, count=count, status=STATUSES[status]),
        user=staff(world, rng, "orders"),
        checks=[Answer(Money(amount))],
        premises=premises,
        solution=solve,
        decoy=partial(solve, count=count + 1),
    )


UNITS = (
    "How many units in all are in the {count} most recently placed orders with the status {status}?",
    "Add up the quantities of all lines in the {count} newest orders whose status is {status}, by date placed.",
    "The warehouse asks how many pieces the {count} latest orders in the status {status} hold together, going by when"
    " they were placed. A line with a quantity of 3 counts as 3.",
)


@template(family="admin-order-arithmetic", kind="answer", version=2)
def units_in_latest_orders(world: World, rng: Random) -> Task:
    """Add up quantities across the pages of several orders."""
    status, count = draw(rng, STATUSES), rng.randint(2, 5)
    sql = "SELECT sum(quantity) AS units, count(*) AS lines FROM order_items WHERE order_id = ?"
    units, premises = newest(world, status, count, lambda order: world["shop"].one(sql, order.id).units)
    line_count, _ = newest(world, status, count, lambda order: world["shop"].one(sql, order.id).lines)

    def solve(page: Page, by_line: bool = False) -> Steps:
        yield from open_list(page, "Orders", {"Status": STATUSES[status]})
        lines: list[dict[str, str]] = []
        for row in read_table(page, "Orders")[:count]:
            if lines:
                yield GoBack()
            yield from open_row(page, having(Order=row["Order"]))
            lines += read_table(page, "Items")
        found = len(lines) if by_line else sum(int(line["Quantity"]) for line in lines)
        yield page.answer(str(found), evidence=[line["SKU"] for line in lines])

    return Task(
        goal=draw_goal(rng, UNITS, count=count, status=STATUSES[status]),
        user=staff(world, rng, "orders"),
        checks=[Answer(Number(units))],
        premises=[*premises, Clause("units|quantities|pieces", units, line_count)],
        solution=solve,
        decoy=partial(solve, by_line=True),
    )
