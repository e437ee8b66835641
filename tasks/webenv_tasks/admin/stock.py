"""Looking up stock, and changing it."""

from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Clause, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Number, Record, SetOf, Text, Updated
from webenv_sites.admin.lookups import shelves
from webenv_sites.shop.catalogue import option_values, variants
from webenv_tasks.admin.product_steps import (
    add_stock,
    look_up_sku,
    mark_out_of_stock,
    open_product,
    variant_field,
    variants_where,
)
from webenv_tasks.admin.records import plainly_named, product_with_options, staff
from webenv_tasks.admin.selections import Conditions
from webenv_tasks.admin.steps import act_on, having, narrow, open_list, search
from webenv_tasks.kit import draw, draw_several, is_impossible, read_table
from webenv_tasks.shop.catalog_planting import run_out

LOW_STOCK = (
    "Which variants in the {category} category have {quantity} in stock? Give their own SKUs, enabled or not.",
    "For a stock check, list the SKU of every variant in the category {category} with {quantity} left, including any"
    " of disabled products.",
    "Go through the inventory of the {category} category, disabled products too. Which SKUs have {quantity} on hand?",
)


@template(family="admin-stock-lookup", kind="answer", version=2, tags=[ERRAND])
def variants_with_quantity(world: World, rng: Random) -> Task:
    """List the SKUs of a category that have a given quantity, or one within a range."""
    (category_id, category), least = draw(rng, shelves(world["shop"]).items()), rng.randint(1, 9)
    most = least + rng.choice([0, 0, 1, 2])
    shop = world["shop"]
    sql = "SELECT v.sku, stock, product_id, category_id FROM products p JOIN variants v ON product_id = p.id"
    related = shop.all(f"{sql} WHERE category_id = ?", category_id)
    related += shop.all(f"{sql} WHERE category_id != ? AND stock = ? LIMIT 3", category_id, least)
    bounds: Conditions = {f"exactly {least}": lambda row: row.stock == least}
    if most > least:
        bounds = {f"at least {least}": lambda row: row.stock >= least, f"at most {most}": lambda row: row.stock <= most}
    chosen = Selection(
        sorted(related, key=lambda row: row.sku), {category: lambda row: row.category_id == category_id, **bounds}
    )
    skus = [row.sku for row in chosen.rows]
    shop.update("products", draw(rng, chosen.rows).product_id, enabled=0)
    enabled = [row.sku for row in chosen.rows if shop.find("products", id=row.product_id, enabled=1)]
    has_one_more = any(row.category_id == category_id and row.stock == most + 1 for row in related)

    def solve(page: Page, most: int = most) -> Steps:
        yield from open_list(page, "Inventory", {"Quantity from": least, "Quantity to": most, "Category": category})
        shown = [row["SKU"] for row in read_table(page, "Inventory")]
        yield page.answer("\n".join(shown), evidence=shown)

    exact = f"a quantity of exactly {least}"
    quantity = exact if least == most else f"a quantity of at least {least} and at most {most}"
    return Task(
        goal=draw_goal(rng, LOW_STOCK, category=category, quantity=quantity),
        user=staff(world, rng, "catalog"),
        checks=[Answer(SetOf(skus[:8]))],
        premises=[
            chosen,
            Clause("enabled or not|disabled products", skus, enabled),
            Require("a few have, and another has one more", len(skus) <= 8 and has_one_more),
        ],
        reads=[Rows("shop.categories", category_id)],
        solution=solve,
        decoy=partial(solve, most=most + 1),
    )


ONE_VARIANT = (
    'What are the SKU and the quantity in stock of "{name}" in size {size} and the color {color}?',
    'A customer asks for "{name}" in {color}, size {size}. Tell me that variant\'s SKU and its quantity.',
    'Look up the {color} one of "{name}" in size {size}. I need its own SKU and the quantity that we hold.',
)


