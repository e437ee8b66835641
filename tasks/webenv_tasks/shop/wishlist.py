"""Keeping the wish list."""

from functools import partial
from random import Random

from webenv.premises import Absent, Named
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import World
from webenv_evaluators import Inserted
from webenv_tasks.kit import draw, find_in_pages
from webenv_tasks.shop.permits import COMPARING
from webenv_tasks.shop.records import products_in, regular, shelf
from webenv_tasks.shop.steps import open_product, search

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
    sibling = draw(rng, [other for other in goods if other.brand == product.brand and other != product])

    def solve(page: Page, name: str = product.name) -> Steps:
        yield from open_product(page, name)
        yield page.click("button", "Add to wish list")

    def from_the_results(page: Page) -> Steps:
        yield from search(page, product.name)
        yield page.click((yield from find_in_pages(page, "button", f"Add to wish list: {product.name}")))

    return Task(
        goal=rng.choice(WISH_NAMED).format(name=product.name),
        user=customer.username,
        checks=[Inserted("shop.wishlist_items", customer_id=customer.id, product_id=product.id)],
        premises=[
            Named("shop.products", name=product.name),
            *(Absent("shop.wishlist_items", customer_id=customer.id, product_id=p.id) for p in (product, sibling)),
        ],
        permits=[COMPARING],
        solution=solve,
        other_solutions=[from_the_results],
        decoy=partial(solve, name=sibling.name),
    )
