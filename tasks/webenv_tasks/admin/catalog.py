"""Switching products on and off, and adding products and variants."""

from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Absent, Clause, Incidental, Require, Selection, Settled
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import ANY, Impossible, Inserted, SameText, Updated
from webenv_sites.kit import match_words
from webenv_sites.kit.money import dollars
from webenv_sites.kit.prose import series
from webenv_sites.shop.catalogue import option_values, variants
from webenv_tasks.admin.product_steps import open_product
from webenv_tasks.admin.records import plainly_named, product_with_options, products, sibling, some_product, staff
from webenv_tasks.admin.steps import RowTest, act_on, go_to, having, open_list, search
from webenv_tasks.kit import draw, draw_several, enter, find_in_pages, is_impossible, read_table

DISABLE = (
    'Disable "{name}", so that shoppers no longer see it.',
    'There is a quality problem with "{name}". Take it off the storefront by disabling it, and change nothing else.',
    '"{name}" must not show in the shop for now. Switch the product to Disabled, without deleting it.',
)


@template(family="admin-product-flags", kind="mutate", tags=[ERRAND])
def disable_product(world: World, rng: Random) -> Task:
    """Disable a product, and not one like it. The brand may have no such product."""
    shown, impossible = some_product(world, rng), is_impossible(rng)
    other, name = sibling(world, rng, shown), shown.name
    read = Rows("shop.products", shown.id)
    if impossible:
        rival = draw(rng, products(world, "category_id = ? AND brand_id != ?", shown.category_id, shown.brand_id))
        name = name.replace(shown.brand, rival.brand)
        read = Rows("shop.products", where=f"brand_id = {rival.brand_id}", columns=["name"])

    def solve(page: Page, name: str = name) -> Steps:
        yield from search(page, "Products", name)
        if impossible:
            yield page.give_up(evidence=[page.find("status", containing(" found")).name])
        yield from find_in_pages(page, "link", name)
        yield from act_on(page, "Disable", having(Name=name))

    def in_editor(page: Page) -> Steps:
        yield from open_product(page, shown)
        yield page.click("checkbox", "Enabled")
        yield page.click("button", "Save product")

    alike = world["shop"].value(
        "SELECT count(*) FROM product_search(?)", f"{{name former_name}}: ({match_words(name)})"
    )
    return Task(
        goal=draw_goal(rng, DISABLE, name=name),
        user=staff(world, rng, "products"),
        checks=[Impossible() if impossible else Updated("shop.products", shown.id, enabled=0)],
        premises=[Require("no name has all its words", not alike)] if impossible else plainly_named(world, shown),
        extras=False,
        reads=[read],
        solution=solve,
        other_solutions=[] if impossible else [in_editor],
        decoy=partial(solve, name=other.name),
    )


ON_SALE = (
    "Put every {brand} product in the {category} category on sale. Only turn on On sale; the prices stay as they are.",
    "We are promoting {brand} this week. Mark all of its products in the category {category} as On sale, without"
    " changing any price.",
    "In the {category} category, switch On sale on for each product of the brand {brand}. Leave prices alone.",
)


@template(family="admin-product-flags", kind="mutate", version=2, tags=[ERRAND])
def put_brand_on_sale(world: World, rng: Random) -> Task:
    """Put a brand's products of one category on sale."""
    example = some_product(world, rng)
    related = products(world, "category_id = ? OR brand_id = ?", example.category_id, example.brand_id)
    chosen = Selection(
        sorted(related, key=lambda each: each.name.casefold()),
        {
            example.brand: lambda each: each.brand == example.brand,
            example.category: lambda each: each.category == example.category,
        },
        result=lambda found: [each.name for each in found if not each.on_sale],
    )
    wanted = chosen.rows
    other_brands = {each.brand for each in related} - {example.brand}

    def solve(page: Page, is_meant: RowTest | None = None) -> Steps:
        yield from open_list(page, "Products", {"Brand": example.brand, "Category": example.category})
        yield from act_on(page, "Put on sale", is_meant)

    return Task(
        goal=draw_goal(rng, ON_SALE, brand=example.brand, category=example.category),
        user=staff(world, rng, "products"),
        checks=[Updated("shop.products", each.id, on_sale=1) for each in wanted],
        premises=[
            chosen,
            Require("they are several, and fit on a page", len(chosen.result) >= 3 and len(wanted) <= 20),
            Require("none is disabled", all(each.enabled for each in wanted)),
            Require("no other brand's name holds it", all(example.brand not in brand for brand in other_brands)),
        ],
        reads=[Rows("shop.categories", example.category_id)],
        solution=solve,
        decoy=partial(solve, is_meant=lambda row: row["Name"] == chosen.result[0]),
    )


