"""Refunding the claims that customers posted on the forum, and reporting the sum."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Named, Selection, Settled
from webenv.solution import Page, Steps
from webenv.task import HARD, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Inserted, Money
from webenv_sites.kit.money import dollars
from webenv_tasks.admin.checks import staff_note
from webenv_tasks.admin.order_steps import days_in_transit, open_order, refund_by_keyboard
from webenv_tasks.admin.records import staff
from webenv_tasks.cross.hard.reading import post_remarks
from webenv_tasks.cross.hard.setting import store_forum
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import some_members
from webenv_tasks.forum.steps import open_post, write_comment
from webenv_tasks.kit import days_ago, draw, read_cents, read_facts, read_table
from webenv_tasks.kit.composing import SecondTask, composed
from webenv_tasks.kit.matchers import stating
from webenv_tasks.shop.planting import delivered_after
from webenv_tasks.shop.records import delivered_orders

TITLE = "Was your parcel late? Tell us the order number"
REASON = "Arrived too late"
WITHDRAWAL = "I take my claim back."
CLAIMS = (
    "Order {number} took ages to get here.",
    "Mine was {number}. I had nearly given up on it.",
    "Please look at order {number}, which came after the birthday that it was for.",
    "{number} here. It sat in a depot for days.",
)
REFUNDING = (
    'Customers have made claims under the forum post "{title}". In the back office, refund the shipping fee of each'
    " claimed order that was delivered more than {days} days after it was shipped.",
    'Settle the claims in the comments of "{title}" on the forum. An order gets its shipping fee back, through the back'
    " office, if more than {days} days lie between its shipped and delivered dates.",
    'Check each order claimed under the forum post "{title}" in the back office. If its parcel took more than'
    " {days} days from being shipped to being delivered, refund what was charged for shipping.",
)
TERMS = f'Give the reason "{REASON}". Skip a claim that its writer took back, and an order that has a refund already.'
REPORTING = (
    "Then comment on the post itself with just the amount that you refunded in all.",
    "When you are done, add a comment to the post itself that gives only the sum of your refunds.",
    "Finally, answer the post itself with a comment: the amount that your refunds came to, and nothing else.",
)


@dataclass(frozen=True)
class Claims:
    me: Row
    post: Row
    days: int
    claimed: list[Row]
    """The orders, in the order of the comments."""
    due: Selection[Row]


def _plant_claims(world: World, rng: Random) -> Claims:
    (me,) = some_members(world, rng, 1)
    days = rng.randint(4, 8)
    withdrawn, settled, on_the_day, early, *_ = orders = delivered_orders(world, rng, rng.randint(7, 8))
    in_transit = {order: days + rng.randint(1, 4) for order in orders} | {on_the_day: days, early: days - 2}
    for order in orders:
        delivered_after(world, order, in_transit[order])
    paid = {"shipping": settled.shipping, "amount": settled.shipping, "reason": REASON, "created_at": days_ago(3)}
    world["shop"].insert("refunds", order_id=settled.id, **paid)
    body = "One of our carriers had a bad few weeks. We will look at every order that is named below."
    post = plant_post(world, store_forum(world, me), me, TITLE, body, age=2)
    claimed = rng.sample(orders, len(orders))
    for order in claimed:
        (customer,) = world["forum"].find("users", username=order.username)
        claim = plant_comment(world, post, customer, draw(rng, CLAIMS).format(number=order.number))
        if order == withdrawn:
            plant_comment(world, post, customer, f"{WITHDRAWAL} The carrier has made it up to me.", claim)
    conditions: dict[str, Callable[[Row], object]] = {
        f"more than {days} days": lambda order: in_transit[order] > days,
        "took back": lambda order: order != withdrawn,
        "a refund already": lambda order: order != settled,
    }
    return Claims(me, post, days, claimed, Selection(claimed, conditions))


def _read_claims(page: Page, *, with_withdrawn: bool) -> list[str]:
    """The order numbers in the comments."""
    remarks = post_remarks(page)
    withdrew = {remark.writer for remark in remarks if WITHDRAWAL in remark.text and not with_withdrawn}
    return [number for each in remarks if each.writer not in withdrew for number in re.findall(r"\d{9}", each.text)]


def _refunding(world: World, rng: Random, claims: Claims) -> Task:
    def solve(page: Page, with_withdrawn: bool = False) -> Steps:
        yield from open_post(page, TITLE)
        numbers = _read_claims(page, with_withdrawn=with_withdrawn)
        yield TabFocus(1)
        fees = []
        for number in numbers:
            yield from open_order(page, number)
            fee = read_facts(page, "Totals")["Shipping"]
            if days_in_transit(page) > claims.days and not read_table(page, "Refunds"):
                yield from refund_by_keyboard(page, fee, REASON)
                fees.append(fee)
        yield page.answer(dollars(sum(map(read_cents, fees))), evidence=fees)

    due = claims.due.rows
    refunds = [Inserted("shop.refunds", order_id=order.id, amount=order.shipping, reason=REASON) for order in due]
    return Task(
        goal=draw_goal(rng, REFUNDING, title=TITLE, days=claims.days).then(TERMS),
        user={"forum": claims.me.username, "admin": staff(world, rng, "refunds")},
        start=tabs_of(["forum", "admin"]),
        max_steps=90,
        checks=[*refunds, Answer(Money(sum(order.shipping for order in due)))],
        premises=[
            Named("forum.posts", title=TITLE),
            Settled(REASON, because="it is an option of the form"),
            claims.due,
        ],
        # Whoever turns a claim down may say why, for the other staff.
        permits=[staff_note(order) for order in claims.claimed if order not in due],
        solution=solve,
        decoy=partial(solve, with_withdrawn=True),
    )


def _reporting(rng: Random, claims: Claims) -> SecondTask:
    goal = draw_goal(rng, REPORTING)
    place = {"post_id": claims.post.id, "parent_id": None, "author_id": claims.me.id}

    def report(amount: str) -> Task:
        return Task(
            goal=goal,
            start=tabs_of(["forum"]),
            max_steps=10,
            checks=[Inserted("forum.comments", body=stating(Money(read_cents(amount))), **place)],
            solution=lambda page: write_comment(page, amount),
        )

    return report


@template(family="hard-total-then-act", kind="mutate", sites=("forum", "admin"), tags=[HARD], version=2)
def refund_late_parcels(world: World, rng: Random) -> Task:
    """Check a thread's claims against their orders, refund those that hold, and post the sum."""
    claims = _plant_claims(world, rng)
    return composed(_refunding(world, rng, claims), _reporting(rng, claims))
