"""Adding variants with a form that suggests the lowest price, which is one for clearance."""

from collections.abc import Iterable
from functools import partial
from random import Random

from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Inserted
from webenv_sites.shop.catalogue import option_values, variants
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.admin.expert_planting import TAGS, rows_of
from webenv_tasks.admin.product_steps import open_product, variant_field, variants_where
from webenv_tasks.admin.records import plainly_named, products, staff
from webenv_tasks.admin.steps import having
from webenv_tasks.kit import draw, draw_several, enter, read_table

NEW_COLOR = (
    '"{first}" and "{second}" now come in {color} too. Add that color to both in each of their sizes, {count} units a'
    " size, at the regular prices.",
    'We have taken delivery of "{first}" and "{second}" in {color}: {count} of each size that we sell them in. Please'
    " add these variants, at our regular prices.",
    'Please list {color} as a further color of "{first}" and of "{second}", in all their present sizes and at regular'
    " prices. The quantity is {count} for every size.",
)
_FULL_RANGES = """
SELECT product_id FROM variants WHERE size NOT NULL AND color NOT NULL GROUP BY 1
HAVING count(DISTINCT size) BETWEEN 3 AND 5 AND count(DISTINCT color) >= 3
    AND count(*) = count(DISTINCT size) * count(DISTINCT color)
"""


def _reprice(world: World, rng: Random, product: Row) -> dict[str, int]:
    """Make the largest sizes dearer, and mark one color down. Returns the regular prices by size."""
    db = world["shop"]
    present = variants(db, product.id)
    sizes = [size for size in option_values(db, "size") if any(each.size == size for each in present)]
    base, extra, dearer = min(each.price for each in present), draw(rng, (200, 300, 400)), sizes[-rng.randint(1, 2) :]
    regular = {size: base + extra * (size in dearer) for size in sizes}
    cleared, share = draw(rng, present).color, draw(rng, (70, 75, 80))
    for variant in present:
        price = regular[variant.size]
        reduced = {"price": price * share // 10000 * 100 + 99, "list_price": price}
        db.update(
            "variants", variant.id, **reduced if variant.color == cleared else {"price": price, "list_price": None}
        )
    db.update("products", product.id, on_sale=1)
    refresh_product(db, product.id)
    return regular


def _regular_prices(page: Page) -> dict[str, str]:
    """By size, from a product's page."""
    return {
        row["Size"]: str(variant_field(page, row, "Price").states["value"])
        for row in read_table(page, "Variants")
        if not page.find("textbox", f"Former price: {row['SKU']}", within=page.find("table", "Variants")).states.get(
            "value"
        )
    }


@template(family="admin-expert-new-color", kind="mutate", tags=TAGS)
def add_color_at_regular_prices(world: World, rng: Random) -> Task:
    """Add a color to two products. The form suggests a clearance price, and the regular one depends on the size."""
    db = world["shop"]
    ranges = products(world, f"enabled AND NOT on_sale AND NOT instr(p.name, '\"') AND p.id IN ({_FULL_RANGES})")
    chosen = draw_several(rng, ranges, 2)
    prices = {product: _reprice(world, rng, product) for product in chosen}
    taken = {variant.color for product in chosen for variant in variants(db, product.id)}
    color = draw(rng, [each for each in option_values(db, "color") if each not in taken])
    count = rng.randint(6, 40)

    def generate(page: Page, sizes: Iterable[str], price: str) -> Steps:
        yield page.click("link", "Add variants")
        for name in (*sizes, color):
            yield page.click("checkbox", name)
        yield from enter(page, {"Price": price, "Quantity": count})
        yield page.click("button", "Generate variants")

    def solve(page: Page, as_suggested: bool = False) -> Steps:
        for product in chosen:
            yield from open_product(page, product)
            regular = _regular_prices(page)
            for price in dict.fromkeys(regular.values()):
                sizes = [size for size, each in regular.items() if each == price]
                yield from generate(page, sizes, "" if as_suggested else price)

    def correcting_afterwards(page: Page) -> Steps:
        for product in chosen:
            yield from open_product(page, product)
            regular = _regular_prices(page)
            yield from generate(page, regular, "")
            for variant in variants_where(page, having(Color=color)):
                yield page.type(variant_field(page, variant, "Price"), text=regular[variant["Size"]])
            yield page.click("button", "Save product")

    lowest = [{min(variant.price for variant in variants(db, product.id))} for product in chosen]
    return Task(
        goal=draw_goal(rng, NEW_COLOR, first=chosen[0].name, second=chosen[1].name, color=color, count=count),
        user=staff(world, rng, "products"),
        max_steps=130,
        checks=[
            Inserted("shop.variants", product_id=product.id, size=size, color=color, price=price, stock=count)
            for product, regular in prices.items()
            for size, price in regular.items()
        ],
        premises=[
            *(premise for product in chosen for premise in plainly_named(world, product)),
            Clause("regular prices", right=[{*regular.values()} for regular in prices.values()], without=lowest),
        ],
        reads=[rows_of("products", chosen)],
        solution=solve,
        other_solutions=[correcting_afterwards],
        decoy=partial(solve, as_suggested=True),
    )