NEW_PRODUCT = (
    'Create an enabled product named "{name}": brand {brand}, category {category}, size {size}, color {color}, {price},'
    ' with {stock} in stock. Its only specification is "{specification}".',
    'We have {stock} units of a new {brand} item, "{name}", in {color} and size {size}. List it, enabled, in the'
    ' {category} category at {price}, with the one specification "{specification}".',
    'Add "{name}" by {brand} to the category {category}, visible to shoppers. It comes in size {size} and the color'
    ' {color}, costs {price}, and we hold {stock}. Under specifications, put just "{specification}".',
)
GARMENTS = {
    "Men's Hoodies": "Men's Zip Hoodie",
    "Women's Hoodies": "Women's Cropped Hoodie",
    "Men's Jackets": "Men's Field Jacket",
    "Women's Jackets": "Women's Quilted Jacket",
    "Men's T-Shirts": "Men's Pocket Tee",
    "Women's T-Shirts": "Women's Boxy Tee",
    "Dresses": "Wrap Dress",
}
LINES = ("Bramble", "Tidepool", "Kestrel", "Foxglove", "Saltmarsh", "Wayfarer")
IN_STOCK = Incidental("in stock", because="it is the quantity to enter")


@template(family="admin-create-product", kind="mutate", version=2, tags=[ERRAND])
def create_product(world: World, rng: Random) -> Task:
    """Create a product with one size and colour. Its SKU and description are left open."""
    category = draw(rng, GARMENTS)
    like = draw(rng, products(world, "c.name = ?", category))
    name, material = f"{like.brand} {draw(rng, LINES)} {GARMENTS[category]}", draw(rng, ["Linen", "Hemp", "Cotton"])
    (size, other), color = (
        draw_several(rng, ["XS", "S", "M", "L", "XL"], 2),
        draw(rng, option_values(world["shop"], "color")),
    )
    price, stock, specification = (
        rng.randint(19, 120) * 100 + rng.choice([0, 50, 99]),
        rng.randint(5, 90),
        f"Material: {material}",
    )

    def solve(page: Page, size: str = size) -> Steps:
        yield from go_to(page, "Products")
        yield page.click("link", "New product")
        yield from enter(page, {"Brand": like.brand, "Name": name, "Category": category, "Price": dollars(price)})
        yield from enter(page, {"Quantity": stock, "Size": size, "Color": color, "Specifications": specification})
        yield page.click("button", "Create product")

    created = Inserted(
        "shop.products",
        Inserted("shop.variants", size=size, color=color, price=price, stock=stock, sku=ANY),
        Inserted("shop.product_specs", name=SameText("Material"), value=SameText(material)),
        name=SameText(name),
        brand_id=like.brand_id,
        category_id=like.category_id,
        enabled=1,
        sku=ANY,
        description=ANY,
    )
    facts = {"size": size, "color": color, "price": dollars(price), "stock": stock, "specification": specification}
    return Task(
        goal=draw_goal(rng, NEW_PRODUCT, name=name, brand=like.brand, category=category, **facts),
        user=staff(world, rng, "products"),
        checks=[created],
        premises=[Absent("shop.products", name=name), Settled(specification, because="it is to be typed"), IN_STOCK],
        reads=[Rows("shop.products", where=f"brand_id = {like.brand_id}", columns=["name"])],
        solution=solve,
        decoy=partial(solve, size=other),
    )


def generate(page: Page, ticks: Sequence[str], price: int, stock: int) -> Steps:
    """From a product's page."""
    yield page.click("link", "Add variants")
    for value in ticks:
        yield page.click("checkbox", value)
    yield from enter(page, {"Price": dollars(price), "Quantity": stock})
    yield page.click("button", "Generate variants")


