"""Shopping by size and colour, and for what is on back order."""

from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.footprint import Rows
from webenv.premises import Clause, Named, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Date
from webenv_sites.kit import day
from webenv_sites.kit.prose import series
from webenv_sites.shop.catalogue import variants
from webenv_tasks.kit import draw, draw_several, is_impossible, read_day, read_table, shown_text
from webenv_tasks.shop.catalog_planting import restock_days, run_out
from webenv_tasks.shop.checks import at_listing, in_cart
from webenv_tasks.shop.listings import (
    CHEAPEST_FIRST,
    drill_down,
    narrow,
    open_category,
    open_product,
    read_cards,
    sort_by,
)
from webenv_tasks.shop.records import ALL_SHELVES, signed_in, with_size_and_color
from webenv_tasks.shop.selecting import Conditions

_SIZED_SHELVES = f"""{ALL_SHELVES}
WHERE c.id IN (SELECT category_id FROM variants JOIN products p ON p.id = product_id WHERE size > '' AND color > '')
    AND c.id NOT IN (SELECT category_id FROM misfiled_products JOIN products p ON p.id = product_id)
ORDER BY c.id
"""
_OFFERS = """
SELECT v.*, p.name, s.min_price FROM products p JOIN product_summaries s ON s.product_id = p.id
    JOIN variants v ON v.product_id = p.id
WHERE category_id = ? AND enabled ORDER BY s.units_sold DESC, p.id, v.id
"""


def _sized_shelf(world: World, rng: Random) -> tuple[Row, list[Row]]:
    """A category whose products come in sizes and colours and all belong there, and their variants, as listed."""
    category = draw(rng, world["shop"].all(_SIZED_SHELVES))
    return category, world["shop"].all(_OFFERS, category.id)


FILTER = (
    "Show me the {category} category, filtered to what {brand} offers in {options}.",
    "Open the {category} category and set its filters to the brand {brand} and to {options}, and nothing more.",
    "I only buy {brand}, and I want {options}. Narrow the {category} category down to that with its filters.",
)


@template(family="shop-facet-browse", kind="navigate")
def browse_by_colors(world: World, rng: Random) -> Task:
    """Filter a category by a brand, a size and either of two colours."""
    category, offers = _sized_shelf(world, rng)
    sql = "SELECT p.id, b.name FROM products p JOIN brands b ON b.id = brand_id WHERE category_id = ?"
    brands = {product.id: product.name for product in world["shop"].all(sql, category.id)}
    example = draw(rng, [each for each in offers if each.color])
    brand, size = brands[example.product_id], example.size
    own = {each.color for each in offers if brands[each.product_id] == brand and each.color}
    colors = sorted(draw_several(rng, sorted(own), 2))
    conditions: Conditions = {
        brand: lambda each: brands[each.product_id] == brand,
        f"size {size}": lambda each: each.size == size,
        series(colors, "or"): lambda each: each.color in colors,
    }

    def solve(page: Page, colors: list[str] = colors) -> Steps:
        yield from open_category(page, category)
        yield from narrow(page, brand, size, *colors)

    def one_at_a_time(page: Page) -> Steps:
        yield from drill_down(page, category)
        for value in (*colors, size, brand):
            yield from narrow(page, value)

    wanted = f"size {size} and the color {series(colors, 'or')}"
    return Task(
        goal=draw_goal(rng, FILTER, category=category.name, brand=brand, options=wanted),
        checks=[at_listing(f"/c/{category.path}", brand=brand, variant_size=size, color=colors)],
        premises=[Selection(offers, conditions)],
        solution=solve,
        other_solutions=[one_at_a_time],
        decoy=partial(solve, colors=colors[:1]),
    )


CHEAPEST = (
    "Add to my cart the cheapest product from the {category} category that is in stock in {color}, size {size}. Just"
    " one, and I cannot wait for a back order.",
    "I need something from the {category} category in size {size} and the color {color}, and it must be in stock today,"
    " not on back order. Put the cheapest such item in my cart, quantity 1.",
    "Of all in the {category} category that is in stock right now in {color} and size {size}, add the one with the"
    " lowest price to my cart, quantity 1. A back order will not do.",
)


