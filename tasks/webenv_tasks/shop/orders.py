"""Finding one of a customer's orders, and reading it."""

from functools import partial
from random import Random

from webenv.premises import Given, Ranked
from webenv.solution import Page, Steps
from webenv.task import Redraw, Task, template
from webenv.world import World
from webenv_evaluators import Answer, AtPage, Impossible, Money
from webenv_sites.shop.orders import STATUSES
from webenv_tasks.kit import draw, is_impossible, read_pages
from webenv_tasks.shop.records import HOME, orders_of, regular
from webenv_tasks.shop.steps import list_orders, open_order, order_rows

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
        return Task(goal=goal, user=customer.username, checks=[Impossible()], solution=solve)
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
