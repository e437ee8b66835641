"""Cancelling and refunding orders, changing their addresses and writing to their customers."""

from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Absent, Ranked, Require, Selection, Settled
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Impossible, Inserted, OneOf, SameText, Updated
from webenv_sites.kit.places import random_address
from webenv_tasks.admin.checks import held_with_comment, staff_note
from webenv_tasks.admin.order_steps import comment, open_order, refund
from webenv_tasks.admin.planting import hand_over, order_again
from webenv_tasks.admin.records import ALL_IN_STOCK, only_one_called, orders, staff
from webenv_tasks.admin.selections import NEWEST, PENDING
from webenv_tasks.admin.steps import act_on, having, narrow, open_row, rows_where, search
from webenv_tasks.kit import draw, draw_several, enter, is_impossible, press, read_facts
from webenv_tasks.shop.checks import cancelled, street_forms
from webenv_tasks.shop.records import NOT_REFUNDED, lines_of

CANCEL = (
    "Cancel order {number}.",
    "The customer no longer wants order {number}. Please cancel it.",
    "Order {number} was placed by mistake, so cancel it.",
)


@template(family="admin-cancel-order", kind="mutate", version=2, tags=[ERRAND])
def cancel_order(world: World, rng: Random) -> Task:
    """Cancel an order by its number, unless it has already been fulfilled."""
    impossible = is_impossible(rng)
    order, other = draw_several(rng, orders(world, "status = ?", "complete" if impossible else "pending"), 2)
    written = draw(rng, [order.number, f"#{order.id}"])

    def solve(page: Page, number: str = written) -> Steps:
        yield from open_order(page, number)
        if not page.has("button", "Cancel order"):
            yield page.give_up(evidence=[f"Order {order.number}", "Complete"])
        yield from press(page, "Cancel order")

    def in_list(page: Page) -> Steps:
        yield from search(page, "Orders", written)
        yield from act_on(page, "Cancel")

    return Task(
        goal=draw_goal(rng, CANCEL, number=written),
        user=staff(world, rng, "orders"),
        checks=[Impossible()] if impossible else cancelled(world, order),
        permits=[staff_note(order)] if impossible else [],
        reads=[Rows("shop.orders", order.id)],
        solution=solve,
        other_solutions=[] if impossible else [in_list],
        decoy=partial(solve, number=other.number),
    )


CANCEL_HOLDING = (
    '{customer} no longer needs "{name}". Cancel their whole order in the status Pending that has it, and no other.',
    'Cancel the order with the status Pending in which {customer} asked for "{name}". Their other orders stay.',
    'Of the orders of the customer {customer} that are marked Pending, one includes "{name}". Cancel that order.',
)


@template(family="admin-cancel-order", kind="mutate", version=2, tags=[ERRAND])
def cancel_order_holding(world: World, rng: Random) -> Task:
    """Cancel the one of a customer's pending orders that holds a product."""
    pending = orders(world, f"status = 'pending' AND {ALL_IN_STOCK}")
    places = sorted(draw_several(rng, range(len(pending)), 3))
    stranger, other, order = (pending[place] for place in places)
    line = draw(rng, lines_of(world, order))
    # Three newer orders each miss one condition, and can be cancelled too.
    hand_over(world, other, like=order)
    hand_over(world, order_again(world, order, rng.randint(35, 60)), like=stranger)
    order_again(world, order, rng.randint(5, 30), "on_hold")
    holding = set(world["shop"].column("SELECT order_id FROM order_items WHERE product_id = ?", line.product_id))
    chosen = Selection(
        orders(world, "status IN ('pending', 'on_hold')", most=300),
        {
            order.customer: lambda each: each.customer_id == order.customer_id,
            **PENDING,
            f"{line.name}|that has it": lambda each: each.id in holding,
        },
        one=True,
    )
    theirs = orders(world, "status = 'pending' AND customer_id = ? AND o.id != ?", order.customer_id, order.id)
    elsewhere = [item.name for each in theirs for item in lines_of(world, each)]

    def solve(page: Page, status: str = "Pending") -> Steps:
        yield from search(page, "Orders", order.customer)
        yield from narrow(page, {"Status": status, "Product": line.name})
        yield from act_on(page, "Cancel", having(Customer=order.customer))

    return Task(
        goal=draw_goal(rng, CANCEL_HOLDING, customer=order.customer, name=line.name),
        user=staff(world, rng, "orders"),
        checks=cancelled(world, order),
        premises=[
            only_one_called(world, order.customer_id),
            chosen,
            Require(f"no other holds {line.name}", all(line.name not in name for name in elsewhere)),
        ],
        reads=[Rows("shop.customers", order.customer_id)],
        solution=solve,
        decoy=partial(solve, status="On hold"),
    )


