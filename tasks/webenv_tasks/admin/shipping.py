"""Shipping orders, and mending their tracking numbers."""

from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Require, Selection
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Impossible, Inserted, SameText
from webenv_sites.admin.views.order_forms import CARRIERS
from webenv_tasks.admin.checks import invoiced, shipped, staff_note
from webenv_tasks.admin.order_steps import open_order, record_shipment
from webenv_tasks.admin.records import ALL_IN_STOCK, only_one_called, orders, staff, tracking_number
from webenv_tasks.admin.steps import open_row, search
from webenv_tasks.kit import day_of, draw, draw_several, is_impossible, press, read_day, spoken

SHIP = (
    'Order {number} is leaving with {carrier} with tracking number "{tracking}". Record the shipment, invoicing the'
    " order first if it needs that.",
    'Ship order {number}: carrier {carrier}, tracking number "{tracking}". If it has not been invoiced, do that too.',
    'The {carrier} label for order {number} reads "{tracking}". Mark the order as shipped with it, after invoicing it'
    " if nobody has.",
)


@template(family="admin-order-tracking", kind="mutate", version=2, tags=[ERRAND])
def ship_order(world: World, rng: Random) -> Task:
    """Ship an order with a tracking number. It has to be invoiced first, and may have been cancelled."""
    impossible = is_impossible(rng)
    status = "cancelled" if impossible else "pending"
    order, (carrier, other) = (
        draw(rng, orders(world, f"status = ? AND {ALL_IN_STOCK}", status)),
        draw_several(rng, CARRIERS, 2),
    )
    tracking = tracking_number(rng, carrier)

    def solve(page: Page, carrier: str = carrier) -> Steps:
        yield from open_order(page, order.number)
        if page.has("button", "Invoice"):
            yield from press(page, "Invoice")
        if not page.has("link", "Ship"):
            yield page.give_up(evidence=[f"Order {order.number}", "Cancelled"])
        yield from record_shipment(page, carrier, tracking)

    return Task(
        goal=draw_goal(rng, SHIP, number=order.number, carrier=carrier, tracking=tracking),
        user=staff(world, rng, "orders"),
        checks=[Impossible()] if impossible else [*shipped(order, carrier, SameText(tracking)), *invoiced(order)],
        permits=[staff_note(order)] if impossible else [],
        reads=[Rows("shop.orders", order.id)],
        solution=solve,
        decoy=partial(solve, carrier=other),
    )


SECOND_PARCEL = (
    "Part of the order that {customer} placed on {day} went in a second parcel, by {carrier}. Add its tracking number,"
    ' "{tracking}", and keep the first.',
    'Attach a further shipment to the order of {customer} from {day}: {carrier}, tracking number "{tracking}". The one'
    " that it has stays.",
    "We sent {customer} another box for their order placed on {day}. Record it beside the existing shipment, with the"
    ' carrier {carrier} and the number "{tracking}".',
)


@template(family="admin-order-tracking", kind="mutate", version=2, tags=[ERRAND])
def add_second_parcel(world: World, rng: Random) -> Task:
    """Add tracking to a shipped order that is known by its customer and date."""
    later = (
        "SELECT 1 FROM orders WHERE customer_id = o.customer_id AND placed_at > o.placed_at AND +status = 'complete'"
    )
    one_parcel = "(SELECT count(*) FROM shipments WHERE order_id = o.id) = 1"
    order = draw(rng, orders(world, f"status = 'complete' AND {one_parcel} AND EXISTS ({later})", most=100))
    carrier = draw(rng, CARRIERS)
    tracking = tracking_number(rng, carrier)
    day = day_of(order.placed_at)
    chosen = Selection(
        orders(world, "placed_at >= ?1 AND (customer_id = ?2 OR date(placed_at) = ?1)", str(day), order.customer_id),
        {
            order.customer: lambda each: each.customer_id == order.customer_id,
            spoken(day): lambda each: day_of(each.placed_at) == day,
        },
        one=True,
    )

    def solve(page: Page, link: str = "Add tracking") -> Steps:
        yield from search(page, "Orders", order.customer)
        yield from open_row(page, lambda row: row["Customer"] == order.customer and read_day(row["Placed"]) == day)
        yield page.click("link", containing(link))
        yield page.select("Carrier", carrier)
        yield page.type("textbox", "Tracking number", text=tracking, enter=True)

    facts = {"customer": order.customer, "day": spoken(day), "carrier": carrier, "tracking": tracking}
    return Task(
        goal=draw_goal(rng, SECOND_PARCEL, **facts),
        user=staff(world, rng, "orders"),
        checks=[Inserted("shop.shipments", order_id=order.id, carrier=carrier, tracking_number=SameText(tracking))],
        premises=[
            only_one_called(world, order.customer_id),
            chosen,
            Require("they ordered once that day", len(chosen.rows) == 1),
        ],
        reads=[Rows("shop.customers", order.customer_id)],
        solution=solve,
        decoy=partial(solve, link="Edit shipment"),
    )
