"""Refunding returns on terms that several pages and several colleagues state differently."""

from collections.abc import Mapping
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.grading import Check
from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Updated
from webenv_sites.kit.money import dollars
from webenv_sites.kit.prose import series
from webenv_sites.shop.billing import Refund
from webenv_sites.shop.references import return_number
from webenv_sites.shop.returns import receive_return
from webenv_tasks.admin.checks import refunded
from webenv_tasks.admin.expert_planting import (
    TAGS,
    courtesies,
    coworker,
    delivered_orders,
    plant_comment,
    plant_staff_page,
    rows_of,
)
from webenv_tasks.admin.records import staff
from webenv_tasks.admin.steps import go_to, having, open_row, search
from webenv_tasks.kit import days_ago, draw, read_facts, require_shown, return_to, spoken
from webenv_tasks.shop.order_planting import add_return, moments_since
from webenv_tasks.shop.records import lines_of

REFUND = (
    "The parcels of the trade returns {numbers} are in. Please refund them on our terms for trade returns (see Pages in"
    ' the back office), with the reason "{reason}".',
    'Refund the returns {numbers} as "{reason}". They are from trade accounts, so go by what the back office\'s pages'
    " say on trade returns.",
    "We have received {numbers}, all from trade customers. Could you issue the refunds? Our terms for trade returns are"
    ' under Pages in the back office, and the reason is "{reason}".',
)
TERMS = """For staff only. Issued by {manager} on {day}. \
For trade accounts, this takes the place of the public page on returns.

We refund what was paid for the returned goods, but no shipping, and keep back one handling fee for each return:

- {first} accounts: {first_fee}
- {second} accounts: {second_fee}

Only a manager can change these terms or waive a fee. A waiver goes in the order's comments."""
NOTICE = """For staff only. Issued by {manager} on {day}.

For orders placed on or after {day}, the handling fee on returns from {first} accounts is {fee}. \
All else stays as it is."""
SUGGESTION = """For staff only. Written by {clerk} on {day}.

The different rates keep confusing people. I say we just keep back {fee} on every trade return from now on."""
WAIVERS = (
    "No handling fee on this return, they are a good account.",
    "Waiving the fee on what is coming back from this order.",
    "We will let them off the handling fee this once.",
)
SECOND_THOUGHTS = (
    "Scratch that, I had them mixed up with another account. The usual terms apply.",
    "I take back my comment about the fee. Treat this return like any other.",
)
OBJECTIONS = (
    "I would charge the fee here like anywhere else.",
    "They have had favors before. Keep the fee back, I say.",
)
_SUBJECT = "Trade returns"
_REASON = "Ordered by mistake"
_SEVERAL_LINES = "(SELECT count(*) > 1 AND max(price) > 3000 FROM order_items WHERE order_id = o.id)"


def _received_return(world: World, rng: Random, order: Row, group: str) -> tuple[Row, Row]:
    """Make the order's customer a trade account that has sent one unit back. Returns the return and the line."""
    line = max(lines_of(world, order), key=lambda line: line.price)
    world["shop"].update("customers", order.customer_id, customer_group=group)
    request = add_return(world, rng, order, {line: 1}, _REASON, "approved")
    receive_return(world["shop"], request, {}, moments_since(rng, request.decided_at, 1)[0])
    return request, line