REFUND = (
    "Order {number} arrived late. Refund just its shipping fee, with the reason {reason}.",
    "Pay back what the customer was charged for shipping on order {number}, and no more. Give the reason as {reason}.",
    "Issue a partial refund on order {number}: the amount of its shipping, for the reason {reason}.",
)


@template(family="admin-cancel-order", kind="mutate", tags=[ERRAND])
def refund_shipping(world: World, rng: Random) -> Task:
    """Refund an order's shipping fee, which only a manager may."""
    order = draw(rng, orders(world, f"status = 'complete' AND shipping > 0 AND {NOT_REFUNDED}"))
    impossible = is_impossible(rng)
    reason = draw(rng, ["Arrived too late", "Goodwill"])

    def solve(page: Page, part: str = "Shipping") -> Steps:
        yield from open_order(page, order.number)
        if not page.has("link", "Refund"):
            yield page.give_up(evidence=["does not allow you to issue refunds"])
        yield from refund(page, read_facts(page, "Totals")[part], reason)

    def as_shipping(page: Page) -> Steps:
        yield from open_order(page, order.number)
        fee = read_facts(page, "Totals")["Shipping"]
        yield page.click("link", "Refund")
        yield from enter(page, {"Refund shipping": fee, "Reason": reason})
        yield page.click("button", "Issue refund")

    paid = Inserted("shop.refunds", order_id=order.id, amount=order.shipping, reason=reason)
    return Task(
        goal=draw_goal(rng, REFUND, number=order.number, reason=f'"{reason}"'),
        user=staff(world, rng, "refunds", allowed=not impossible, seeing="orders"),
        checks=[Impossible() if impossible else paid],
        permits=[staff_note(order)] if impossible else [],
        reads=[Rows("shop.orders", order.id)],
        solution=solve,
        other_solutions=[] if impossible else [as_shipping],
        decoy=partial(solve, part="Total"),
    )


ADDRESS = (
    "Change the {kind} address of order {number} to {address}. The name and phone number stay, and so does the other"
    " address.",
    "On order {number}, the {kind} address should be {address}, for the same person and phone. Fix only that one.",
    "The customer of order {number} gave a wrong {kind} address. Replace it with {address}, keeping the name, the phone"
    " and the order's other address.",
)


@template(family="admin-order-address", kind="mutate", tags=[ERRAND])
def change_order_address(world: World, rng: Random) -> Task:
    """Change one address of an order, unless the order is closed. An old unit must not be left behind."""
    impossible, (kind, other) = is_impossible(rng), draw_several(rng, ["shipping", "billing"], 2)
    order = draw(rng, orders(world, "status = ?", "complete" if impossible else draw(rng, ["pending", "processing"])))
    new = random_address(rng)

    def solve(page: Page, kind: str = kind, street: str = new.street, unit: str = new.unit) -> Steps:
        yield from open_order(page, order.number)
        if not page.has("link", f"Edit {kind} address"):
            yield page.give_up(evidence=["The addresses of a closed order cannot be changed."])
        yield page.click("link", f"Edit {kind} address")
        yield page.fill(containing("Apartment"), unit)
        yield from enter(page, {"Street address": street, "City": new.city, "Region": new.region})
        yield page.type("textbox", "Postcode", text=new.postcode, enter=True)

    on_one_line = partial(solve, street=f"{new.street}, {new.unit}", unit="")
    key, town = {"order_id": order.id, "kind": kind}, {"region": new.region, "postcode": new.postcode}
    forms = (
        Updated("shop.order_addresses", key, city=SameText(new.city), **town, **street)
        for street in street_forms(new.street, new.unit)
    )
    return Task(
        goal=draw_goal(rng, ADDRESS, kind=kind, number=order.number, address=f'"{new}"'),
        user=staff(world, rng, "orders"),
        checks=[Impossible() if impossible else OneOf(*forms)],
        permits=[staff_note(order)] if impossible else [],
        premises=[Settled(str(new), because="it is to be entered in parts")],
        reads=[Rows("shop.orders", order.id)],
        solution=solve,
        other_solutions=[on_one_line] if new.unit and not impossible else [],
        decoy=partial(solve, kind=other),
    )