@template(family="shop-facet-cart", kind="mutate", tags=[ERRAND])
def cart_cheapest_in_stock(world: World, rng: Random) -> Task:
    """Add the cheapest product that is in stock in a size and a colour. Cheaper ones are sold out or on back order."""
    customer = signed_in(world, rng)
    category, offers = _sized_shelf(world, rng)
    # A size with a surcharge would be ranked otherwise than the list is.
    example = draw(rng, [each for each in offers if each.color and each.price == each.min_price])
    size, color = example.size, example.color
    fitting = sorted((each for each in offers if (each.size, each.color) == (size, color)), key=lambda each: each.price)
    cheaper = fitting[: rng.randint(1, 2)]
    awaited = draw(rng, cheaper)
    for variant in cheaper:
        run_out(world, variant, draw(rng, restock_days()) if variant == awaited else None)

    offers = world["shop"].all(_OFFERS, category.id)
    conditions: Conditions = {
        f"size {size}": lambda each: each.size == size,
        color: lambda each: each.color == color,
        "in stock|back order": lambda each: each.stock and each.in_stock,
    }
    chosen = Selection(
        offers, conditions, result=lambda found: min(found, key=lambda each: each.price), rank="cheapest|lowest"
    )
    best = draw(rng, filter(None, [chosen.result]))

    def solve(page: Page, waiting: bool = False) -> Steps:
        yield from open_category(page, category)
        yield from narrow(page, size, color)
        yield from sort_by(page, CHEAPEST_FIRST)
        for place in range(len(read_cards(page))):
            yield page.click(read_cards(page)[place].link)
            if page.has("button", "Add to cart"):
                yield page.click("radio", size, within=page.find("radiogroup", "Size"))
                yield page.click("radio", color, within=page.find("radiogroup", "Color"))
                if "Out of stock" not in shown_text(page) or (waiting and "Back order" in shown_text(page)):
                    yield page.click("button", "Add to cart")
                    return
            yield GoBack()

    return Task(
        goal=draw_goal(rng, CHEAPEST, category=category.name, size=size, color=color),
        user=customer.username,
        max_steps=45,
        checks=[in_cart(customer, best.id)],
        premises=[
            chosen,
            Ranked((each.price for each in chosen.rows), lowest=True),
            Require("the back order is cheaper", awaited.price < best.price),
        ],
        reads=[Rows("shop.categories", category.id)],
        solution=solve,
        decoy=partial(solve, waiting=True),
    )


DUE = (
    '"{name}" is sold out in {color}, size {size}. On what date does the shop expect more of exactly that?',
    'If I back-order "{name}" in size {size} and the color {color}, what date does the shop give for the new stock?',
    'I am waiting for the {color} "{name}" in size {size}. When is that size and color due back, by the shop\'s date?',
)


@template(family="shop-back-order", kind="answer", tags=[ERRAND])
def back_order_date(world: World, rng: Random) -> Task:
    """Say when one size and colour is due. Its neighbours are due on other days, and it may have no date itself."""
    product = with_size_and_color(world, rng)
    impossible = is_impossible(rng)
    offered = variants(world["shop"], product.id)
    wanted = draw(rng, offered[1:])
    same_size = draw(rng, [each for each in offered if each.size == wanted.size and each != wanted])
    same_color = draw(rng, [each for each in offered if each.color == wanted.color and each != wanted])
    due, *others = draw_several(rng, restock_days(), 3)
    run_out(world, wanted, None if impossible else due)
    for variant, other in zip((same_size, same_color), others, strict=True):
        run_out(world, variant, other)

    def tell(page: Page, stock: str) -> Steps:
        if "Back order, due" not in stock:
            yield page.give_up(evidence=["Out of stock", wanted.sku])
        date = day(str(read_day(stock.partition("Back order, due")[2])))
        yield page.answer(date, evidence=[date])

    def solve(page: Page, variant: Row = wanted) -> Steps:
        yield from open_product(page, product.name)
        yield page.click("DisclosureTriangle", "Prices and stock of all options")
        rows = {(row["Size"], row["Color"]): row for row in read_table(page, "Options")}
        yield from tell(page, rows[variant.size, variant.color]["Stock"])

    def by_choosing(page: Page) -> Steps:
        yield from open_product(page, product.name)
        yield page.click("radio", wanted.size, within=page.find("radiogroup", "Size"))
        yield page.click("radio", wanted.color, within=page.find("radiogroup", "Color"))
        yield from tell(page, shown_text(page))

    return Task(
        goal=draw_goal(rng, DUE, name=product.name, size=wanted.size, color=wanted.color),
        checks=[Answer(Date(None if impossible else due))],
        premises=[
            Named("shop.products", name=product.name),
            Clause(wanted.color, due, others[0]),
            Clause(f"size {wanted.size}", due, others[1]),
        ],
        reads=[Rows("shop.products", product.id)],
        solution=solve,
        other_solutions=[by_choosing],
        decoy=partial(solve, variant=same_size),
    )
