"""Finding one of a customer's orders, and reading it."""

from functools import partial
from itertools import pairwise
from random import Random

from webenv.premises import Absent, Given, Named, Ranked
from webenv.solution import Page, Steps
from webenv.task import Redraw, Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, AtPage, Id, Impossible, Money, SetOf
from webenv_sites.shop.orders import STATUSES
from webenv_tasks.kit import draw, draw_several, is_impossible, read_pages, read_table, spoken
from webenv_tasks.shop.records import HOME, bought_once, lines_of, orders_of, regular
from webenv_tasks.shop.steps import list_orders, open_order, open_order_holding, order_rows

OLDEST_TOTAL = (
    "What was the total of my oldest order with the status {status}?",
    "Among my orders marked {status}, find the one that I placed earliest. What was its total?",
    "I need the total of the earliest order in my history whose status is {status}.",
)


@template(family="shop-order-lookup", kind="answer")
def oldest_order_total(world: World, rng: Random) -> Task:
    """Read the total of the oldest order in a status."""
    customer, status = regular(world, rng), rng.choice(["complete", "cancelled", "refunded"])
    if len(orders := orders_of(world, customer, status)) < 2:
        raise Redraw("there is no later order to mistake for it")

    def solve(page: Page, place: int = -1) -> Steps:
        yield from list_orders(page, status=STATUSES[status])
        row = (yield from read_pages(page, order_rows))[place]
        yield page.answer(row["Total"], evidence=[row["Order"], row["Total"]])

    return Task(
        goal=rng.choice(OLDEST_TOTAL).format(status=STATUSES[status]),
        user=customer.username,
        checks=[Answer(Money(orders[-1].total))],
        premises=[
            Ranked([order.day for order in orders], lowest=True),
            Given("its total is its own", orders[-1].total != orders[-2].total),
        ],
        solution=solve,
        decoy=partial(solve, place=-2),
    )


OPEN_LATEST = (
    "Open my most recent order with the status {status}.",
    "Take me to the details of the latest order of mine that is marked {status}.",
    "I want to look at my newest order whose status is {status}. Bring up its page.",
)


@template(family="shop-open-order", kind="navigate")
def open_latest_order(world: World, rng: Random) -> Task:
    """Open the latest order in a status, which the customer may have none in."""
    customer, impossible = regular(world, rng), is_impossible(rng)
    status = draw(rng, [each for each in STATUSES if impossible != bool(orders_of(world, customer, each))])
    goal = rng.choice(OPEN_LATEST).format(status=STATUSES[status])

    def solve(page: Page) -> Steps:
        yield from list_orders(page, status=STATUSES[status])
        rows = order_rows(page)
        yield page.click("link", rows[0]["Order"]) if rows else page.give_up(evidence=["No orders found"])

    if impossible:
        none = Absent("shop.orders", customer_id=customer.id, status=status)
        return Task(goal=goal, user=customer.username, checks=[Impossible()], premises=[none], solution=solve)
    latest, *older = orders = orders_of(world, customer, status)
    near_miss = (older or [order for order in orders_of(world, customer) if order != latest])[0]
    return Task(
        goal=goal,
        user=customer.username,
        checks=[AtPage(f"{HOME}/orders/{latest.number}")],
        premises=[Ranked(order.day for order in orders)],
        solution=solve,
        other_solutions=[partial(open_order, number=latest.number)],
        decoy=partial(open_order, number=near_miss.number),
    )


CONTENTS = (
    "Which products were in the order that I placed on {day}? Give their names, without sizes or colors.",
    "I ordered some things on {day}. List the name of each product in that order, leaving out its options.",
    "Remind me what my order of {day} held: the products' names only, with no sizes or colors.",
)


@template(family="shop-order-lookup", kind="answer")
def order_contents(world: World, rng: Random) -> Task:
    """List the products of an order that is known by its date."""
    customer = regular(world, rng)
    orders = orders_of(world, customer)
    names = {order: sorted({line.name for line in lines_of(world, order)}) for order in orders}
    order, earlier = draw(rng, [pair for pair in pairwise(orders) if len(names[pair[0]]) > 1])

    def solve(page: Page, order: Row = order) -> Steps:
        yield from open_order(page, order.number)
        rows = page.all("row", within=page.find("table", "Items ordered"))[1:]
        shown = [name for name in names[order] if any(name in row.name for row in rows)]
        yield page.answer("\n".join(shown), evidence=shown)

    return Task(
        goal=rng.choice(CONTENTS).format(day=spoken(order.day)),
        user=customer.username,
        checks=[Answer(SetOf(names[order]), rivals=[name for name in names[earlier] if name not in names[order]])],
        premises=[
            Given("it is the only order of that day", sum(each.day == order.day for each in orders) == 1),
            Given("each product is in it once", len(names[order]) == len(lines_of(world, order))),
        ],
        solution=solve,
        decoy=partial(solve, order=earlier),
    )


TRACKING = (
    'What is the tracking number of the parcel that had "{name}" in it?',
    'I need the tracking number for my order of "{name}".',
    'Find the order in which I bought "{name}" and tell me its tracking number.',
)


@template(family="shop-order-lookup", kind="answer")
def tracking_number(world: World, rng: Random) -> Task:
    """Read the tracking number of an order that is known by a product in it."""
    customer = regular(world, rng)
    line, other = draw_several(rng, [each for each in bought_once(world, customer) if each.status == "complete"], 2)
    numbers = world["shop"].column("SELECT tracking_number FROM shipments WHERE order_id = ?", line.order_id)

    def solve(page: Page, name: str = line.name) -> Steps:
        yield from open_order_holding(page, name)
        number = read_table(page, "Tracking")[0]["Tracking number"]
        yield page.answer(number, evidence=[name, number])

    return Task(
        goal=rng.choice(TRACKING).format(name=line.name),
        user=customer.username,
        checks=[Answer(Id(draw(rng, numbers)))],
        premises=[
            Named("shop.products", name=line.name),
            Given("it came in one parcel, without the other", len(numbers) == 1 and other.number != line.number),
        ],
        solution=solve,
        decoy=partial(solve, name=other.name),
    )
