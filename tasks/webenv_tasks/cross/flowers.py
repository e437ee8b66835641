"""Finding the store's best customer in the back office, and sending them flowers from the shop."""

from collections.abc import Iterable
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Clause, Ranked, Require
from webenv.solution import Page, Steps, containing
from webenv.task import Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import ANY
from webenv_tasks.admin import records as admin
from webenv_tasks.admin.selections import ALL_TIME
from webenv_tasks.admin.steps import read_address, rows_where, run_report, sort_by
from webenv_tasks.cross.addresses import (
    WITH_SECOND_HOME,
    address_saved,
    checkout_fields,
    gift_sent,
    ship_to_second_home,
)
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.kit import Period, draw
from webenv_tasks.shop import records as shop
from webenv_tasks.shop.checks import any_saved_card, only_of
from webenv_tasks.shop.listings import find_card, open_category
from webenv_tasks.shop.order_planting import PLAIN, give_order
from webenv_tasks.shop.steps import pay_and_order, start_checkout_to_new_address

SITES = ("admin", "shop")
FLOWERS = (
    "Find the customer who spent the most in our store over {period}, and send them flowers from the shop.",
    "Let us thank our best customer. Work out whose orders came to the most in {period}, then order flowers for that"
    " person in the shop.",
    "Who has spent the most with us in {period}? Look it up in the back office, and buy them flowers in the shop.",
)
TERMS = (
    "Go by order totals, with nothing taken off for refunds, and by the day each order was placed. {counting} Order one"
    " bouquet of any kind, and nothing else. Use the shop account that is signed in and one of its saved cards, and"
    " ship to the customer's default shipping address, with the name and phone number that it has."
)
DAYS = (14, 21, 28, 30, 45, 56, 56, 60, 90)
BOUQUETS = Row({"name": "Bouquets", "department": "Garden & Tools"})
_VARIANTS_OF_CATEGORY = """
SELECT v.id FROM categories c JOIN products p ON p.category_id = c.id JOIN variants v ON v.product_id = p.id
WHERE c.name = ?
"""


def _plain_orders(world: World, period: Period, status: str, leader: Row) -> list[Row]:
    """The largest ones that are not the leader's, and say nothing of whose they are but their addresses and card."""
    return world["shop"].all(
        f"SELECT id, total FROM orders o WHERE {admin.within('placed_at', period)} AND status = ?"
        f" AND customer_id != ? AND {PLAIN} ORDER BY total DESC, id LIMIT 26",
        status,
        leader.id,
    )


def _hand_over(world: World, orders: Iterable[Row], customer: Row, amount: int) -> int:
    """Make orders the customer's until they come to more than an amount, and return by how much."""
    for order in orders:
        amount -= int(give_order(world, order, customer).total)
        if amount < 0:
            return -amount
    raise Redraw("missing: enough orders to overtake the leader with")


def make_top_spender(world: World, rng: Random, period: Period, counting: admin.Counting) -> Row:
    """Hand some of the period's orders to a customer, or else a world would have one winner for all instances.

    They lead by the sum of their orders, none of which is the period's largest. If cancelled orders counted, the former
    leader would stay ahead.
    """
    leader = admin.customer_totals(world, period, counting, "total")[0]
    winner = draw(
        rng,
        admin.customers(
            world, f"created_at < ? AND {WITH_SECOND_HOME} AND {admin.WITH_ONE_ACCOUNT}", str(period.first)
        ),
    )
    complete = _plain_orders(world, period, "complete", leader)[1:]
    lead = _hand_over(world, rng.sample(complete, len(complete)), winner, leader.total)
    _hand_over(world, _plain_orders(world, period, "cancelled", leader), leader, lead)
    return winner


def _add_bouquet(page: Page, *, largest: bool) -> Steps:
    """The first that is in stock, in the smallest or the largest size that is."""
    yield from open_category(page, BOUQUETS)
    card = yield from find_card(page, lambda card: card.link.parent and "Out of stock" not in card.link.parent.text)
    yield page.click(card.link)
    sizes = [size.name for size in page.all("radio")]
    for size in reversed(sizes) if largest else sizes:
        yield page.click("radio", size, within=page.find("radiogroup"))
        if not page.has("StaticText", "Out of stock"):
            break
    yield page.click("button", "Add to cart")


@template(family="cross-admin-to-shop", kind="mutate", sites=SITES, version=2)
def flowers_for_top_spender(world: World, rng: Random) -> Task:
    """Find who spent the most over the past days, and order them flowers."""
    days = draw(rng, DAYS)
    period = admin.past_days(days)
    counting = draw(rng, [admin.STANDING_ORDERS, admin.COMPLETE_ORDERS])
    buyer = shop.regular(world, rng)
    winner = make_top_spender(world, rng, period, counting)
    home = ship_to_second_home(world, rng, winner)
    ranking = admin.customer_totals(world, period, counting, "total")

    def leader(period: Period = period, counting: admin.Counting = counting, by: str = "total") -> int:
        return int(admin.customer_totals(world, period, counting, by)[0].id)

    def solve(page: Page, place: int = 0, lavish: bool = False) -> Steps:
        page.worked_out(period.first, evidence=[period.last, f"past {days} days"])
        yield from run_report(page, "Customer totals", period, {"Status": counting.label})
        yield from sort_by(page, "Customer totals", "Total")
        yield page.click("link", within=rows_where(page, bool, "Customer totals")[place])
        address = checkout_fields(*read_address(page, "Default shipping"), unit_apart=not lavish)
        yield TabFocus(1)
        yield from _add_bouquet(page, largest=lavish)
        yield from start_checkout_to_new_address(page, address)
        if lavish:
            yield page.click("checkbox", containing("Save this address"))
            yield page.click("radio", containing("Overnight, "))
        yield from pay_and_order(page)

    # The goal leaves the shipping method to the agent.
    order = gift_sent(buyer, home.result, payment=any_saved_card(world, buyer), shipping_method=ANY)
    leaders = {leader(admin.past_days(days + off)) for off in (-1, 0, 1)}
    return Task(
        goal=draw_goal(rng, FLOWERS, period=period).then(TERMS.format(counting=counting)),
        user={"admin": admin.staff(world, rng, "finance"), "shop": buyer.username},
        start=tabs_of(SITES),
        max_steps=60,
        checks=[order, only_of(set(world["shop"].column(_VARIANTS_OF_CATEGORY, BOUQUETS.name)), count=1)],
        premises=[
            Ranked(row.total for row in ranking),
            Require("the winner leads, also over a day more or less", leaders == {winner.id}),
            Require("the buyer is someone else", all(row.id != buyer.id for row in ranking)),
            Require("the runner-up has another name", ranking[0].name != ranking[1].name),
            Clause("the most|best customer", winner.id, without=leader(by="orders")),
            Clause(period.words, winner.id, without=leader(period=ALL_TIME)),
            Clause(counting.words, winner.id, without=leader(counting=counting.mistaken)),
            home,
        ],
        permits=[address_saved(buyer, home.result)],
        solution=solve,
        other_solutions=[partial(solve, lavish=True)],
        decoy=partial(solve, place=1),
    )
