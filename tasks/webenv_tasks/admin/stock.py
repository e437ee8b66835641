"""Looking up stock, and changing it."""

from functools import partial
from random import Random

from webenv.premises import Given
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Number, Record, SetOf, Text, Updated
from webenv_sites.admin.lookups import option_values, shelves
from webenv_sites.shop.catalogue import variants
from webenv_tasks.admin.product_steps import mark_out_of_stock, open_product
from webenv_tasks.admin.records import plainly_named, product_with_options, staff
from webenv_tasks.admin.steps import act_on, narrow, open_list, search
from webenv_tasks.kit import draw, draw_several, is_impossible, read_table

LOW_STOCK = (
    "Which variants in the {category} category have {quantity} in stock? Give their own SKUs, enabled or not.",
    "For a stock check, list the SKU of every variant in the category {category} with {quantity} left, including any"
    " of disabled products.",
    "Go through the inventory of the {category} category, disabled products too. Which SKUs have {quantity} on hand?",
)


@template(family="admin-stock-lookup", kind="answer")
def variants_with_quantity(world: World, rng: Random) -> Task:
    """List the SKUs of a category that have a given quantity, or one within a range."""
    (category_id, category), least = draw(rng, shelves(world["shop"]).items()), rng.randint(1, 9)
    most = least + rng.choice([0, 0, 1, 2])
    where = "category_id = ? AND stock BETWEEN ? AND ?"
    sql = f"SELECT v.sku FROM products p JOIN variants v ON product_id = p.id WHERE {where}"
    skus, wider = (world["shop"].column(f"{sql} ORDER BY v.id", category_id, least, top) for top in (most, most + 1))

    def solve(page: Page, most: int = most) -> Steps:
        yield from open_list(page, "Inventory", {"Quantity from": least, "Quantity to": most, "Category": category})
        shown = [row["SKU"] for row in read_table(page, "Inventory")]
        yield page.answer("\n".join(shown), evidence=shown)

    exact = f"a quantity of exactly {least}"
    quantity = exact if least == most else f"a quantity of at least {least} and at most {most}"
    return Task(
        goal=rng.choice(LOW_STOCK).format(category=category, quantity=quantity),
        user=staff(world, rng, "catalog"),
        checks=[Answer(SetOf(skus[:8]))],
        premises=[Given("a few have, and another has one more", 1 <= len(skus) <= 8 and len(skus) < len(wider))],
        solution=solve,
        decoy=partial(solve, most=most + 1),
    )


ONE_VARIANT = (
    'What are the SKU and the quantity in stock of "{name}" in size {size} and the color {color}?',
    'A customer asks for "{name}" in {color}, size {size}. Tell me that variant\'s SKU and its quantity.',
    'Look up the {color} one of "{name}" in size {size}. I need its own SKU and the quantity that we hold.',
)


@template(family="admin-stock-lookup", kind="answer")
def variant_stock(world: World, rng: Random) -> Task:
    """Read the SKU and quantity of one size and colour. The product may not come in that colour."""
    product, impossible = product_with_options(world, rng), is_impossible(rng)
    offered = variants(world["shop"], product.id)
    variant, other = draw_several(rng, offered, 2)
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
        goal=rng.choice(ONE_VARIANT).format(name=product.name, size=variant.size, color=color),
        user=staff(world, rng, "catalog"),
        checks=[Answer(Record(SKU=Text(sku), quantity=Number(quantity)))],
        premises=plainly_named(world, product),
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


@template(family="admin-change-stock", kind="mutate")
def receive_stock(world: World, rng: Random) -> Task:
    """Add a delivery to the quantities of two variants, of which one may have been sold out."""
    product = product_with_options(world, rng)
    offered = variants(world["shop"], product.id)
    lowest = min(offered, key=lambda variant: variant.stock)
    other = draw(rng, [variant for variant in offered if variant.stock and variant != lowest])
    received = {variant: rng.randint(2, 30) * 2 for variant in rng.sample([lowest, other], 2)}

    def solve(page: Page, adding: bool = True) -> Steps:
        yield from open_product(page, product)
        for variant, count in received.items():
            box = page.find("spinbutton", f"Quantity: {variant.sku}")
            yield page.type(box, text=str(count + adding * int(box.states["value"])))
            if (status := page.find("combobox", f"Stock status: {variant.sku}")).states["value"] != "In stock":
                yield page.select(status, "In stock")
        yield page.click("button", "Save product")

    first, second = (f"{count} units in {each.color}, size {each.size}" for each, count in received.items())
    return Task(
        goal=rng.choice(DELIVERY).format(name=product.name, first=first, second=second),
        user=staff(world, rng, "products"),
        checks=[Updated("shop.variants", each.id, stock=each.stock + n, in_stock=1) for each, n in received.items()],
        premises=plainly_named(world, product),
        solution=solve,
        decoy=partial(solve, adding=False),
    )


SOLD_OUT = (
    'Set the stock status of every {color} variant of "{name}" to Out of stock. Leave the quantities as they are.',
    'The {color} batch of "{name}" is being recalled. Mark it Out of stock in all sizes, without touching the'
    " quantities or the other colors.",
    'Stop selling "{name}" in {color}: each of its sizes should have the stock status Out of stock, and keep its'
    " quantity.",
)


@template(family="admin-change-stock", kind="mutate")
def mark_color_sold_out(world: World, rng: Random) -> Task:
    """Mark all sizes of one colour out of stock."""
    product = product_with_options(world, rng)
    selling: dict[str, list[Row]] = {}
    for variant in variants(world["shop"], product.id):
        if variant.in_stock:
            selling.setdefault(variant.color, []).append(variant)
    color, other = draw_several(rng, selling, 2)

    def solve(page: Page, color: str = color) -> Steps:
        yield from search(page, "Inventory", product.sku)
        yield from narrow(page, {"Color": color})
        yield from act_on(page, "Mark out of stock")

    def in_editor(page: Page) -> Steps:
        yield from mark_out_of_stock(page, product, selling[color])

    return Task(
        goal=rng.choice(SOLD_OUT).format(name=product.name, color=color),
        user=staff(world, rng, "products"),
        checks=[Updated("shop.variants", variant.id, in_stock=0) for variant in selling[color]],
        premises=plainly_named(world, product),
        solution=solve,
        other_solutions=[in_editor],
        decoy=partial(solve, color=other),
    )
