"""Keeping the wish list."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from random import Random

from webenv.clock import START, stamp
from webenv.premises import Absent, Given, Named
from webenv.solution import Page, Steps
from webenv.task import Redraw, Task, template
from webenv.world import Row, World
from webenv_evaluators import Among, Deleted
from webenv_sites.kit.money import dollars
from webenv_tasks.kit import draw, draw_several, find_in_pages
from webenv_tasks.shop.checks import COMPARING, on_wish_list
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
from webenv_tasks.shop.records import budget, products, products_in, regular, shelf, siblings, wished_ids

WISH_NAMED = (
    'Put "{name}" on my wish list.',
    'I may buy "{name}" later. Save it to my wish list for now.',
    'Please find "{name}" and add it to my wish list.',
)


@template(family="shop-wishlist-add", kind="mutate")
def wish_for_product(world: World, rng: Random) -> Task:
    """Save a named product, and not its sibling of the same brand."""
    customer, goods = regular(world, rng), products_in(world, shelf(world, rng))
    product = draw(rng, goods)
    sibling = draw(rng, siblings(goods, product))

    def solve(page: Page, name: str = product.name) -> Steps:
        yield from open_product(page, name)
        yield page.click("button", "Add to wish list")

    def from_the_results(page: Page) -> Steps:
        yield from search(page, product.name)
        yield page.click((yield from find_in_pages(page, "button", f"Add to wish list: {product.name}")))

    return Task(
        goal=rng.choice(WISH_NAMED).format(name=product.name),
        user=customer.username,
        checks=[on_wish_list(customer, product.id)],
        premises=[
            Named("shop.products", name=product.name),
            *(Absent("shop.wishlist_items", customer_id=customer.id, product_id=p.id) for p in (product, sibling)),
        ],
        permits=[COMPARING],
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


@template(family="shop-wishlist-add", kind="mutate")
def wish_for_any(world: World, rng: Random) -> Task:
    """Save any one product that is cheap enough and rated well enough."""
    customer, category, rating = regular(world, rng), shelf(world, rng), rng.choice([4.0, 4.3, 4.5])
    goods = products_in(world, category)
    most = budget(rng, goods)
    fitting = [product for product in goods if product.price <= most and (product.rating or 0) >= rating]
    wished = wished_ids(world, customer)

    def solve(page: Page, order: str = CHEAPEST_FIRST, good: bool = True) -> Steps:
        yield from open_category(page, category)
        yield from narrow(page, most=most)
        yield from sort_by(page, order)
        yield page.click((yield from find_card(page, lambda card: (card.rating >= rating) == good)).link)
        yield page.click("button", "Add to wish list")

    if not 2 <= len(fitting) <= 8:
        raise Redraw("too few products fit, or too many")
    return Task(
        goal=rng.choice(WISH_ANY).format(category=category.name, most=dollars(most), rating=rating),
        user=customer.username,
        checks=[on_wish_list(customer, Among(p.id for p in fitting))],
        premises=[
            Given("nothing of the category is on the list yet", wished.isdisjoint(product.id for product in goods)),
            Given("some that are cheap enough do not fit", sum(each.price <= most for each in goods) > len(fitting)),
        ],
        permits=[COMPARING],
        solution=solve,
        other_solutions=[partial(solve, order=DEAREST_FIRST)],
        decoy=partial(solve, good=False),
    )


PRUNE = (
    "Remove everything that costs more than {limit} from my wish list, and keep the rest.",
    "My wish list has got out of hand. Take off each item whose price is above {limit}.",
    "Trim my wish list so that it keeps just the products priced at {limit} or less.",
)


@template(family="shop-wishlist-add", kind="mutate")
def prune_wish_list(world: World, rng: Random) -> Task:
    """Remove the dear items from a wish list, one by one or all at once."""
    customer, goods = regular(world, rng), products(world, "s.min_price = s.max_price AND p.created_at < '2025'")
    wishes = sorted(draw_several(rng, goods, rng.randint(8, 12)), key=lambda product: product.price)
    world["shop"].delete("wishlist_items", customer_id=customer.id)
    for product in wishes:
        added_at = stamp(START - timedelta(days=rng.randint(1, 150)))
        world["shop"].insert("wishlist_items", customer_id=customer.id, product_id=product.id, added_at=added_at)
    limit = budget(rng, wishes)
    dear = [product for product in wishes if product.price > limit]

    def solve(page: Page, products: Sequence[Row] = dear) -> Steps:
        yield page.click("link", "Wish list")
        for product in products:
            yield page.click("button", f"Remove: {product.name}")

    def all_at_once(page: Page) -> Steps:
        yield page.click("link", "Wish list")
        for product in dear:
            yield page.click("checkbox", f"Select: {product.name}")
        yield page.click("button", "Remove selected")
        yield page.click("button", "OK")

    return Task(
        goal=rng.choice(PRUNE).format(limit=dollars(limit)),
        user=customer.username,
        max_steps=35,
        checks=[Deleted("shop.wishlist_items", {"customer_id": customer.id, "product_id": each.id}) for each in dear],
        premises=[
            Given("several go, and no two share a name", 1 < len(dear) < len(wishes) == len({w.name for w in wishes}))
        ],
        solution=solve,
        other_solutions=[all_at_once],
        decoy=partial(solve, products=dear[1:]),
    )
