"""Buying a shopping list within a budget, in time for an event."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from random import Random

from webenv.actions import Action, TabFocus
from webenv.grading import Check
from webenv.observation import Element
from webenv.outcome import Outcome
from webenv.premises import Clause, Named
from webenv.solution import Page, Steps, containing
from webenv.task import HARD, Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import Among, Custom, Satisfies
from webenv_sites.kit.money import dollars
from webenv_sites.shop.catalogue import variants
from webenv_sites.shop.pricing import Cart, Tariff
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.cross.hard.reading import amendments, post_lines
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import forum_named, some_members
from webenv_tasks.forum.steps import open_post
from webenv_tasks.kit import draw, draw_several, read_day, spoken
from webenv_tasks.shop.checks import any_saved_card, new_order, only_of, same_address
from webenv_tasks.shop.listings import CHEAPEST_FIRST, Card, find_card, open_category, sort_by
from webenv_tasks.shop.records import as_listed, home_of, only_variant, products_in, regular, shelf
from webenv_tasks.shop.steps import choose, open_cart, pay_and_order

SITES = ("forum", "shop")
SHELVES = ("Cereal", "Chocolate", "Coffee", "Jams & Honey", "Juice", "Nuts", "Pasta", "Soups", "Tea")
EVENTS = {"camping": "campout", "cycling": "club ride", "hiking": "ridge walk", "boardgames": "games weekend"}
FIRST_DEADLINE = 9
"""In days from today. Any shipping method would meet it."""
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


def _first_fit(world: World, goods: Iterable[Row], rating: float) -> Row:
    for product in goods:
        if (product.rating or 0) >= rating and only_variant(world, product):
            return product
    raise Redraw(f"missing: nothing on the shelf is rated {rating}")


def _restock(world: World, category: Row) -> None:
    """A list does not show how many are left, so whatever is in stock gets enough for any line of the order.

    So does whatever is on back order, which could be ordered but would come too late.
    """
    on_shelf = "product_id IN (SELECT id FROM products WHERE category_id = ?)"
    short = f"SELECT * FROM variants WHERE in_stock AND stock <= 5 AND {on_shelf}"
    for variant in world["shop"].all(short, category.id):
        world["shop"].update("variants", variant.id, stock=12, restock_on=None)
        refresh_product(world["shop"], variant.product_id)


@dataclass(frozen=True)
class Needs:
    counts: dict[str, str]
    """By the category's name."""
    rating: float
    deadline: date


def _read_needs(page: Page, *, amended: bool) -> Needs:
    """What is said later replaces what was said earlier."""
    text = "\n".join([*post_lines(page), *(amendments(page) if amended else [])])
    counts = {name: count for count, name in re.findall(r"(\d+) from ([\w &]+)", text)}
    rating = float(re.findall(r"rated ([\d.]+) stars", text)[0])
    return Needs(counts, rating, read_day(text.rpartition("on or before")[2]))


def _add_cheapest(page: Page, rating: float) -> Generator[Action, None, str]:
    """From a category's page. Returns the product's name."""

    def buttons(card: Card) -> list[Element]:
        return page.all("button", containing("Add to cart"), within=card.link.parent)

    yield from sort_by(page, CHEAPEST_FIRST)
    card = yield from find_card(page, lambda card: card.rating >= rating and buttons(card))
    yield page.click(buttons(card)[0])
    return card.name


def _check_out_by(page: Page, deadline: date) -> Steps:
    """From the cart, by the cheapest method that is in time."""
    yield page.click("button", "Proceed to checkout")
    methods = page.all("radio", within=page.find("radiogroup", "Shipping method"))
    days_left = (deadline - TODAY).days
    method = next(each for each in methods if int(re.findall(r"(\d+) day", each.name)[0]) <= days_left)
    yield from choose(page, method)
    yield from pay_and_order(page)


