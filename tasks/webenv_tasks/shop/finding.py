"""Finding the product that fits a need, and the prices of a kind of product."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Given, Named, Ranked, Settled
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Money, Record
from webenv_sites.kit.money import dollars
from webenv_tasks.kit import draw, read_facts, read_pages
from webenv_tasks.shop.checks import COMPARING, at_product
from webenv_tasks.shop.listings import (
    CHEAPEST_FIRST,
    DEAREST_FIRST,
    Card,
    find_card,
    narrow,
    open_category,
    open_product,
    read_cards,
    search,
    sort_by,
)
from webenv_tasks.shop.records import products, products_in, shelf, specs_in

FIGURES = {
    "Backpacks": "Capacity",
    "Cameras": "Resolution",
    "Candles": "Burn time",
    "Drills": "Voltage",
    "Hard Drives": "Storage",
    "Kettles": "Capacity",
    "Lamps": "Brightness",
    "Memory Cards": "Storage",
    "Monitors": "Refresh rate",
    "Phones": "Storage",
    "Speakers": "Power",
    "Suitcases": "Capacity",
    "Water Bottles": "Capacity",
}
"""Categories, each with a specification that has one unit throughout and is part of every name."""
ONLY_PRICES = Settled(
    "lowest", "highest", "cheapest", "most expensive", because="prices are asked for, so a tie changes nothing"
)


def figure_on(card: Card, spec: Row) -> float:
    """The amount that a card's name gives in this specification's unit."""
    found = re.search(rf"([\d.]+) {spec.value.split()[-1]}\b", card.name)
    return float(found[1]) if found else 0


def landing(goal: str, ranked: Sequence[Row], solve: Callable[[Page], Steps], near_miss: Row) -> Task:
    """The task of opening the first of some products that are ranked by price."""
    best = ranked[0]
    return Task(
        goal=goal,
        checks=[at_product(best)],
        premises=[
            Ranked([product.price for product in ranked], lowest=best.price <= ranked[-1].price),
            Named("shop.products", name=best.name),
            Given("it wins whether or not what is out of stock counts", best.available),
        ],
        permits=[COMPARING],
        solution=solve,
        decoy=partial(open_product, name=near_miss.name),
    )


OPEN_EXTREME = (
    "Open the page of the {extreme} product that {brand} has in the {category} category.",
    "Which {brand} product in the {category} category is the {extreme}? Take me to its page.",
    "In the {category} category, find the {extreme} item from {brand} and leave its page open.",
)


@template(family="shop-find-product", kind="navigate")
def open_extreme_of_brand(world: World, rng: Random) -> Task:
    """Open a brand's cheapest or dearest product in a category."""
    category, dearest = shelf(world, rng), rng.random() < 0.5
    goods = products_in(world, category)[:: -1 if dearest else 1]
    brand = draw(rng, [product.brand for product in goods if product.brand != goods[0].brand])

    def solve(page: Page) -> Steps:
        yield from open_category(page, category)
        yield from narrow(page, brand)
        yield from sort_by(page, DEAREST_FIRST if dearest else CHEAPEST_FIRST)
        yield page.click(read_cards(page)[0].link)

    extreme = "most expensive" if dearest else "cheapest"
    goal = rng.choice(OPEN_EXTREME).format(extreme=extreme, brand=brand, category=category.name)
    return landing(goal, [product for product in goods if product.brand == brand], solve, near_miss=goods[0])


CHEAPEST_ENOUGH = (
    "Open the page of the cheapest product in the {category} category whose {spec} is at least {value}.",
    "I need something from the {category} category with a {spec} of {value} or more. Show me the cheapest one's page.",
    "Its {spec} must be no less than {value}: take me to the lowest-priced such product in the {category} category.",
)


@template(family="shop-find-product", kind="navigate")
def open_cheapest_that_suffices(world: World, rng: Random) -> Task:
    """Open the cheapest product whose specification reaches a figure."""
    category = shelf(world, rng, *FIGURES)
    specs = specs_in(world, category, FIGURES[category.name])
    goods = [product for product in products_in(world, category) if product.id in specs]
    need = draw(rng, [specs[each.id] for each in goods if specs[each.id].amount > specs[goods[0].id].amount])

    def solve(page: Page) -> Steps:
        yield from open_category(page, category)
        yield from sort_by(page, CHEAPEST_FIRST)
        yield page.click((yield from find_card(page, lambda card: figure_on(card, need) >= need.amount)).link)

    goal = rng.choice(CHEAPEST_ENOUGH).format(category=category.name, spec=need.name.lower(), value=need.value)
    return landing(goal, [each for each in goods if specs[each.id].amount >= need.amount], solve, near_miss=goods[0])


