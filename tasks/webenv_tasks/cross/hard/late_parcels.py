"""Refunding the claims that customers posted on the forum, and reporting the sum."""

from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Named, Settled
from webenv.solution import Page, Steps
from webenv.task import HARD, Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Inserted, Money
from webenv_sites.kit.money import dollars
from webenv_tasks.admin.order_steps import days_in_transit, open_order, refund_by_keyboard
from webenv_tasks.admin.records import staff
from webenv_tasks.cross.hard.setting import store_forum
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import some_members
from webenv_tasks.forum.steps import open_post, write_comment
from webenv_tasks.kit import days_ago, draw, read_cents, read_facts, read_table, require_shown
from webenv_tasks.kit.composing import Sequel, composed
from webenv_tasks.kit.matchers import stating
from webenv_tasks.shop.planting import delivered_after
from webenv_tasks.shop.records import delivered_orders

TITLE = "Was your parcel late? Tell us the order number"
REASON = "Arrived too late"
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
    'Check each order that is claimed under the forum post "{title}" in the back office. If its parcel took more than'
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
    standing: list[Row]
    """The orders of the claims that were not taken back."""
    due: list[Row]
    withdrawn: Row


def _plant_claims(world: World, rng: Random) -> Claims:
    (me,), days, count = some_members(world, rng, 1), rng.randint(4, 8), rng.randint(3, 4)
    withdrawn, settled, on_the_day, early, *due = claimed = delivered_orders(world, rng, 4 + count)
    for order in claimed:
        delivered_after(world, order, {on_the_day: days, early: days - 2}.get(order, days + rng.randint(1, 4)))
    world["shop"].insert("refunds", order_id=settled.id, amount=settled.shipping, reason=REASON, created_at=days_ago(3))
    body = "One of our carriers had a bad few weeks. We will look at every order that is named below."
    post = plant_post(world, store_forum(world, me), me, TITLE, body, age=2)
    for order in rng.sample(claimed, len(claimed)):
        (customer,) = world["forum"].find("users", username=order.username)
        claim = plant_comment(world, post, customer, draw(rng, CLAIMS).format(number=order.number))
        if order == withdrawn:
            plant_comment(world, post, customer, "I take my claim back. The carrier has made it up to me.", claim)
    return Claims(me, post, days, rng.sample(claimed[1:], len(claimed) - 1), due, withdrawn)


def _refunding(world: World, rng: Random, claims: Claims) -> Task:
    def solve(page: Page, claimed: list[Row] = claims.standing) -> Steps:
        yield from open_post(page, TITLE)
        require_shown(page, *(order.number for order in claimed), "I take my claim back")
        yield TabFocus(1)
        fees = []
        for order in claimed:
            yield from open_order(page, order.number)
            fee = read_facts(page, "Totals")["Shipping"]
            if days_in_transit(page) > claims.days and not read_table(page, "Refunds"):
                yield from refund_by_keyboard(page, fee, REASON)
                fees.append(fee)
        yield page.answer(dollars(sum(map(read_cents, fees))), evidence=fees)

    refunds = [Inserted("shop.refunds", order_id=each.id, amount=each.shipping, reason=REASON) for each in claims.due]
    return Task(
        goal=f"{rng.choice(REFUNDING).format(title=TITLE, days=claims.days)} {TERMS}",
        user={"forum": claims.me.username, "admin": staff(world, rng, "refunds")},
        start=tabs_of(["forum", "admin"]),
        max_steps=90,
        checks=[*refunds, Answer(Money(sum(order.shipping for order in claims.due)))],
        premises=[Named("forum.posts", title=TITLE), Settled(REASON, because="it is an option of the form")],
        solution=solve,
        decoy=partial(solve, claimed=[*claims.due, claims.withdrawn]),
    )


def _reporting(rng: Random, claims: Claims) -> Sequel:
    goal = rng.choice(REPORTING)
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


@template(family="hard-total-then-act", kind="mutate", sites=("forum", "admin"), tags=[HARD])
def refund_late_parcels(world: World, rng: Random) -> Task:
    """Check a thread's claims against their orders, refund those that hold, and post the sum."""
    claims = _plant_claims(world, rng)
    return composed(_refunding(world, rng, claims), _reporting(rng, claims))
