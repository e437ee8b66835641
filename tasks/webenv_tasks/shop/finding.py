"""Finding the product that fits a need, and the prices of a kind of product."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product as pairs
from random import Random

from webenv.actions import GoBack
from webenv.footprint import Rows
from webenv.premises import Clause, Named, Premise, Ranked, Selection, Settled
from webenv.solution import Page, Solution, Steps
from webenv.task import ERRAND, Goal, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Money, Record
from webenv_sites.kit.money import dollars
from webenv_tasks.kit import read_facts, read_pages
from webenv_tasks.shop.checks import at_product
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
from webenv_tasks.shop.records import (
    as_found,
    as_listed,
    brands_in,
    products,
    products_in,
    shelf,
    specs_in,
    with_brands_elsewhere,
)
from webenv_tasks.shop.selecting import Conditions, by_price, draw_selection, leaders, made_by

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


def has_a_winner(chosen: Selection[Row]) -> bool:
    """Whether one product wins by its price, whether or not what is out of stock counts."""
    winner, *tied = leaders(chosen, "price")
    return bool(winner.available) and not tied


def landing(goal: Goal, chosen: Selection[Row], solve: Solution, *, dearest: bool = False) -> Task:
    """The task of opening the product that wins by its price. The decoy opens the first one that qualifies."""
    (best,) = leaders(chosen, "price")
    return Task(
        goal=goal,
        checks=[at_product(best)],
        premises=[
            chosen,
            Ranked([product.price for product in chosen.rows], lowest=not dearest),
            Named("shop.products", name=best.name),
        ],
        solution=solve,
        decoy=partial(open_product, name=chosen.rows[0].name),
    )


OPEN_EXTREME = (
    "Open the page of the {extreme} product that {brand} has in the {category} category.",
    "Which {brand} product in the {category} category is the {extreme}? Take me to its page.",
    "In the {category} category, find the {extreme} item from {brand} and leave its page open.",
)


@template(family="shop-find-product", kind="navigate", version=2)
def open_extreme_of_brand(world: World, rng: Random) -> Task:
    """Open a brand's cheapest or dearest product in a category."""
    category, dearest = shelf(world, rng), rng.random() < 0.5
    goods = with_brands_elsewhere(world, category)

    def select(brand: str) -> Selection[Row]:
        return by_price(goods, made_by(brand, category), dearest=dearest)

    brand, chosen = draw_selection(world, rng, brands_in(goods, category), select, has_a_winner)

    def solve(page: Page) -> Steps:
        yield from open_category(page, category)
        yield from narrow(page, brand)
        yield from sort_by(page, DEAREST_FIRST if dearest else CHEAPEST_FIRST)
        yield page.click(read_cards(page)[0].link)

    extreme = "most expensive" if dearest else "cheapest"
    goal = draw_goal(rng, OPEN_EXTREME, extreme=extreme, brand=brand, category=category.name)
    return landing(goal, chosen, solve, dearest=dearest)


CHEAPEST_ENOUGH = (
    "Open the page of the cheapest product in the {category} category whose {spec} is at least {value}.",
    "I need something from the {category} category with a {spec} of {value} or more. Show me the cheapest one's page.",
    "Its {spec} must be no less than {value}: take me to the lowest-priced such product in the {category} category.",
)


@template(family="shop-find-product", kind="navigate", version=2)
def open_cheapest_that_suffices(world: World, rng: Random) -> Task:
    """Open the cheapest product whose specification reaches a figure."""
    category = shelf(world, rng, *FIGURES)
    specs = specs_in(world, category, FIGURES[category.name])
    goods = [product for product in as_listed(products_in(world, category)) if product.id in specs]

    def select(need: Row) -> Selection[Row]:
        return by_price(goods, {need.value: lambda product: specs[product.id].amount >= need.amount})

    needs = {spec.value: spec for spec in specs.values()}.values()
    need, chosen = draw_selection(world, rng, needs, select, has_a_winner)

    def solve(page: Page) -> Steps:
        yield from open_category(page, category)
        yield from sort_by(page, CHEAPEST_FIRST)
        yield page.click((yield from find_card(page, lambda card: figure_on(card, need) >= need.amount)).link)

    goal = draw_goal(rng, CHEAPEST_ENOUGH, category=category.name, spec=need.name.lower(), value=need.value)
    return landing(goal, chosen, solve)


FIND_REMEDY = (
    "I am troubled by {complaint}. Open the page of the cheapest product that the shop says relieves this, among those"
    " rated {rating} stars or higher.",
    "Show me the page of the lowest-priced product that is sold for the relief of {complaint} and has an average rating"
    " of at least {rating} stars.",
    "Of the products whose specifications say that they relieve {complaint}, and whose rating is {rating} stars or"
    " better, open the one with the lowest price.",
)
RATINGS = (3.5, 3.8, 4.0, 4.2, 4.5)


