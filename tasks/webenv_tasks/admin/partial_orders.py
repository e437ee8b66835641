"""Invoicing, shipping and refunding some of an order's lines."""

from collections.abc import Mapping
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.grading import Check
from webenv.premises import Clause, Incidental, Named, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Impossible, Inserted, SameText, Updated
from webenv_sites.admin.views.order_forms import CARRIERS
from webenv_sites.shop.billing import Refund
from webenv_tasks.admin.checks import lines_in, refunded, staff_note
from webenv_tasks.admin.order_steps import enter_quantity, open_order, row_of
from webenv_tasks.admin.records import DELIVERED_LATELY, READY_TO_SHIP, orders, staff, tracking_number
from webenv_tasks.kit import draw, draw_several, enter, is_impossible, read_facts, read_table, require_shown
from webenv_tasks.shop.checks import stock_moved
from webenv_tasks.shop.order_planting import add_staff_comments
from webenv_tasks.shop.records import lines_of, with_distinct_names

FAMILY = "admin-part-of-order"
_LINES = "(SELECT count(*) FROM order_items WHERE order_id = o.id)"
_HAS_SEVERAL_OF_ONE = "EXISTS (SELECT 1 FROM order_items WHERE order_id = o.id AND quantity > 1)"


def _parcel(order: Row, units: Mapping[Row, int], carrier: str, tracking: str) -> Check:
    label = {"carrier": carrier, "tracking_number": SameText(tracking)}
    return Inserted("shop.shipments", *lines_in("shipment", units), order_id=order.id, **label)


def _send(page: Page, carrier: str, tracking: str) -> Steps:
    yield from enter(page, {"Carrier": carrier, "Tracking number": tracking})
    yield page.click("button", "Record shipment")


AS_PACKED = (
    'The first parcel of order {number} left with {carrier}, tracking number "{tracking}". Record it with just what it'
    " holds, going by the packers' comments on the order.",
    "Only part of order {number} has gone out. The packers' comments on it say what ended up in the box. Enter that"
    ' shipment: {carrier}, "{tracking}".',
    "Record a shipment for order {number} with exactly what the packers' comments say is in the carton. The carrier is"
    ' {carrier} and the tracking number "{tracking}".',
)
LEFT_OUT = (
    "Boxed everything but two lines: no {absent} on the shelf, and no {found} either.",
    "Could not find {found} or {absent} anywhere. The rest is in the carton, full quantities.",
    "All packed apart from {absent} (only the display one left) and {found} (bin is empty).",
)
TAKEN_OUT = (
    "{found} turned up in the wrong bin, so that line is in now, complete. Took one {short} back out, its seal was"
    " torn.",
    "One of the {short} had a crushed corner and stays here. On the bright side the whole line of {found} was in"
    " goods-in, added it.",
    "Before taping up: put in all of {found}, from this morning's pallet. We are sending one {short} fewer than was"
    " packed, it did not pass my check.",
)


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def ship_as_packed(world: World, rng: Random) -> Task:
    """Record a partial shipment whose contents follow from two staff comments, of which the later amends the first."""
    order = draw(rng, orders(world, f"{READY_TO_SHIP} AND {_LINES} >= 3 AND {_HAS_SEVERAL_OF_ONE}"))
    lines = lines_of(world, order)
    short = draw(rng, [line for line in lines if line.quantity > 1])
    absent, found = draw_several(rng, [line for line in lines if line != short], 2)
    skus = {"absent": absent.sku, "found": found.sku, "short": short.sku}
    comments = [draw(rng, texts).format(**skus) for texts in (LEFT_OUT, TAKEN_OUT)]
    world["shop"].delete("order_comments", order_id=order.id)
    add_staff_comments(world, rng, order, *comments)
    carrier = draw(rng, CARRIERS)
    tracking = tracking_number(rng, carrier)
    packed = {line: line.quantity - (line == short) for line in lines if line != absent}
    at_first = {line: line.quantity for line in lines if line not in (absent, found)}

    def solve(page: Page, units: Mapping[Row, int] = packed) -> Steps:
        yield from open_order(page, order.number)
        require_shown(page, *comments)
        yield page.click("link", "Ship")
        for line in lines:
            if units.get(line, 0) != line.quantity:
                yield from enter_quantity(page, line.sku, page.worked_out(units.get(line, 0), evidence=comments))
        yield from _send(page, carrier, tracking)

    return Task(
        goal=draw_goal(rng, AS_PACKED, number=order.number, carrier=carrier, tracking=tracking),
        user=staff(world, rng, "orders"),
        checks=[_parcel(order, packed, carrier, tracking)],
        premises=[
            Clause("packers' comments", right=packed, without=at_first),
            Incidental("first parcel", because="the order has no other yet"),
        ],
        reads=[Rows("shop.orders", order.id)],
        solution=solve,
        decoy=partial(solve, units=at_first),
    )


