"""Back-office work for someone who has left out an amount, a parcel's label or a count."""

from random import Random

from webenv.hidden import hide
from webenv.solution import Page, Steps
from webenv.task import DIALOGUE, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Impossible, Inserted, SameText, Updated
from webenv_sites.admin.views.order_forms import CARRIERS
from webenv_sites.kit.money import dollars
from webenv_sites.shop.catalogue import variants
from webenv_tasks.admin.checks import shipped, staff_note
from webenv_tasks.admin.order_steps import open_order, record_shipment, refund
from webenv_tasks.admin.product_steps import add_stock, open_product
from webenv_tasks.admin.records import (
    READY_TO_SHIP,
    orders,
    plainly_named,
    some_product,
    staff,
    tracking_number,
)
from webenv_tasks.kit import draw, read_table
from webenv_tasks.kit.asking import asking, fact, guessing, is_rarely_impossible, persona
from webenv_tasks.shop.records import NOT_REFUNDED

PROMISED = (
    'I promised the customer of order {number} money back on the phone. Issue that refund, with the reason "Goodwill".',
    'Order {number} gets the partial refund that I offered when the customer called. Give the reason as "Goodwill".',
    'Make good on what I agreed with the customer: refund part of order {number}, for the reason "Goodwill".',
)
GESTURES = (500, 600, 750, 800, 1000, 1200, 1250, 1500, 1800, 2000, 2500, 3000)


@template(family="admin-cancel-order", kind="mutate", tags=[DIALOGUE], version=2)
def refund_as_promised(world: World, rng: Random) -> Task:
    """Refund an amount that only the user knows, which only a manager may."""
    order = draw(rng, orders(world, f"status = 'complete' AND total > 5000 AND {NOT_REFUNDED}"))
    amounts, impossible = {dollars(cents): cents for cents in GESTURES}, is_rarely_impossible(rng)
    promised = hide(list(amounts))

    def act(page: Page, amount: str) -> Steps:
        yield from open_order(page, order.number)
        if not page.has("link", "Refund"):
            yield page.give_up(evidence=["does not allow you to issue refunds"])
        yield from refund(page, amount, "Goodwill")

    names = {amount: [amount.removesuffix(".00"), f"{amount.removesuffix('.00')[1:]} dollars"] for amount in amounts}
    user = persona(rng, fact("amount", "I promised them {}.", promised.value, names))
    paid = Inserted("shop.refunds", order_id=order.id, amount=amounts[promised.value], reason="Goodwill")
    return Task(
        goal=draw_goal(rng, PROMISED, number=order.number),
        user=staff(world, rng, "refunds", allowed=not impossible, seeing="orders"),
        hidden=None if impossible else promised,
        persona=user,
        checks=[Impossible() if impossible else paid],
        permits=[staff_note(order)] if impossible else [],
        solution=asking(user, act, "How much did you promise?"),
        decoy=guessing(act, promised.wrong),
    )


LABEL_HERE = (
    "Order {number} has just been picked up, and I have the shipping label here on my desk. Record the shipment.",
    "Mark order {number} as shipped. The carrier and the tracking number are on the slip in my hand.",
    "I took the parcel for order {number} to the depot myself, and kept the receipt. Enter its shipment.",
)


@template(family="admin-order-tracking", kind="mutate", tags=[DIALOGUE], version=2)
def ship_from_my_label(world: World, rng: Random) -> Task:
    """Record a shipment whose carrier and tracking number only the user knows."""
    order = draw(rng, orders(world, READY_TO_SHIP))
    label = hide([(carrier, tracking_number(rng, carrier)) for carrier in CARRIERS * 2])
    carrier, tracking = label.value

    def act(page: Page, carrier: str, tracking: str) -> Steps:
        yield from open_order(page, order.number)
        yield from record_shipment(page, carrier, tracking)

    numbers, typed = [number for _, number in label.candidates], SameText(tracking, quoted=False)
    user = persona(
        rng,
        fact("carrier", "It went with {}.", carrier, CARRIERS, Inserted("shop.shipments", carrier=carrier)),
        fact("tracking", "The number is {}.", tracking, numbers, Inserted("shop.shipments", tracking_number=typed)),
    )
    return Task(
        goal=draw_goal(rng, LABEL_HERE, number=order.number),
        user=staff(world, rng, "orders"),
        hidden=label,
        persona=user,
        checks=shipped(order, carrier, typed),
        solution=asking(user, act, "What are the carrier and the tracking number?"),
        decoy=guessing(act, label.wrong),
    )


COUNTED = (
    'A delivery of "{name}" came in, and I have just counted it. Add it to the quantity that we hold.',
    'Book in the new stock of "{name}" that I unpacked this morning, on top of what is there.',
    'We received more of "{name}". Raise its quantity by what was in the boxes, which I have counted.',
)


@template(family="admin-change-stock", kind="mutate", tags=[DIALOGUE], version=2)
def book_in_delivery(world: World, rng: Random) -> Task:
    """Add a count that only the user knows to a product's stock."""
    stocked = some_product(
        world, rng, "p.id IN (SELECT product_id FROM variants GROUP BY 1 HAVING count(*) = 1) AND available"
    )
    (variant,), counts = variants(world["shop"], stocked.id), [str(n) for n in sorted(rng.sample(range(6, 97), 8))]
    count = hide(counts)

    def act(page: Page, count: str) -> Steps:
        yield from open_product(page, stocked)
        (shown,) = read_table(page, "Variants")
        yield from add_stock(page, shown, int(count))
        yield page.click("button", "Save product")

    user = persona(rng, fact("quantity", "I counted {} new ones.", count.value, counts), revocable=True)
    return Task(
        goal=draw_goal(rng, COUNTED, name=stocked.name),
        user=staff(world, rng, "products"),
        hidden=count,
        persona=user,
        checks=[Updated("shop.variants", variant.id, stock=variant.stock + int(count.value))],
        premises=plainly_named(world, stocked),
        solution=asking(user, act, "How many came in?"),
        decoy=guessing(act, count.wrong),
    )
