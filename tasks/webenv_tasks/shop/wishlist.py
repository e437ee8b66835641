"""Keeping the wish list."""

from datetime import timedelta
from functools import partial
from itertools import product as pairs
from random import Random

from webenv.footprint import Rows
from webenv.observation import Element
from webenv.premises import Absent, Named, Require, Selection
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import START, stamp
from webenv_evaluators import Among, Deleted
from webenv_sites.kit.money import dollars
from webenv_tasks.kit import draw, draw_several, find_in_pages, read_cents
from webenv_tasks.shop.checks import on_wish_list
from webenv_tasks.shop.listings import (
    CHEAPEST_FIRST,
    DEAREST_FIRST,
    find_card,
    narrow,
    open_category,
    open_product,
    search,
    sort_by,
)
from webenv_tasks.shop.records import (
    as_listed,
    budgets,
    products,
    products_in,
    shelf,
    siblings,
    signed_in,
    wished_ids,
)
from webenv_tasks.shop.selecting import Conditions, draw_selection
from webenv_tasks.shop.steps import table_rows

WISH_NAMED = (
    'Put "{name}" on my wish list.',
    'I may buy "{name}" later. Save it to my wish list for now.',
    'Please find "{name}" and add it to my wish list.',
)


@template(family="shop-wishlist-add", kind="mutate", tags=[ERRAND])
def wish_for_product(world: World, rng: Random) -> Task:
    """Save a named product, and not its sibling of the same brand."""
    customer, goods = signed_in(world, rng), products_in(world, shelf(world, rng))
    product = draw(rng, goods)
    sibling = draw(rng, siblings(goods, product))

    def solve(page: Page, name: str = product.name) -> Steps:
        yield from open_product(page, name)
        yield page.click("button", "Add to wish list")

    def from_the_results(page: Page) -> Steps:
        yield from search(page, product.name)
        yield page.click((yield from find_in_pages(page, "button", f"Add to wish list: {product.name}")))

    return Task(
        goal=draw_goal(rng, WISH_NAMED, name=product.name),
        user=customer.username,
        checks=[on_wish_list(customer, product.id)],
        premises=[
            Named("shop.products", name=product.name),
            *(Absent("shop.wishlist_items", customer_id=customer.id, product_id=p.id) for p in (product, sibling)),
        ],
        reads=[Rows("shop.products", product.id)],
        solution=solve,
        other_solutions=[from_the_results],
        decoy=partial(solve, name=sibling.name),
    )


WISH_ANY = (
    "Add one product from the {category} category to my wish list. Any will do, if it costs {most} or less and is"
    " rated {rating} stars or higher.",
    "Pick a single item in the {category} category with a rating of at least {rating} and a price of no more than"
    " {most}, and save it to my wish list.",
    "My wish list needs exactly one new idea from the {category} category: {rating} stars or better, {most} at the"
    " outside.",
)


@template(family="shop-wishlist-add", kind="mutate", version=2, tags=[ERRAND])
def wish_for_any(world: World, rng: Random) -> Task:
    """Save any one product that is cheap enough and rated well enough."""
    customer, category = signed_in(world, rng), shelf(world, rng)
    goods = products_in(world, category)
    listed = as_listed(goods)

    def select(terms: tuple[int, float]) -> Selection[Row]:
        most, rating = terms
        conditions: Conditions = {
            dollars(most): lambda product: product.price <= most,
            f"{rating} stars|at least {rating}": lambda product: (product.rating or 0) >= rating,
        }
        return Selection(listed, conditions, one=True)

    # Sorting by price and taking the first must not do either.
    ratings = [rating for rating in (4.0, 4.3, 4.5) if (goods[0].rating or 0) < rating]
    options = pairs(budgets(goods), ratings)
    (most, rating), chosen = draw_selection(world, rng, options, select, lambda chosen: 2 <= len(chosen.rows) <= 8)
    wished = wished_ids(world, customer)

    def solve(page: Page, order: str = CHEAPEST_FIRST, good: bool = True) -> Steps:
        yield from open_category(page, category)
        yield from narrow(page, most=most)
        yield from sort_by(page, order)
        yield page.click((yield from find_card(page, lambda card: (card.rating >= rating) == good)).link)
        yield page.click("button", "Add to wish list")

    return Task(
        goal=draw_goal(rng, WISH_ANY, category=category.name, most=dollars(most), rating=rating),
        user=customer.username,
        checks=[on_wish_list(customer, Among(product.id for product in chosen.rows))],
        premises=[
            Require("nothing of the category is on the list yet", wished.isdisjoint(product.id for product in goods)),
            chosen,
        ],
        reads=[Rows("shop.categories", category.id)],
        solution=solve,
        other_solutions=[partial(solve, order=DEAREST_FIRST)],
        decoy=partial(solve, good=False),
    )


PRUNE = (
    "Remove everything that costs more than {limit} from my wish list, and keep the rest.",
    "My wish list has got out of hand. Take off each item whose price is above {limit}.",
    "Trim my wish list so that it keeps just the products priced at {limit} or less.",
)


@template(family="shop-wishlist-add", kind="mutate", tags=[ERRAND])
def prune_wish_list(world: World, rng: Random) -> Task:
    """Remove the dear items from a wish list, one by one or all at once."""
    customer, goods = signed_in(world, rng), products(world, "s.min_price = s.max_price AND p.created_at < '2025'")
    wishes = sorted(draw_several(rng, goods, rng.randint(8, 12)), key=lambda product: product.price)
    world["shop"].delete("wishlist_items", customer_id=customer.id)
    for product in wishes:
        added_at = stamp(START - timedelta(days=rng.randint(1, 150)))
        world["shop"].insert("wishlist_items", customer_id=customer.id, product_id=product.id, added_at=added_at)
    limit = draw(rng, budgets(wishes))
    chosen = Selection(wishes, {dollars(limit): lambda product: product.price > limit})
    dear = chosen.rows

    def rows_over(page: Page, limit: int) -> list[Element]:
        return [row for row in table_rows(page, "Wish list") if read_cents(row.cells[2]) > limit]

    def solve(page: Page, limit: int = limit) -> Steps:
        yield page.click("link", "Wish list")
        while rows := rows_over(page, limit):
            yield page.click("button", containing("Remove: "), within=rows[0])

    def all_at_once(page: Page) -> Steps:
        yield page.click("link", "Wish list")
        for place in range(len(rows_over(page, limit))):
            yield page.click("checkbox", within=rows_over(page, limit)[place])
        yield page.click("button", "Remove selected")
        yield page.click("button", "OK")

    return Task(
        goal=draw_goal(rng, PRUNE, limit=dollars(limit)),
        user=customer.username,
        max_steps=35,
        checks=[Deleted("shop.wishlist_items", {"customer_id": customer.id, "product_id": each.id}) for each in dear],
        premises=[
            chosen,
            Require("several go, and they differ in price", len({product.price for product in dear}) > 1),
        ],
        reads=[
            Rows("shop.wishlist_items", where=f"customer_id = {customer.id}"),
            Rows("shop.products", *(product.id for product in wishes)),
        ],
        solution=solve,
        other_solutions=[all_at_once],
        decoy=partial(solve, limit=dear[0].price),
    )
