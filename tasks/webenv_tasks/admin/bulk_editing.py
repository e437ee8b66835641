"""Changing many products or variants at once, when they fill more than a page."""

from datetime import date, timedelta
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Clause, Incidental, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Impossible, Updated
from webenv_sites.admin.grid.grid import PAGE_SIZES
from webenv_sites.kit import url
from webenv_sites.kit.money import dollars
from webenv_sites.shop.catalogue import variants
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.admin.product_steps import select_matching, tick, update_attributes
from webenv_tasks.admin.records import products, staff
from webenv_tasks.admin.selections import Conditions
from webenv_tasks.admin.steps import Cells, having, open_list, open_row
from webenv_tasks.kit import draw, draw_several, is_impossible, spoken
from webenv_tasks.shop.catalog_planting import restock_days, run_out

_STRAYS = """
SELECT DISTINCT c.id, c.name, proper.id AS proper_id, proper.name AS proper
FROM misfiled_products JOIN products p ON p.id = product_id JOIN categories c ON c.id = category_id
    JOIN categories proper ON proper.id = proper_category_id ORDER BY 1, 3
"""


def _leave_filtered(world: World, username: str, path: str, **filters: object) -> None:
    """Have a member of staff's list open with filters from some earlier work."""
    (member,) = world["shop"].find("staff", username=username)
    world["shop"].delete("grid_states", staff_id=member.id, path=path)
    world["shop"].insert("grid_states", staff_id=member.id, path=path, address=url(path, **filters))


REFILE = (
    "Some products that belong in the {proper} category have been filed under {category}. Move all of those to"
    " {proper}, disabled ones too.",
    "Go through the {category} category, disabled products included, and recategorize as {proper} whatever really is"
    " that kind of product.",
    "Shoppers keep coming across {proper} in the {category} category. Give each such product the category {proper},"
    " whether it is enabled or not.",
)