@template(family="shop-find-product", kind="navigate", version=2)
def open_cheapest_remedy(world: World, rng: Random) -> Task:
    """Open the cheapest well-rated remedy for a complaint that no product's name mentions."""
    relieves = {spec.product_id: spec.value for spec in world["shop"].find("product_specs", name="Relieves")}
    remedies = products(world, "p.id IN (SELECT product_id FROM product_specs WHERE name = 'Relieves')")

    def select(terms: tuple[str, float]) -> Selection[Row]:
        complaint, rating = terms
        conditions: Conditions = {
            complaint: lambda product: relieves[product.id] == complaint,
            f"{rating} stars": lambda product: (product.rating or 0) >= rating,
        }
        return by_price(as_found(world, complaint, remedies), conditions)

    options = pairs(sorted(set(relieves.values())), RATINGS)
    (complaint, rating), chosen = draw_selection(world, rng, options, select, has_a_winner)

    def solve(page: Page) -> Steps:
        yield from search(page, complaint)
        yield from sort_by(page, CHEAPEST_FIRST)
        opened: list[str] = []
        while True:
            card = yield from find_card(page, lambda card: card.rating >= rating and card.name not in opened)
            opened.append(card.name)
            yield page.click(card.link)
            if read_facts(page, "Specifications").get("Relieves") == complaint:
                return
            yield GoBack()

    return landing(draw_goal(rng, FIND_REMEDY, complaint=complaint.lower(), rating=rating), chosen, solve)


def _ends(goods: Sequence[Row]) -> tuple[int, int]:
    prices = [product.price for product in goods]
    return min(prices), max(prices)


def by_range(goods: Sequence[Row], conditions: Conditions) -> Selection[Row]:
    return Selection(goods, conditions, result=_ends, rank="lowest|highest|cheapest|most expensive")


def has_a_range(chosen: Selection[Row]) -> bool:
    return len(chosen.rows) > 2


def price_range(goal: Goal, category: Row, chosen: Selection[Row], solve: Callable[..., Steps]) -> Task:
    """The task of giving the range of some products' prices. The decoy gives that of the whole category."""
    lowest, highest = chosen.result
    premises: list[Premise] = [ONLY_PRICES, chosen]
    in_stock = [product for product in chosen.rows if product.available]
    sold_out = Clause("out of stock", right=chosen.result, without=_ends(in_stock) if in_stock else None)
    if sold_out.right != sold_out.without:
        goal = goal.then("Count products that are out of stock too.")
        premises.append(sold_out)
    return Task(
        goal=goal,
        checks=[Answer(Record(lowest=Money(lowest), highest=Money(highest)))],
        premises=premises,
        reads=[Rows("shop.categories", category.id)],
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


@template(family="shop-price-range", kind="answer", version=2, tags=[ERRAND])
def brand_price_range(world: World, rng: Random) -> Task:
    """Give the range of a brand's prices in a category."""
    category = shelf(world, rng)
    goods = with_brands_elsewhere(world, category)
    brand, chosen = draw_selection(
        world, rng, brands_in(goods, category), lambda brand: by_range(goods, made_by(brand, category)), has_a_range
    )

    def solve(page: Page, everything: bool = False) -> Steps:
        yield from open_category(page, category)
        if not everything:
            yield from narrow(page, brand)
        yield from answer_range(page, lambda card: True)

    goal = draw_goal(rng, BRAND_RANGE, brand=brand, category=category.name)
    return price_range(goal, category, chosen, solve)


KIND_RANGE = (
    "What is the price range of the products in the {category} category whose {spec} is exactly {value}?",
    "Looking only at a {spec} of exactly {value}, what are the lowest and highest prices in the {category} category?",
    "I have settled on a {spec} of {value}, no more and no less. How do such products in the {category} category"
    " range in price?",
)


@template(family="shop-price-range", kind="answer", version=2, tags=[ERRAND])
def kind_price_range(world: World, rng: Random) -> Task:
    """Give the range of prices at one figure of a specification, which no filter offers."""
    category = shelf(world, rng, *FIGURES)
    goods = as_listed(products_in(world, category))
    specs = specs_in(world, category, FIGURES[category.name])

    def select(spec: Row) -> Selection[Row]:
        return by_range(goods, {spec.value: lambda each: each.id in specs and specs[each.id].value == spec.value})

    spec, chosen = draw_selection(
        world, rng, {each.value: each for each in specs.values()}.values(), select, has_a_range
    )

    def solve(page: Page, everything: bool = False) -> Steps:
        yield from open_category(page, category)
        yield from answer_range(page, lambda card: everything or figure_on(card, spec) == spec.amount)

    goal = draw_goal(rng, KIND_RANGE, category=category.name, spec=spec.name.lower(), value=spec.value)
    return price_range(goal, category, chosen, solve)
