"""Buying a shopping list within a budget, in time for an event."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.clock import TODAY
from webenv.grading import Check
from webenv.outcome import Outcome
from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.task import HARD, Redraw, Task, template
from webenv.world import Row, World
from webenv_evaluators import Among, Custom, Satisfies
from webenv_sites.kit.money import dollars
from webenv_sites.shop.catalogue import variants
from webenv_sites.shop.pricing import Cart, Tariff
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import forum_named, some_members
from webenv_tasks.forum.steps import open_post
from webenv_tasks.kit import draw, draw_several, find_in_pages, require_shown, spoken
from webenv_tasks.shop.checks import COMPARING, any_saved_card, new_order, only_of, same_address
from webenv_tasks.shop.listings import CHEAPEST_FIRST, open_category, sort_by
from webenv_tasks.shop.records import home_of, only_variant, products_in, regular, shelf
from webenv_tasks.shop.steps import check_out, open_cart

SITES = ("forum", "shop")
SHELVES = ("Cereal", "Chocolate", "Coffee", "Jams & Honey", "Juice", "Nuts", "Pasta", "Soups", "Tea")
EVENTS = {"camping": "campout", "cycling": "club ride", "hiking": "ridge walk", "boardgames": "games weekend"}
WORDINGS = (
    'Buy what the forum post "{title}" asks for, as its author has amended it in the comments, in one order from the'
    " shop. Keep to its budget and its deadline.",
    'I am getting the food for "{title}" on the forum. Read the post and its author\'s comments, and place a single'
    " shop order that meets the list, the budget and the deadline.",
    'Place one order in the shop for the list in the forum post "{title}", with any changes that its author made below'
    " it. It must stay within the budget and arrive in time.",
)
TERMS = (
    f"Buy nothing else. Today is {spoken(TODAY)}. A parcel arrives after as many calendar days as the checkout gives"
    " for its shipping method. Send it to my default shipping address, and pay with a saved card."
)


def _fills(world: World, wanted: Mapping[Row, int], rating: float) -> list[Check]:
    """Any products of a category that are rated well enough will do, also a mix of them."""
    shelves = {
        variant.id: category
        for category in wanted
        for product in products_in(world, category)
        if (product.rating or 0) >= rating
        for variant in variants(world["shop"], product.id)
    }

    def has_quantities(outcome: Outcome) -> bool:
        bought: Counter[Row | None] = Counter()
        for change in outcome.changes:
            if (change.table, change.kind) == ("order_items", "inserted"):
                bought[shelves.get(change.row.variant_id)] += change.row.quantity
        return bought == wanted

    needs = ", ".join(f"{count} of {category.name}" for category, count in wanted.items())
    return [only_of(set(shelves)), Custom(f"an order of {needs}, each rated {rating} or better", has_quantities)]


def _cheapest(world: World, category: Row, count: int, rating: float) -> Row:
    for product in products_in(world, category):
        if (product.rating or 0) >= rating and (variant := only_variant(world, product)) and variant.stock >= count:
            return product
    raise Redraw(f"missing: no {category.name} is rated {rating}")


@template(family="hard-plan", kind="mutate", sites=SITES, tags=[HARD])
def order_event_supplies(world: World, rng: Random) -> Task:
    """Choose products and a shipping method that meet a list, a rating, a tight budget and a deadline."""
    customer, (me, host), (forum, event) = regular(world, rng), some_members(world, rng, 2), draw(rng, EVENTS.items())
    wanted = {shelf(world, rng, name): rng.randint(2, 5) for name in draw_several(rng, SHELVES, 5)}
    home, rating, days = home_of(world, customer), rng.choice([4.0, 4.2, 4.5]), rng.randint(1, 4)
    methods = world["shop"].all("SELECT * FROM shipping_methods ORDER BY fee")
    in_time = [method for method in methods if method.days <= days]
    basket = {category: _cheapest(world, category, count, rating) for category, count in wanted.items()}
    subtotal = sum(basket[category].price * count for category, count in wanted.items())
    cart = Cart(subtotal, TODAY, customer.customer_group, None, in_time[0].code, home.region)
    budget = (Tariff(world["shop"]).totals(cart).total // 100 + rng.randint(2, 4)) * 100

    raised, title = draw(rng, wanted), f"Food for the June {event}"
    lines = [f"{count - (category == raised)} from {category.name}" for category, count in wanted.items()]
    limits = (
        f"Every product must be rated {rating} stars or better. We have {dollars(budget)}, shipping and tax included."
    )
    opening = "We need this many items from these categories of Larkspur Market:"
    deadline = f"It has to arrive on or before {spoken(TODAY + timedelta(9))}."
    body = "\n".join([opening, "", *(f"- {line}" for line in lines), "", f"{limits} {deadline}"])
    post = plant_post(world, forum_named(world, forum), host, title, body, age=3)
    amendments = (
        f"More people are coming, so make it {wanted[raised]} from {raised.name}. The budget stays.",
        f"We have moved the date. The parcel must now arrive on or before {spoken(TODAY + timedelta(days))}.",
    )
    for amendment in amendments:
        plant_comment(world, post, host, amendment)

    def solve(page: Page, method: Row = in_time[0]) -> Steps:
        yield from open_post(page, title)
        require_shown(page, *lines, limits, *amendments)
        yield TabFocus(1)
        for category, product in basket.items():
            yield from open_category(page, category)
            yield from sort_by(page, CHEAPEST_FIRST)
            yield page.click((yield from find_in_pages(page, "button", f"Add to cart: {product.name}")))
        yield from open_cart(page)
        for category, product in basket.items():
            yield page.type("spinbutton", f"Quantity: {product.name}", text=str(wanted[category]))
        yield from check_out(page, home, method)

    order = new_order(
        customer,
        same_address(home),
        shipping_method=Among(method.code for method in in_time),
        payment=any_saved_card(world, customer),
        total=Satisfies(f"at most {budget}", lambda total: total <= budget),
    )
    return Task(
        goal=f"{rng.choice(WORDINGS).format(title=title)} {TERMS}",
        user={"forum": me.username, "shop": customer.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=[order, *_fills(world, wanted, rating)],
        premises=[Named("forum.posts", title=title), *(Named("shop.products", name=x.name) for x in basket.values())],
        permits=[COMPARING],
        solution=solve,
        decoy=partial(solve, method=methods[0]),
    )