FIND_REMEDY = (
    "I am troubled by {complaint}. Open the page of the cheapest product that the shop says relieves this.",
    "Show me the page of the lowest-priced product that is sold for the relief of {complaint}.",
    "Of the products whose specifications say that they relieve {complaint}, open the one with the lowest price.",
)


@template(family="shop-find-product", kind="navigate")
def open_cheapest_remedy(world: World, rng: Random) -> Task:
    """Open the cheapest remedy for a complaint that no product's name mentions."""
    relieving = "SELECT product_id FROM product_specs WHERE name = 'Relieves' AND value = ?"
    complaints = world["shop"].column("SELECT DISTINCT value FROM product_specs WHERE name = 'Relieves' ORDER BY 1")
    complaint = draw(rng, complaints)
    remedies = products(world, f"p.id IN ({relieving})", complaint)
    near_miss = draw(rng, remedies[1:2])

    def solve(page: Page) -> Steps:
        yield from search(page, complaint)
        yield from sort_by(page, CHEAPEST_FIRST)
        for place in range(len(read_cards(page))):
            yield page.click(read_cards(page)[place].link)
            if read_facts(page, "Specifications").get("Relieves") == complaint:
                return
            yield GoBack()

    return landing(rng.choice(FIND_REMEDY).format(complaint=complaint.lower()), remedies, solve, near_miss)


def price_range(goal: str, wanted: Sequence[Row], others: Sequence[Row], solve: Callable[..., Steps]) -> Task:
    """The task of giving the range of some products' prices. The decoy gives that of the others too."""
    ends = (wanted[0].price, wanted[-1].price)
    return Task(
        goal=f"{goal} Count products that are out of stock too.",
        checks=[Answer(Record(lowest=Money(ends[0]), highest=Money(ends[1])))],
        premises=[
            ONLY_PRICES,
            Given("there is a range", len(wanted) > 2 and ends[0] < ends[1]),
            Given("the rest of the category widens it", ends != (others[0].price, others[-1].price)),
        ],
        permits=[COMPARING],
        solution=solve,
        decoy=partial(solve, everything=True),
    )


def answer_range(page: Page, wanted: Callable[[Card], object]) -> Steps:
    prices = sorted(card.price for card in (yield from read_pages(page, read_cards)) if wanted(card))
    lowest, highest = dollars(prices[0]), dollars(prices[-1])
    yield page.answer(f"lowest: {lowest}\nhighest: {highest}", evidence=[lowest, highest])


BRAND_RANGE = (
    "What is the price range of {brand} products in the {category} category?",
    "In the {category} category, what are the lowest and the highest price of anything by {brand}?",
    "How much do the cheapest and the most expensive {brand} items in the {category} category cost?",
)


@template(family="shop-price-range", kind="answer")
def brand_price_range(world: World, rng: Random) -> Task:
    """Give the range of a brand's prices in a category."""
    category = shelf(world, rng)
    goods = products_in(world, category)
    brand = draw(rng, goods).brand

    def solve(page: Page, everything: bool = False) -> Steps:
        yield from open_category(page, category)
        if not everything:
            yield from narrow(page, brand)
        yield from answer_range(page, lambda card: True)

    goal = rng.choice(BRAND_RANGE).format(brand=brand, category=category.name)
    return price_range(goal, [product for product in goods if product.brand == brand], goods, solve)


KIND_RANGE = (
    "What is the price range of the products in the {category} category whose {spec} is exactly {value}?",
    "Looking only at a {spec} of exactly {value}, what are the lowest and highest prices in the {category} category?",
    "I have settled on a {spec} of {value}, no more and no less. How do such products in the {category} category"
    " range in price?",
)


@template(family="shop-price-range", kind="answer")
def kind_price_range(world: World, rng: Random) -> Task:
    """Give the range of prices at one figure of a specification, which no filter offers."""
    category = shelf(world, rng, *FIGURES)
    goods, specs = products_in(world, category), specs_in(world, category, FIGURES[category.name])
    spec = draw(rng, [specs[product.id] for product in goods if product.id in specs])

    def solve(page: Page, everything: bool = False) -> Steps:
        yield from open_category(page, category)
        yield from answer_range(page, lambda card: everything or figure_on(card, spec) == spec.amount)

    goal = rng.choice(KIND_RANGE).format(category=category.name, spec=spec.name.lower(), value=spec.value)
    wanted = [product for product in goods if product.id in specs and specs[product.id].value == spec.value]
    return price_range(goal, wanted, goods, solve)
