"""Finding the store's best customer in the back office, and sending them flowers from the shop."""

from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.grading import Check
from webenv.premises import Given, Named, Ranked
from webenv.solution import Page, Steps, containing
from webenv.task import Redraw, Task, template
from webenv.world import Row, World
from webenv_evaluators import OneOf, Permit
from webenv_sites.shop.addresses import ADDRESS, postal
from webenv_sites.shop.cards import card_name, saved_cards
from webenv_sites.shop.pricing import Cart, Tariff
from webenv_tasks.admin import records as admin
from webenv_tasks.admin.steps import report_rows, run_report, sort_by
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.kit import Period, day_of, draw, draw_several
from webenv_tasks.shop import records as shop
from webenv_tasks.shop.checks import COMPARING, address_forms, any_saved_card, new_order, only_of
from webenv_tasks.shop.listings import open_product
from webenv_tasks.shop.steps import add_to_cart, pay_and_order, start_checkout_to_new_address

SITES = ("admin", "shop")
FLOWERS = (
    "Find the customer who spent the most in our store over {period}, and send them flowers from the shop.",
    "Let us thank our best customer. Work out whose orders came to the most in {period}, then order flowers for that"
    " person in the shop.",
    "Who has spent the most with us in {period}? Look it up in the back office, and buy them flowers in the shop.",
)
TERMS = (
    "Go by order totals and the day each order was placed. {counting} Any bouquet will do, with nothing else in the"
    " order. Use the shop account that is signed in and one of its saved cards, and ship to the customer's default"
    " shipping address, with the name and phone number that it has."
)
DAYS = (14, 21, 28, 30, 45, 56, 56, 60, 90)
_BOUQUETS = """
SELECT v.*, p.name FROM categories c JOIN products p ON p.category_id = c.id JOIN variants v ON v.product_id = p.id
WHERE c.name = 'Bouquets' AND p.enabled ORDER BY v.id
"""


def make_top_spender(world: World, rng: Random, period: Period, counting: admin.Counting) -> None:
    """Hand some of the period's orders to a customer, or else a world would have one winner for all instances.

    They have several addresses. They lead by the sum of their orders, and none of these is the period's largest.
    """
    db, to_beat = world["shop"], admin.customer_totals(world, period, counting, "total")[0]
    winner = draw(rng, admin.customers(world, f"created_at < ? AND {admin.WITH_SEVERAL_ADDRESSES}", str(period.first)))
    # These say nothing of whose they are but their addresses and card.
    plain = db.all(
        f"SELECT id, total FROM orders o WHERE {admin.within('placed_at', period)} AND status = 'complete'"
        " AND customer_id != ? AND gift_message = '' AND coupon IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM order_comments WHERE order_id = o.id)"
        " ORDER BY total DESC, id LIMIT 25 OFFSET 1",
        to_beat.id,
    )
    home, card, spent = shop.home_of(world, winner), saved_cards(db, winner.id)[0], 0
    for order in rng.sample(plain, len(plain)):
        db.update("order_addresses", {"order_id": order.id}, **postal(home))
        _recharge(world, order.id, winner, home, card_name(card))
        if (spent := spent + order.total) > to_beat.total:
            return
    raise Redraw("nobody can overtake the leader")


def _recharge(world: World, order_id: int, customer: Row, home: Row, payment: str) -> None:
    """Tax follows the address, so the totals are worked out anew."""
    db = world["shop"]
    order = db.find("orders", id=order_id)[0]
    day, group = day_of(order.placed_at), customer.customer_group
    totals = Tariff(db).totals(Cart(order.subtotal, day, group, None, order.shipping_method, home.region))
    db.update("orders", order_id, customer_id=customer.id, payment=payment, **vars(totals))
    db.update("invoices", {"order_id": order_id}, total=totals.total)


def sent_to(world: World, buyer: Row, address: Row) -> Check:
    """A new order of the buyer's. Its billing address, shipping method, coupon and gift message are left open."""
    card = any_saved_card(world, buyer)
    return OneOf(*(new_order(buyer, destination, payment=card) for destination in address_forms(address)))


@template(family="cross-admin-to-shop", kind="mutate", sites=SITES)
def flowers_for_top_spender(world: World, rng: Random) -> Task:
    """Find who spent the most over the past days, and order them flowers."""
    days, counting = draw(rng, DAYS), draw(rng, [admin.STANDING_ORDERS, admin.COMPLETE_ORDERS])
    period, buyer = admin.past_days(days), shop.regular(world, rng)
    make_top_spender(world, rng, period, counting)
    ranking = admin.customer_totals(world, period, counting, "total")
    home, bouquets = shop.home_of(world, ranking[0]), world["shop"].all(_BOUQUETS)
    bouquet, other = draw_several(rng, [each for each in bouquets if each.in_stock and each.stock > 1], 2)

    def solve(page: Page, place: int = 0, bouquet: Row = bouquet, lavish: bool = False) -> Steps:
        yield from run_report(page, "Customer totals", period, {"Status": counting.label})
        yield from sort_by(page, "Customer totals", "Total")
        yield page.click("link", report_rows(page, "Customer totals")[place]["Customer"])
        address = read_address(page, on_one_line=lavish)
        yield TabFocus(1)
        yield from open_product(page, bouquet.name)
        yield from add_to_cart(page, bouquet, 2 if lavish else 1)
        yield from start_checkout_to_new_address(page, address)
        if lavish:
            yield page.click("checkbox", containing("Save this address"))
            yield page.click("radio", containing("Overnight, "))
        yield from pay_and_order(page)

    nearly = [admin.customer_totals(world, admin.past_days(days + off), counting, "total")[0] for off in (-1, 1)]
    return Task(
        goal=f"{rng.choice(FLOWERS).format(period=period)} {TERMS.format(counting=counting)}",
        user={"admin": admin.staff(world, rng, "finance"), "shop": buyer.username},
        start=tabs_of(SITES),
        max_steps=60,
        checks=[sent_to(world, buyer, home), only_of({each.id for each in bouquets})],
        premises=[
            Ranked(row.total for row in ranking),
            Given("a day more or less changes nothing", all(row.id == ranking[0].id for row in nearly)),
            Given("the buyer is someone else", all(row.id != buyer.id for row in ranking)),
            Given("the runner-up has another name", ranking[0].name != ranking[1].name),
            *(Named("shop.products", name=each.name) for each in (bouquet, other)),
        ],
        permits=[COMPARING, Permit("shop.addresses", customer_id=buyer.id, postcode=home.postcode).only("inserted")],
        solution=solve,
        other_solutions=[partial(solve, bouquet=other, lavish=True)],
        decoy=partial(solve, place=1),
    )


def read_address(page: Page, *, on_one_line: bool) -> dict[str, str]:
    """A customer's default shipping address, by the labels of the checkout's fields."""
    shown = page.all("StaticText", within=page.find("region", containing("Default shipping")))
    name, street, town, phone = (line.name for line in shown)
    street, _, unit = (street, "", "") if on_one_line else street.partition(", ")
    city, _, rest = town.partition(", ")
    region, _, postcode = rest.rpartition(" ")
    values = (name, street, unit, city, region, postcode, phone)
    return {field.label: value for field, value in zip(ADDRESS.values(), values, strict=True)}
