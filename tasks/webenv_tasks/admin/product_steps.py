"""Moves on a product's page, and among its reviews."""

from collections.abc import Iterable

from webenv.solution import Page, Steps
from webenv.world import Row
from webenv_sites.kit.money import dollars
from webenv_tasks.admin.steps import search
from webenv_tasks.kit import enter, find_in_pages


def open_product(page: Page, product: Row) -> Steps:
    yield from search(page, "Products", product.name)
    yield page.click((yield from find_in_pages(page, "link", product.name)))


def reprice(page: Page, priced: Row, prices: dict[Row, int]) -> Steps:
    yield from open_product(page, priced)
    if not page.has("button", "Save product"):
        yield page.give_up(evidence=["does not allow you to change products"])
    yield from enter(page, {f"Price: {variant.sku}": dollars(price) for variant, price in prices.items()})
    yield page.click("button", "Save product")


def mark_out_of_stock(page: Page, product: Row, variants: Iterable[Row]) -> Steps:
    yield from open_product(page, product)
    for variant in variants:
        yield page.select(f"Stock status: {variant.sku}", "Out of stock")
    yield page.click("button", "Save product")


def list_reviews(page: Page, product: Row) -> Steps:
    """By way of the product, since a name in the filter may match others too."""
    yield from open_product(page, product)
    yield page.click("link", "Its reviews")


def moderate(page: Page, review_id: int | str, status: str) -> Steps:
    """From a list of reviews."""
    yield page.click("link", str(review_id))
    yield page.select("Status", status)
    yield page.click("button", "Save review")
