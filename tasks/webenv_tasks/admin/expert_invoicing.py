"""Invoicing all of an account's orders, which the list's bulk action refuses for some of them."""

from collections.abc import Collection
from functools import partial
from random import Random

from webenv.premises import Clause, Incidental
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Updated
from webenv_sites.shop.orders import set_status
from webenv_tasks.admin.checks import invoiced
from webenv_tasks.admin.expert_planting import (
    TAGS,
    courtesies,
    coworker,
    office_hours,
    plain_goods,
    plant_comment,
    plant_invoice,
    plant_order,
    quiet_customers,
    rows_of,
)
from webenv_tasks.admin.records import staff
from webenv_tasks.admin.steps import act_on, having, open_row, search
from webenv_tasks.kit import press, read_table, require_shown, return_to
from webenv_tasks.shop.records import lines_of

BILLING_DAY = (
    "It is billing day for {name} ({email}). Please invoice whatever is still uninvoiced on their open orders.",
    "Please run the invoices for the account of {name} ({email}): everything on their open orders that we have not"
    " charged for yet.",
    "{name} ({email}) has asked for their invoices. Bring all their open orders up to date, so that nothing is left to"
    " charge.",
)
HOLDS = "Lift a hold if its reason has gone away, and otherwise let that order wait."
# Why an order is held, news that ends the reason, and news that does not.
REASONS = (
    (
        "Holding {number} until they send a purchase order number for it.",
        "Their buyer rang with the purchase order number for {number}: PO-7741.",
        "Their buyer rang about {number}, and will have the purchase order number for us next week.",
    ),
    (
        "They think that {number} may be a double order. Held until they have checked.",
        "They have looked into {number}, and do want it as well as the others.",
        "They have looked into {number}, but the one person who would know is away until July.",
    ),
    (
        "{number} is over their buyer's limit, and must wait for their director's signature.",
        "The form for {number} came back today with the director's signature on it.",
        "The form for {number} came back today, but signed by the buyer and not the director. Sent it out again.",
    ),
    (
        "Their storeroom is flooded. Holding {number} until they say that they have room for it.",
        "They have cleared a dry corner for {number}, and are ready for it.",
        "They had hoped to be ready for {number} by now, but the floor is still wet.",
    ),
)


@template(family="admin-expert-billing-day", kind="mutate", tags=TAGS)
def invoice_trade_account(world: World, rng: Random) -> Task:
    """Invoice nine orders, of which some refuse: one is invoiced already, and three are held for different reasons."""
    db, user = world["shop"], staff(world, rng, "orders")
    clerk = coworker(world, rng, user, "support")
    (customer,) = quiet_customers(world, rng, 1)
    db.update("customers", customer.id, customer_group="Wholesale")
    customer = Row({**customer, "customer_group": "Wholesale"})
    goods = plain_goods(world, rng, 4)
    placed = [
        plant_order(world, customer, {x: rng.randint(1, 2) for x in rng.sample(goods, 2)}, office_hours(rng, age))
        for age in range(11, 2, -1)
    ]
    *others, charged = placed
    partly, commented, noted, blocked, *plain = rng.sample(others, len(others))
    plant_invoice(world, charged, lines_of(world, charged), office_hours(rng, 2))
    plant_invoice(world, partly, lines_of(world, partly)[:1], office_hours(rng, 2))
    news = []
    for order, (reason, good, bad) in zip((commented, noted, blocked), rng.sample(REASONS, 3), strict=True):
        held_at, heard_at = office_hours(rng, 3), office_hours(rng, 1)
        set_status(db, order, "on_hold", held_at)
        plant_comment(world, order, clerk, reason.format(number=order.number), held_at)
        news.append((bad if order == blocked else good).format(number=order.number))
        if order == noted or (order == blocked and rng.random() < 0.5):
            db.insert("customer_notes", customer_id=customer.id, staff_id=clerk.id, body=news[-1], created_at=heard_at)
        else:
            plant_comment(world, order, clerk, news[-1], heard_at)
    due = [*plain, partly, commented, noted]
    cleared = [commented.number, noted.number]

    def survey(page: Page, released: Collection[str], one_by_one: bool) -> Steps:
        yield from search(page, "Customers", customer.email)
        yield from open_row(page, having(Email=customer.email))
        require_shown(page, news[1])
        yield page.click("link", "All their orders")
        listing = page.url
        statuses = ("On hold", "Processing", *["Pending"] * one_by_one)
        for number in [row["Order"] for row in read_table(page, "Orders") if row["Status"] in statuses]:
            yield from open_row(page, having(Order=number))
            if number in released:
                yield page.click("button", "Release")
            if page.has("button", "Invoice") and (one_by_one or page.has("link", "Ship")):
                yield from press(page, "Invoice")
            yield from return_to(page, listing)

    def solve(page: Page, released: Collection[str] = cleared) -> Steps:
        yield from survey(page, released, one_by_one=False)
        yield from act_on(page, "Invoice", having(Status="Pending"))

    return Task(
        goal=draw_goal(rng, BILLING_DAY, name=customer.name, email=customer.email).then(HOLDS),
        user=user,
        max_steps=120,
        checks=[
            *(check for order in due for check in invoiced(order)),
            *(Updated("shop.orders", order.id, status="processing") for order in due if order != partly),
        ],
        permits=courtesies(placed),
        premises=[
            Clause(HOLDS, right=due, without=[*plain, partly]),
            Incidental("open orders", because="no other order can be invoiced"),
        ],
        reads=[rows_of("customers", [customer])],
        solution=solve,
        other_solutions=[partial(survey, released=cleared, one_by_one=True)],
        decoy=partial(solve, released=cleared[:1]),
    )