@template(family="hard-plan", kind="mutate", sites=SITES, tags=[HARD], version=2)
def order_event_supplies(world: World, rng: Random) -> Task:
    """Choose products and a shipping method that meet a list, a rating, a tight budget and a deadline."""
    customer = regular(world, rng)
    home = home_of(world, customer)
    shelves = {name: shelf(world, rng, name) for name in draw_several(rng, SHELVES, 5)}
    wanted = {category: rng.randint(2, 5) for category in shelves.values()}
    for category in wanted:
        _restock(world, category)
    goods = {category: products_in(world, category) for category in wanted}
    rating = rng.choice([4.0, 4.2, 4.5])
    days = rng.randint(1, 4)
    methods = world["shop"].all("SELECT * FROM shipping_methods ORDER BY fee")
    in_time = [method for method in methods if method.days <= days]

    def total(order: Callable[[list[Row]], list[Row]]) -> int:
        """Of the basket that takes, of each shelf in this order, the first product that is rated well enough."""
        subtotal = sum(_first_fit(world, order(goods[each]), rating).price * count for each, count in wanted.items())
        cart = Cart(subtotal, TODAY, customer.customer_group, None, in_time[0].code, home.region)
        return Tariff(world["shop"]).totals(cart).total

    budget = (total(list) // 100 + rng.randint(2, 4)) * 100
    cheapest_will_do = all((_first_fit(world, each, 0).rating or 0) >= rating for each in goods.values())

    me, host, guest = some_members(world, rng, 3)
    forum, event = draw(rng, EVENTS.items())
    title = f"Food for the June {event}"
    raised, coveted = draw_several(rng, wanted, 2)
    listed = wanted | {raised: wanted[raised] - 1}
    hoped = wanted | {coveted: wanted[coveted] + 2}
    body = [
        "We need this many items from these categories of Larkspur Market:",
        "\n".join(f"- {count} from {category.name}" for category, count in listed.items()),
        f"Every product must be rated {rating} stars or better. We have {dollars(budget)}, shipping and tax included."
        f" It has to arrive on or before {spoken(TODAY + timedelta(FIRST_DEADLINE))}.",
    ]
    post = plant_post(world, forum_named(world, forum), host, title, "\n\n".join(body), age=3)
    remarks = [
        (host, f"More people are coming, so make it {wanted[raised]} from {raised.name}. The budget stays."),
        (host, f"We have moved the date. The parcel must now arrive on or before {spoken(TODAY + timedelta(days))}."),
        (guest, f"If it were up to me, I would get {hoped[coveted]} from {coveted.name}."),
    ]
    for writer, remark in rng.sample(remarks, len(remarks)):
        plant_comment(world, post, writer, remark)

    def solve(page: Page, amended: bool = True) -> Steps:
        yield from open_post(page, title)
        needs = _read_needs(page, amended=amended)
        yield TabFocus(1)
        counts = {}
        for name, count in needs.counts.items():
            yield from open_category(page, shelves[name])
            counts[(yield from _add_cheapest(page, needs.rating))] = count
        yield from open_cart(page)
        for name, count in counts.items():
            yield page.type("spinbutton", f"Quantity: {name}", text=count)
        yield from _check_out_by(page, needs.deadline)

    order = new_order(
        customer,
        same_address(home),
        shipping_method=Among(method.code for method in in_time),
        payment=any_saved_card(world, customer),
        total=Satisfies(f"at most {budget}", lambda total: total <= budget),
    )
    return Task(
        goal=draw_goal(rng, WORDINGS, title=title).then(TERMS),
        user={"forum": me.username, "shop": customer.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=[order, *_fills(world, wanted, rating)],
        premises=[
            Named("forum.posts", title=title),
            Clause("amended|comments|any changes", right=wanted, without=listed),
            Clause("its author", right=wanted, without=hoped),
            Clause("deadline|in time", right=in_time, without=[x for x in methods if x.days <= FIRST_DEADLINE]),
            Clause("budget", right=True, without=total(as_listed) <= budget),
            Clause("stars or better", right=True, without=cheapest_will_do),
        ],
        solution=solve,
        decoy=partial(solve, amended=False),
    )
