"""Deciding on returns, and taking their parcels in."""

from collections.abc import Collection
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.grading import Check
from webenv.premises import Clause, Incidental, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Impossible, Permit, Updated
from webenv_sites.kit.money import dollars
from webenv_sites.shop.billing import Refund
from webenv_sites.shop.references import return_number
from webenv_sites.shop.seed.sales_words import return_reason
from webenv_tasks.admin.checks import refunded, staff_note
from webenv_tasks.admin.order_steps import enter_quantity
from webenv_tasks.admin.records import DELIVERED_LATELY, only_one_called, orders, staff, within
from webenv_tasks.admin.steps import dates, having, open_list, open_row, search
from webenv_tasks.kit import (
    day_of,
    days_between,
    draw,
    draw_several,
    enter,
    is_impossible,
    read_table,
    require_shown,
    return_to,
)
from webenv_tasks.shop.checks import stock_moved
from webenv_tasks.shop.order_planting import add_return
from webenv_tasks.shop.records import lines_of, with_distinct_names

FAMILY = "admin-returns"

TRIAGE = (
    "Go through the returns with the status Requested that were asked for {period}. Approve each one in which the"
    " customer reports {faults}.",
    "Some returns requested {period} still have the status Requested. Read what the customers wrote, and approve those"
    " that report {faults}.",
    "Please approve the returns in the status Requested, requested {period}, if the customer's reason amounts to"
    " {faults}.",
)
FAULTS = "goods that came damaged or defective, or a mix-up by us in what was sent"
OUR_FAULT = ("Damaged in transit", "Faulty on arrival", "Wrong item sent")
THEIR_CHOICE = ("Changed their mind", "Changed their mind", "Ordered by mistake", "Unwanted gift")


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def approve_returns_at_fault(world: World, rng: Random) -> Task:
    """Read the reasons of some days' returns, and approve those that are the store's fault."""
    shop = world["shop"]
    waiting = shop.all("SELECT * FROM returns WHERE status = 'requested' ORDER BY created_at DESC")
    causes = {each.id: draw(rng, draw(rng, [OUR_FAULT, THEIR_CHOICE])) for each in waiting}
    reasons = {id: return_reason(rng, cause) for id, cause in causes.items()}
    for id, reason in reasons.items():
        shop.update("returns", id, reason=reason)
    newest = draw(rng, range(1, len(waiting) - 5))
    period = days_between(day_of(waiting[newest + 4].created_at), day_of(waiting[newest].created_at))
    read = [each for each in waiting if each.created_at in period]
    chosen = Selection(
        waiting,
        {period.words: lambda each: each.created_at in period, FAULTS: lambda each: causes[each.id] in OUR_FAULT},
    )
    by_number = {return_number(id): reason for id, reason in reasons.items()}
    wanted = {reasons[each.id] for each in chosen.rows}

    def solve(page: Page, convincing: Collection[str] = wanted) -> Steps:
        yield from open_list(page, "Returns", {"Status": "Requested", **dates("Requested", period)})
        listing = page.url
        for number in [row["Return"] for row in read_table(page, "Returns")]:
            yield from return_to(page, listing)
            yield from open_row(page, having(Return=number))
            require_shown(page, by_number[number])
            if by_number[number] in convincing:
                yield page.click("button", "Approve")

    return Task(
        goal=draw_goal(rng, TRIAGE, period=period, faults=FAULTS).then("Leave the others undecided."),
        user=staff(world, rng, "orders"),
        max_steps=50,
        checks=[Updated("shop.returns", each.id, status="approved") for each in chosen.rows],
        permits=[Permit("shop.returns", id=each.id).changing("reply") for each in chosen.rows],
        premises=[
            chosen,
            Incidental("status Requested", because="no other return can be approved"),
            Require("they are few, and several count", len(read) <= 8 and len(chosen.rows) > 1),
        ],
        reads=[Rows("shop.returns", where=within("created_at", period))],
        solution=solve,
        decoy=partial(solve, convincing=set(reasons.values())),
    )


CAME_BACK = (
    'The parcel that {customer} sent back has arrived. "{name}" cannot be sold again, but the rest goes back into'
    ' stock. Receive the return and refund it with the reason "{reason}", keeping back a fee of {fee}.',
    'Book in the return of {customer}: put everything back into stock except "{name}", which we write off. Then refund'
    ' the return as "{reason}", less a fee of {fee}.',
    'I have the return of the customer {customer} on my bench. All of it is fit for the shelf but "{name}". Mark it as'
    ' received accordingly, and issue its refund with a fee of {fee} and the reason "{reason}".',
)
_NO_RETURNS = "NOT EXISTS (SELECT 1 FROM orders x JOIN returns ON order_id = x.id WHERE x.customer_id = o.customer_id)"


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def receive_and_refund_return(world: World, rng: Random) -> Task:
    """Take in a return of which one item is unsellable, and refund it less a fee. It may have been rejected."""
    impossible, several = is_impossible(rng), "(SELECT count(*) FROM order_items WHERE order_id = o.id) >= 3"
    order = draw(rng, orders(world, f"{DELIVERED_LATELY} AND {several} AND {_NO_RETURNS}"))
    lines = with_distinct_names(lines_of(world, order))
    spoilt, *sound = returned = draw_several(rng, lines, rng.randint(2, max(2, len(lines) - 1)))
    units = {line: rng.randint(1, line.quantity) for line in returned}
    reason, fee = draw(rng, THEIR_CHOICE), draw(rng, [150, 200, 250, 300, 400, 500])
    request = add_return(world, rng, order, units, reason, "rejected" if impossible else "approved")

    def solve(page: Page, written_off: str = spoilt.name) -> Steps:
        yield from search(page, "Returns", order.customer)
        yield from open_row(page, having(Customer=order.customer))
        if not page.has("link", "Receive"):
            yield page.give_up(evidence=["Rejected"])
        yield page.click("link", "Receive")
        for row in read_table(page, "Items"):
            if not row["Product"].startswith(written_off):
                yield from enter_quantity(page, row["SKU"], row["Returned"])
        yield page.click("button", "Mark as received")
        yield page.click("link", "Refund")
        yield from enter(page, {"Adjustment fee": dollars(fee), "Reason": reason})
        yield page.click("button", "Issue refund")

    refund = Refund(reason, {line.id: n for line, n in units.items()}, adjustment=-fee, return_id=request.id)
    checks: list[Check] = [
        Updated("shop.returns", request.id, status="refunded"),
        *(Updated("shop.return_items", {"item_id": x.id, "return_id": request.id}, restocked=units[x]) for x in sound),
        *stock_moved(world, {line.variant_id: units[line] for line in sound}),
        refunded(world, order, refund),
    ]
    facts = {"customer": order.customer, "name": spoilt.name, "reason": reason, "fee": dollars(fee)}
    return Task(
        goal=draw_goal(rng, CAME_BACK, **facts).then("The shipping fee is not refunded."),
        user=staff(world, rng, "refunds"),
        checks=[Impossible()] if impossible else checks,
        permits=[staff_note(order)] if impossible else [],
        premises=[
            only_one_called(world, order.customer_id),
            Clause(spoilt.name, right=sound, without=returned),
            Require("the goods cost more than the fee", sum(x.price * n for x, n in units.items()) > 2 * fee),
        ],
        reads=[Rows("shop.customers", order.customer_id)],
        solution=solve,
        decoy=partial(solve, written_off=sound[0].name),
    )