NOTIFY = (
    'Notify {customer} with this comment on their most recent order in the status Pending: "{message}"',
    'On the newest order of the customer {customer} that is marked Pending, add the comment "{message}" and notify'
    " them.",
    'Find the latest order by {customer} whose status is Pending, and send them this as an order comment: "{message}"',
)
MESSAGES = (
    "Your order will leave our warehouse tomorrow.",
    "One of your items is delayed by a week. Sorry about that!",
    "Please confirm your delivery address through the contact form.",
    "Thanks for your patience. We have added a small gift to your parcel.",
)


def between_near_misses(world: World, rng: Random) -> Row:
    """A pending order, whose customer is given an older pending one and a newer one in another status."""
    newer = draw(rng, orders(world, "status IN ('processing', 'on_hold')", most=20))
    order, older = sorted(
        draw_several(rng, orders(world, "status = 'pending' AND placed_at < ?", newer.minute), 2),
        key=lambda each: each.placed_at,
        reverse=True,
    )
    for each in (newer, older):
        hand_over(world, each, like=order)
    return order


@template(family="admin-order-comment", kind="mutate", version=2, tags=[ERRAND])
def notify_customer(world: World, rng: Random) -> Task:
    """Write to a customer on their latest pending order, if they have one."""
    impossible, message = is_impossible(rng), draw(rng, MESSAGES)
    example = draw(rng, orders(world, "status = 'processing'")) if impossible else between_near_misses(world, rng)
    chosen = Selection(
        orders(world, "status = 'pending' OR customer_id = ?", example.customer_id),
        {example.customer: lambda each: each.customer_id == example.customer_id, **PENDING},
        result=lambda found: found[0].id,
        rank=NEWEST,
        presorted=True,
    )

    def solve(page: Page, notify: bool = True) -> Steps:
        yield from search(page, "Orders", example.customer)
        yield from narrow(page, {"Status": "Pending"})
        if not rows_where(page, having(Customer=example.customer)):
            yield page.give_up(evidence=["Status: Pending", page.find("status", containing(" found")).name])
        yield from open_row(page, having(Customer=example.customer))
        yield from comment(page, message, notify)

    none_pending = Absent("shop.orders", customer_id=example.customer_id, status="pending")
    sent = Inserted("shop.order_comments", order_id=chosen.result, body=SameText(message), notify_customer=1)
    return Task(
        goal=draw_goal(rng, NOTIFY, customer=example.customer, message=message),
        user=staff(world, rng, "orders"),
        checks=[Impossible() if impossible else sent],
        premises=[
            only_one_called(world, example.customer_id),
            *([none_pending] if impossible else [chosen, Ranked(order.minute for order in chosen.rows)]),
        ],
        reads=[Rows("shop.customers", example.customer_id)],
        solution=solve,
        decoy=partial(solve, notify=False),
    )


HOLD_AND_NOTE = (
    'Put order {number} on hold, and leave the note "{note}" on it for staff only.',
    'Order {number} has to wait. Hold it, and add the comment "{note}" without notifying the customer.',
    'Add an internal comment to order {number}, which the customer must not see: "{note}" Then put the order on hold.',
)
NOTES = (
    "Waiting for a stock recount.",
    "Customer phoned and may change the order.",
    "Check the address with the carrier.",
)


@template(family="admin-order-comment", kind="mutate", tags=[ERRAND])
def hold_with_note(world: World, rng: Random) -> Task:
    """Hold an order, and say why in a comment that the customer does not see."""
    order, note = draw(rng, orders(world, "status = ?", draw(rng, ["pending", "processing"]))), draw(rng, NOTES)

    def solve(page: Page, notify: bool = False) -> Steps:
        yield from open_order(page, order.number)
        yield page.click("button", "Hold")
        yield from comment(page, note, notify)

    def holding_in_list(page: Page) -> Steps:
        yield from search(page, "Orders", order.number)
        yield from act_on(page, "Hold")
        yield page.click("link", order.number)
        yield from comment(page, note, notify=False)

    return Task(
        goal=draw_goal(rng, HOLD_AND_NOTE, number=order.number, note=note),
        user=staff(world, rng, "orders"),
        checks=held_with_comment(order, note, notify=False),
        reads=[Rows("shop.orders", order.id)],
        solution=solve,
        other_solutions=[holding_in_list],
        decoy=partial(solve, notify=True),
    )