@template(family="admin-expert-trade-returns", kind="mutate", tags=TAGS)
def refund_on_trade_terms(world: World, rng: Random) -> Task:
    """Refund four returns less fees that depend on a policy, a later notice, and on who wrote which comment."""
    user = staff(world, rng, "refunds")
    manager, clerk = (coworker(world, rng, user, role) for role in ("manager", "support"))
    first, second = rng.sample(["Wholesale", "Retailer"], 2)
    old_fee, other_fee, new_fee, suggested = rng.sample(range(300, 1300, 50), 4)
    changed = rng.randint(24, 27)
    names = {"manager": manager.name, "clerk": clerk.name, "first": first, "second": second}
    editions = {
        _SUBJECT: (rng.randint(150, 250), TERMS, {"first_fee": old_fee, "second_fee": other_fee}),
        f"{_SUBJECT}: notice": (changed, NOTICE, {"fee": new_fee}),
        f"{_SUBJECT}: simpler fees": (rng.randint(3, 8), SUGGESTION, {"fee": suggested}),
    }
    texts, page_ids = {}, []
    for title, (age, text, amounts) in editions.items():
        shown = {name: dollars(cents) for name, cents in amounts.items()}
        texts[title] = text.format(day=spoken(days_ago(age)), **names, **shown)
        page_ids.append(plant_staff_page(world, title, texts[title], days_ago(age)))

    (earlier,) = delivered_orders(world, rng, 1, (changed + 1, changed + 6), _SEVERAL_LINES)
    others = f"{_SEVERAL_LINES} AND customer_id != {earlier.customer_id}"
    later, unaffected, waived = delivered_orders(world, rng, 3, (8, changed - 2), others)
    groups = {earlier: first, later: first, unaffected: second, waived: draw(rng, [first, second])}
    fees = {earlier: old_fee, later: new_fee, unaffected: other_fee, waived: 0}
    returned = {order: _received_return(world, rng, order, group) for order, group in groups.items()}
    promised, withdrawn = rng.sample([earlier, later, unaffected], 2)
    waivers = rng.sample(WAIVERS, 3)
    comments = {
        waived: [(manager, waivers[0]), (clerk, draw(rng, OBJECTIONS))],
        promised: [(clerk, waivers[1])],
        withdrawn: [(manager, waivers[2]), (manager, draw(rng, SECOND_THOUGHTS))],
    }
    for order, said in comments.items():
        moments = moments_since(rng, returned[order][0].created_at, len(said))
        for (author, text), moment in zip(said, moments, strict=True):
            plant_comment(world, order, author, text, moment)
    by_number = dict(sorted((return_number(request.id), order) for order, (request, _) in returned.items()))

    def solve(page: Page, kept_back: Mapping[Row, int] = fees) -> Steps:
        yield from go_to(page, "Staff")
        require_shown(page, manager.name, clerk.name)
        yield from search(page, "Pages", _SUBJECT)
        listing = page.url
        for title, text in texts.items():
            yield from return_to(page, listing)
            yield from open_row(page, having(Title=title))
            require_shown(page, *text.splitlines())
        for number, order in by_number.items():
            yield from search(page, "Returns", number)
            yield from open_row(page, having(Return=number))
            request = page.url
            yield page.click("link", read_facts(page, "Details")["Order"])
            require_shown(page, *(text for _, text in comments.get(order, ())))
            yield page.click("link", read_facts(page, "Details")["Customer"])
            require_shown(page, groups[order])
            yield from return_to(page, request)
            yield page.click("link", "Refund")
            yield page.select("Reason", _REASON)
            fee = dollars(kept_back[order]) if kept_back[order] else ""
            yield page.type("textbox", "Adjustment fee", text=fee, enter=True)

    checks: list[Check] = []
    for order, (request, line) in returned.items():
        refund = Refund(_REASON, {line.id: 1}, adjustment=-fees[order], return_id=request.id)
        checks += [Updated("shop.returns", request.id, status="refunded"), refunded(world, order, refund)]
    return Task(
        goal=draw_goal(rng, REFUND, numbers=series(list(by_number)), reason=_REASON),
        user=user,
        max_steps=160,
        checks=checks,
        permits=courtesies(fees),
        premises=[Clause("trade returns", right=fees, without=dict.fromkeys(fees, 0))],
        reads=[
            Rows("shop.pages", *page_ids),
            Rows("shop.customers", *(order.customer_id for order in fees), columns=["customer_group"]),
            Rows("shop.staff", manager.id, clerk.id, columns=["role"]),
            rows_of("orders", fees),
        ],
        solution=solve,
        decoy=partial(solve, kept_back=fees | {promised: 0}),
    )