AHEAD = (
    "The customer of order {number} does not want to wait for what is on back order. Invoice only the other items, and"
    ' ship them with {carrier}, tracking number "{tracking}".',
    'Send what we have of order {number} ahead, by {carrier} with the tracking number "{tracking}". Invoice it first,'
    " and charge nothing yet for the goods on back order.",
    "Order {number} is partly on back order. Leave that part uninvoiced, but invoice the rest and record its shipment:"
    ' {carrier}, "{tracking}".',
)


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def send_ahead_of_back_order(world: World, rng: Random) -> Task:
    """Invoice and ship only the lines of a pending order that are not on back order."""
    waiting = "o.id IN (SELECT order_id FROM order_items WHERE backordered > 0)"
    order, carrier = draw(rng, orders(world, f"status = 'pending' AND {waiting}")), draw(rng, CARRIERS)
    tracking = tracking_number(rng, carrier)
    chosen = Selection(lines_of(world, order)[::-1], {"back order": lambda line: not line.backordered})
    units = {line: line.quantity for line in chosen.rows}

    def solve(page: Page, in_part: bool = True) -> Steps:
        yield from open_order(page, order.number)
        awaited = [row["SKU"] for row in read_table(page, "Items") if "on back order" in row["Progress"]]
        yield page.click("link", "Invoice in part")
        for sku in awaited if in_part else ():
            yield from enter_quantity(page, sku, page.worked_out(0, evidence=["on back order"]))
        yield page.click("button", "Issue invoice")
        yield page.click("link", "Ship")
        yield from _send(page, carrier, tracking)

    return Task(
        goal=draw_goal(rng, AHEAD, number=order.number, carrier=carrier, tracking=tracking),
        user=staff(world, rng, "orders"),
        checks=[
            Inserted("shop.invoices", *lines_in("invoice", units), order_id=order.id),
            _parcel(order, units, carrier, tracking),
            Updated("shop.orders", order.id, status="processing"),
        ],
        premises=[chosen],
        reads=[Rows("shop.orders", order.id)],
        solution=solve,
        decoy=partial(solve, in_part=False),
    )


BY_LINE = (
    'On order {number}, refund {count} of the units of "{name}" {shipping}, with the reason "{reason}". {stock}',
    'The customer of order {number} gets their money back for {count} of their "{name}", {shipping}. Refund those units'
    ' as "{reason}". {stock}',
    'Issue one refund on order {number} for a quantity of {count} of "{name}", {shipping}. Its reason is "{reason}".'
    " {stock}",
)
STOCK_WORDS = {
    True: ("They were handed in unopened, so return them to stock.", "The goods are back here and can be sold again."),
    False: ("The goods were thrown away, so our stock stays as it is.", "Nothing is coming back to the warehouse."),
}
SHIPPING_WORDS = {True: "together with the order's shipping fee", False: "without the shipping fee"}


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def refund_some_units(world: World, rng: Random) -> Task:
    """Refund some units of one line, perhaps with the shipping and perhaps into stock. Only a manager may."""
    order = draw(rng, orders(world, f"{DELIVERED_LATELY} AND shipping > 0 AND {_LINES} > 1 AND {_HAS_SEVERAL_OF_ONE}"))
    line = draw(rng, [each for each in with_distinct_names(lines_of(world, order)) if each.quantity > 1])
    count, restocks, with_shipping = rng.randint(1, line.quantity - 1), rng.random() < 0.5, rng.random() < 0.5
    reasons = ["Changed their mind", "Ordered by mistake"] if restocks else ["Damaged in transit", "Faulty on arrival"]
    reason, impossible = draw(rng, reasons), is_impossible(rng)

    def solve(page: Page, restocks: bool = restocks, previewing: bool = False) -> Steps:
        yield from open_order(page, order.number)
        if not page.has("link", "Refund"):
            yield page.give_up(evidence=["does not allow you to issue refunds"])
        fee = read_facts(page, "Totals")["Shipping"]
        yield page.click("link", "Refund")
        sku = next(row["SKU"] for row in read_table(page, "Items") if row["Product"].startswith(line.name))
        yield from enter_quantity(page, sku, count)
        if restocks:
            yield page.click("checkbox", within=row_of(page, sku))
        if previewing:
            yield page.click("button", "Update totals")
        yield from enter(page, {"Refund shipping": fee if with_shipping else "", "Reason": reason})
        yield page.click("button", "Issue refund")

    refund = Refund(reason, {line.id: count}, order.shipping * with_shipping, restock=[line.id] * restocks)
    checks = [refunded(world, order, refund), *stock_moved(world, {line.variant_id: count} if restocks else {})]
    words = {"shipping": SHIPPING_WORDS[with_shipping], "stock": draw(rng, STOCK_WORDS[restocks])}
    return Task(
        goal=draw_goal(rng, BY_LINE, number=order.number, count=count, name=line.name, reason=reason, **words),
        user=staff(world, rng, "refunds", allowed=not impossible, seeing="orders"),
        checks=[Impossible()] if impossible else checks,
        permits=[staff_note(order)] if impossible else [],
        premises=[
            Named("shop.products", name=line.name),
            Incidental(*words.values(), because="they say what to enter, which the check compares"),
        ],
        reads=[Rows("shop.orders", order.id)],
        solution=solve,
        other_solutions=[] if impossible else [partial(solve, previewing=True)],
        decoy=partial(solve, restocks=not restocks),
    )