@template(family="admin-refile-products", kind="mutate", tags=[ERRAND])
def refile_products(world: World, rng: Random) -> Task:
    """Find the products that are on the wrong shelf, over several pages of a list, and move them."""
    shop = world["shop"]
    shelf = draw(rng, shop.all(_STRAYS))
    tidy = "category_id = ? AND p.id NOT IN (SELECT product_id FROM misfiled_products)"
    added = draw_several(rng, products(world, tidy, shelf.proper_id), 2)
    for product, enabled in zip(added, (0, 1), strict=True):
        shop.update("products", product.id, category_id=shelf.id, enabled=enabled)
        shop.insert("misfiled_products", product_id=product.id, proper_category_id=shelf.proper_id)
        refresh_product(shop, product.id)
    strays = {each.product_id for each in shop.find("misfiled_products", proper_category_id=shelf.proper_id)}
    listed = sorted(products(world, "category_id = ?", shelf.id), key=lambda each: each.name.casefold())
    chosen = Selection(listed, {f"{shelf.proper}|that belong|whatever really": lambda each: each.id in strays})

    def is_stray(row: Cells) -> bool:
        """A solution has no common sense, so it is handed what an agent tells from a name."""
        return any(row["Name"] == each.name for each in chosen.rows)

    def solve(page: Page, per_page: str = "", only_enabled: bool = False) -> Steps:
        yield from open_list(page, "Products", {"Category": shelf.name, "Status": "Enabled" if only_enabled else ""})
        if per_page:
            yield page.select("Per page", per_page)
        yield from tick(page, is_stray)
        yield from update_attributes(page, {"Category": shelf.proper})

    pages = {listed.index(each) // PAGE_SIZES[0] for each in chosen.rows}
    return Task(
        goal=draw_goal(rng, REFILE, category=shelf.name, proper=shelf.proper),
        user=staff(world, rng, "products"),
        max_steps=50,
        checks=[Updated("shop.products", each.id, category_id=shelf.proper_id) for each in chosen.rows],
        premises=[
            chosen,
            Clause("disabled|enabled or not", chosen.rows, [each for each in chosen.rows if each.enabled]),
            Require("they are on several pages", len(pages) > 1),
        ],
        reads=[Rows("shop.categories", shelf.id)],
        solution=solve,
        other_solutions=[partial(solve, per_page="100")],
        decoy=partial(solve, only_enabled=True),
    )


REPRICE = (
    "Raise by {amount} the price of every enabled product in the {category} category that is not on sale and is listed"
    " at {least} or more. That goes for all of a product's variants.",
    "In the {category} category, products that are listed at {least} or more go up by {amount}, in every variant. Leave"
    " out those that are disabled or on sale.",
    "Our supplier's prices have risen. Add {amount} to each variant's price for the enabled products in the {category}"
    " category whose listed price is at least {least}, except those on sale.",
)


@template(family="admin-bulk-prices", kind="mutate", tags=[ERRAND])
def raise_prices_in_bulk(world: World, rng: Random) -> Task:
    """Raise the prices of more than a page of products. The list opens with a filter left over from earlier work."""
    shop, impossible = world["shop"], is_impossible(rng)
    user = staff(world, rng, "products", allowed=not impossible, seeing="catalog")
    one_price = "SELECT category_id FROM products JOIN product_summaries ON product_id = id GROUP BY 1"
    category_id = draw(rng, shop.column(f"{one_price} HAVING count(*) >= 45 AND max(max_price - min_price) = 0"))
    goods = sorted(products(world, "category_id = ?", category_id), key=lambda each: each.name.casefold())
    offered = {product.id: variants(shop, product.id) for product in goods}
    prices = {product.id: offered[product.id][0].price for product in goods}
    least = sorted(prices.values())[rng.randint(5, 15)] // 100 * 100
    amount = draw(rng, [50, 75, 100, 150, 200, 250] if least < 3000 else [300, 400, 500, 750])
    retired = draw(rng, [each for each in goods if prices[each.id] >= least and not each.on_sale])
    shop.update("products", retired.id, enabled=0)
    conditions: Conditions = {
        "enabled|disabled": lambda each: each.enabled and each != retired,
        "on sale": lambda each: not each.on_sale,
        dollars(least): lambda each: prices[each.id] >= least,
    }
    chosen = Selection(goods, conditions)
    _leave_filtered(world, user, "/products", brand=draw(rng, chosen.rows).brand)

    def solve(page: Page, all_pages: bool = True) -> Steps:
        filters = {"Price from": dollars(least), "Category": goods[0].category, "Status": "Enabled", "On sale": "No"}
        yield from open_list(page, "Products", filters)
        if not page.has("button", "Update attributes"):
            yield from open_row(page, having(Status="Enabled"))
            yield page.give_up(evidence=["does not allow you to change products"])
        yield from select_matching(page) if all_pages else [page.click("checkbox", "Select all")]
        yield from update_attributes(
            page, {"Price change": "Raise by an amount", "Amount or percentage": dollars(amount)}
        )

    concerned = [variant for product in chosen.rows for variant in offered[product.id]]
    raised = [Updated("shop.variants", variant.id, price=variant.price + amount) for variant in concerned]
    return Task(
        goal=draw_goal(rng, REPRICE, category=goods[0].category, least=dollars(least), amount=dollars(amount)),
        user=user,
        max_steps=40,
        checks=[Impossible()] if impossible else raised,
        premises=[
            chosen,
            Require("they fill more than a page", len(chosen.rows) > PAGE_SIZES[0]),
        ],
        reads=[Rows("shop.categories", category_id)],
        solution=solve,
        decoy=partial(solve, all_pages=False),
    )


POSTPONE = (
    "The shipment from {brand} is late. Every {brand} variant that is on back order and due on or before {last} is now"
    " due on {new}. Change those restock dates.",
    "Set the restock date to {new} for each back-ordered variant of the brand {brand} that we expect on or before"
    " {last}. Later ones keep their dates.",
    "{brand} has told us that all that was due on or before {last} will now come on {new}. In the inventory, move the"
    " restock dates of its variants on back order accordingly.",
)


def _supplied(world: World, brand_id: int) -> list[Row]:
    sql = "SELECT v.*, brand_id FROM variants v JOIN products p ON p.id = product_id"
    return world["shop"].all(f"{sql} WHERE brand_id = ? OR restock_on NOT NULL ORDER BY v.sku", brand_id)


@template(family="admin-back-orders", kind="mutate", tags=[ERRAND])
def postpone_back_orders(world: World, rng: Random) -> Task:
    """Move the restock dates of a brand's back orders. A variant that is in stock has such a date too, which stays."""
    shop = world["shop"]
    large = "SELECT brand_id FROM products JOIN variants ON product_id = products.id GROUP BY 1 HAVING count(*) > 150"
    brand = draw(rng, shop.all(f"SELECT * FROM brands WHERE id IN ({large}) ORDER BY id"))
    days = restock_days()
    cut = rng.randint(15, 30)
    last, new = date.fromisoformat(days[cut]), date.fromisoformat(days[cut]) + timedelta(rng.randint(3, 25))
    stocked = [each for each in _supplied(world, brand.id) if each.brand_id == brand.id and each.stock]
    low, on_the_day, later, *sooner = draw_several(rng, stocked, rng.randint(23, 28))
    shop.update("variants", low.id, restock_on=draw(rng, days[:cut]))
    run_out(world, on_the_day, days[cut])
    run_out(world, later, days[cut + 1])
    for variant in sooner:
        run_out(world, variant, draw(rng, days[:cut]))
    conditions: Conditions = {
        brand.name: lambda each: each.brand_id == brand.id,
        "on back order|back-ordered": lambda each: each.in_stock and not each.stock,
        spoken(last): lambda each: each.restock_on <= str(last),
    }
    chosen = Selection([each for each in _supplied(world, brand.id) if each.restock_on], conditions)
    alike = shop.value("SELECT count(*) FROM brands WHERE instr(lower(name), lower(?))", brand.name)

    def solve(page: Page, status: str = "On back order", by_page: bool = False) -> Steps:
        yield from open_list(page, "Inventory", {"Brand": brand.name, "Stock status": status, "Restock to": last})
        yield from tick(page) if by_page else select_matching(page)
        yield from update_attributes(page, {"Restock date": new})

    return Task(
        goal=draw_goal(rng, POSTPONE, brand=brand.name, last=spoken(last), new=spoken(new)),
        user=staff(world, rng, "products"),
        max_steps=40,
        checks=[Updated("shop.variants", each.id, restock_on=str(new)) for each in chosen.rows],
        premises=[
            chosen,
            Require("no other brand's name holds it", alike == 1),
            Incidental(spoken(new), because="it is the date to enter"),
        ],
        reads=[Rows("shop.brands", brand.id)],
        solution=solve,
        other_solutions=[partial(solve, by_page=True)],
        decoy=partial(solve, status=""),
    )