def new_variant(extended: Row, price: int, stock: int, **options: object) -> Inserted:
    return Inserted("shop.variants", product_id=extended.id, price=price, stock=stock, **options)


MORE_VARIANTS = (
    'Add the color {color} to "{name}" in the sizes {sizes} only, each at {price} with a quantity of {stock}.',
    '"{name}" now also comes in {color}, but just in {sizes}. Add those variants at {price}, with {stock} of each.',
    'We have {stock} each of "{name}" in {color}, sizes {sizes}. Create these variants to sell at {price}.',
)


@template(family="admin-add-variant", kind="mutate", version=2, tags=[ERRAND])
def add_color_to_product(world: World, rng: Random) -> Task:
    """Offer a product in another of the store's colours, in some of its sizes."""
    extended = product_with_options(world, rng)
    offered = variants(world["shop"], extended.id)
    color = draw(rng, [each for each in option_values(world["shop"], "color") if all(each != x.color for x in offered)])
    all_sizes = list(dict.fromkeys(variant.size for variant in offered))
    sizes = sorted(draw_several(rng, all_sizes, 2), key=all_sizes.index)
    price, stock = offered[0].price + rng.choice([0, 200, 500]), rng.randint(2, 12) * 5

    def solve(page: Page, sizes: Sequence[str] = sizes) -> Steps:
        yield from open_product(page, extended)
        yield from generate(page, [*sizes, color], price, stock)

    facts = {"color": color, "sizes": series(sizes), "price": dollars(price), "stock": stock}
    return Task(
        goal=draw_goal(rng, MORE_VARIANTS, name=extended.name, **facts),
        user=staff(world, rng, "products"),
        checks=[new_variant(extended, price, stock, size=size, color=color) for size in sizes],
        premises=[*plainly_named(world, extended), Clause(series(sizes), sizes, all_sizes)],
        reads=[Rows("shop.products", extended.id)],
        solution=solve,
        decoy=partial(solve, sizes=all_sizes),
    )


NEW_SIZE = (
    'Offer "{name}" in the new size "{size}", in every color that it has now, each at {price} with {stock} in stock.',
    'Our store has no size "{size}" yet. Add it, and make "{name}" available in it in all its present colors: {price}'
    " and a quantity of {stock} each.",
    'For each color of "{name}", we have {stock} units in a size that is new to us, "{size}". Add those variants at'
    " {price}.",
)


@template(family="admin-add-variant", kind="mutate", version=2, tags=[ERRAND])
def add_new_size(world: World, rng: Random) -> Task:
    """Add a size to the store, and then to a product in all its colours."""
    extended, size = product_with_options(world, rng, "XXL"), draw(rng, ["XXS", "3XL", "4XL", "L Tall", "S Petite"])
    offered = variants(world["shop"], extended.id)
    colors = list(dict.fromkeys(variant.color for variant in offered))
    price, stock = offered[-1].price + rng.choice([0, 200, 500]), rng.randint(2, 12) * 5

    def solve(page: Page, most: int | None = None) -> Steps:
        yield from go_to(page, "Sizes and colors")
        yield from enter(page, {"Attribute": "Size", "Value": size})
        yield page.click("button", "Add value")
        yield from open_product(page, extended)
        shown = list(dict.fromkeys(row["Color"] for row in read_table(page, "Variants")))
        yield from generate(page, [size, *shown[:most]], price, stock)

    return Task(
        goal=draw_goal(rng, NEW_SIZE, name=extended.name, size=size, price=dollars(price), stock=stock),
        user=staff(world, rng, "products"),
        checks=[
            Inserted("shop.option_values", attribute="size", value=SameText(size)),
            *(new_variant(extended, price, stock, size=SameText(size), color=color) for color in colors),
        ],
        premises=[
            *plainly_named(world, extended),
            Clause("every color|all its present colors|each color", colors, colors[:1]),
            IN_STOCK,
            Incidental("that is new to us", because="it describes the size, which the goal names"),
        ],
        reads=[Rows("shop.products", extended.id), Rows("shop.option_values", where="attribute = 'size'")],
        solution=solve,
        decoy=partial(solve, most=1),
    )