@template(family="admin-stock-lookup", kind="answer", version=2, tags=[ERRAND])
def variant_stock(world: World, rng: Random) -> Task:
    """Read the SKU and quantity of one size and colour. The product may not come in that colour."""
    product, impossible = product_with_options(world, rng), is_impossible(rng)
    offered = variants(world["shop"], product.id)
    other = offered[0]
    variant = draw(rng, [each for each in offered if each.size != other.size and each.color != other.color])
    chosen = Selection(
        offered,
        {
            f"size {variant.size}": lambda each: each.size == variant.size,
            variant.color: lambda each: each.color == variant.color,
        },
        one=True,
    )
    lacking = [color for color in option_values(world["shop"], "color") if all(color != each.color for each in offered)]
    color = draw(rng, lacking) if impossible else variant.color

    def solve(page: Page, size: str = variant.size, color: str = color) -> Steps:
        yield from open_product(page, product)
        rows = read_table(page, "Variants")
        for row in rows:
            if (row["Size"], row["Color"]) == (size, color):
                yield page.answer(f"SKU: {row['SKU']}\nquantity: {row['Quantity']}", evidence=[row["SKU"]])
        yield page.give_up(evidence=[row["SKU"] for row in rows])

    sku, quantity = (None, None) if impossible else (variant.sku, variant.stock)
    return Task(
        goal=draw_goal(rng, ONE_VARIANT, name=product.name, size=variant.size, color=color),
        user=staff(world, rng, "catalog"),
        checks=[Answer(Record(SKU=Text(sku), quantity=Number(quantity)))],
        premises=[*plainly_named(world, product), *([] if impossible else [chosen])],
        reads=[Rows("shop.products", product.id)],
        solution=solve,
        decoy=partial(solve, size=other.size, color=other.color),
    )


DELIVERY = (
    'A delivery of "{name}" has come in: {first}, and {second}. Add them to the quantities that we hold, and make sure'
    " that both are marked In stock.",
    'Book in new stock of "{name}" on top of what is there: {first}, and {second}. Both should end up with the stock'
    " status In stock.",
    'We received more of "{name}": {first}, and {second}. Raise their quantities by that much, and see that neither is'
    " left as Out of stock.",
)


@template(family="admin-change-stock", kind="mutate", version=2, tags=[ERRAND])
def receive_stock(world: World, rng: Random) -> Task:
    """Add a delivery to the quantities of two variants, of which one is sold out."""
    product = product_with_options(world, rng)
    shop = world["shop"]
    emptied, held = draw_several(rng, [variant for variant in variants(shop, product.id)[1:] if variant.stock], 2)
    run_out(world, emptied)
    (sold_out,) = shop.find("variants", id=emptied.id)
    received = {variant: rng.randint(2, 30) * 2 for variant in rng.sample([sold_out, held], 2)}

    def solve(page: Page, marking: bool = True) -> Steps:
        yield from open_product(page, product)
        for variant, count in received.items():
            (shown,) = variants_where(page, having(Size=variant.size, Color=variant.color))
            yield from add_stock(page, shown, count)
            if (status := variant_field(page, shown, "Stock status")).states["value"] != "In stock" and marking:
                yield page.select(status, "In stock")
        yield page.click("button", "Save product")

    first, second = (f"{count} units in {each.color}, size {each.size}" for each, count in received.items())
    return Task(
        goal=draw_goal(rng, DELIVERY, name=product.name, first=first, second=second),
        user=staff(world, rng, "products"),
        checks=[Updated("shop.variants", each.id, stock=each.stock + n, in_stock=1) for each, n in received.items()],
        premises=[
            *plainly_named(world, product),
            Clause("Add them|on top of|by that much", held.stock + received[held], received[held]),
            Clause("In stock|Out of stock", 1, sold_out.in_stock),
        ],
        reads=[Rows("shop.products", product.id)],
        solution=solve,
        decoy=partial(solve, marking=False),
    )


SOLD_OUT = (
    'Set the stock status of every {color} variant of "{name}" to Out of stock. Leave the quantities as they are.',
    'The {color} batch of "{name}" is being recalled. Mark it Out of stock in all sizes, without touching the'
    " quantities or the other colors.",
    'Stop selling "{name}" in {color}: each of its sizes should have the stock status Out of stock, and keep its'
    " quantity.",
)


@template(family="admin-change-stock", kind="mutate", tags=[ERRAND])
def mark_color_sold_out(world: World, rng: Random) -> Task:
    """Mark all sizes of one colour out of stock."""
    product = product_with_options(world, rng)
    selling = [
        each for each in variants(world["shop"], product.id) if each.available or (each.in_stock and each.restock_on)
    ]
    color, other = draw_several(rng, dict.fromkeys(variant.color for variant in selling), 2)
    chosen = Selection(selling, {color: lambda variant: variant.color == color})

    def solve(page: Page, color: str = color) -> Steps:
        yield from search(page, "Inventory", (yield from look_up_sku(page, product)))
        yield from narrow(page, {"Color": color})
        yield from act_on(page, "Mark out of stock")

    def in_editor(page: Page) -> Steps:
        yield from mark_out_of_stock(page, product, having(Color=color))

    return Task(
        goal=draw_goal(rng, SOLD_OUT, name=product.name, color=color),
        user=staff(world, rng, "products"),
        checks=[Updated("shop.variants", variant.id, in_stock=0) for variant in chosen.rows],
        premises=[*plainly_named(world, product), chosen],
        reads=[Rows("shop.products", product.id)],
        solution=solve,
        other_solutions=[in_editor],
        decoy=partial(solve, color=other),
    )
