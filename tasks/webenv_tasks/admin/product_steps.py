"""Moves on a product's page, and among its reviews."""

from collections.abc import Callable, Generator

from webenv.actions import Action
from webenv.observation import Element
from webenv.solution import Page, Steps, containing
from webenv.world import Row
from webenv_sites.admin.product_forms import PRICE
from webenv_sites.kit.money import dollars
from webenv_tasks.admin.steps import Cells, RowTest, having, open_row, rows_where, search
from webenv_tasks.kit import Values, enter, find_in_pages, read_table, return_to

_FIELDS = {"Price": "textbox", "Quantity": "spinbutton", "Stock status": "combobox", "Restock date": "textbox"}


def open_product(page: Page, product: Row) -> Steps:
    yield from search(page, "Products", product.name)
    yield page.click((yield from find_in_pages(page, "link", product.name)))


def look_up_sku(page: Page, product: Row) -> Generator[Action, None, str]:
    """For a search or a filter, in which the product's name may match others too."""
    yield from search(page, "Products", product.name)
    yield from find_in_pages(page, "link", product.name)
    return next(row["SKU"] for row in read_table(page, "Products") if row["Name"] == product.name)


def variants_where(page: Page, is_meant: RowTest) -> list[Cells]:
    return [row for row in read_table(page, "Variants") if is_meant(row)]


def variant_field(page: Page, variant: Cells, label: str) -> Element:
    return page.find(_FIELDS[label], f"{label}: {variant['SKU']}", within=page.find("table", "Variants"))


def add_stock(page: Page, variant: Cells, count: int) -> Steps:
    box = variant_field(page, variant, "Quantity")
    held = int(box.states["value"])
    yield page.type(box, text=page.worked_out(held + count, evidence=[held, count]))


def reprice(
    page: Page, priced: Row, new_price: Callable[[int], int], by: str, is_meant: RowTest = lambda row: True
) -> Steps:
    """Work out new prices from those that the page shows. `by` is the change, as the goal or a policy put it."""
    yield from open_product(page, priced)
    if not page.has("button", "Save product"):
        yield page.give_up(evidence=["does not allow you to change products"])
    for variant in variants_where(page, is_meant):
        box = variant_field(page, variant, "Price")
        present = str(box.states["value"])
        yield page.type(box, text=page.worked_out(dollars(new_price(PRICE.parse(present))), evidence=[present, by]))
    yield page.click("button", "Save product")


def mark_out_of_stock(page: Page, product: Row, is_meant: RowTest) -> Steps:
    yield from open_product(page, product)
    for variant in variants_where(page, is_meant):
        status = variant_field(page, variant, "Stock status")
        if status.states["value"] != "Out of stock":
            yield page.select(status, "Out of stock")
    yield page.click("button", "Save product")


def tick(page: Page, is_meant: RowTest | None = None) -> Steps:
    """Tick the rows that pass a test, or else all, on this page of a list and on the later ones."""
    while True:
        if is_meant is None:
            yield page.click("checkbox", "Select all")
        else:
            for place in range(len(rows_where(page, is_meant))):
                yield page.click("checkbox", within=rows_where(page, is_meant)[place])
        if not page.has("link", "Next"):
            return
        yield page.click("link", "Next")


def select_matching(page: Page) -> Steps:
    """Tick every row of a list that has several pages."""
    yield page.click("button", containing(" that match"))


def update_attributes(page: Page, values: Values) -> Steps:
    """From a list in which rows are ticked."""
    yield page.click("button", "Update attributes")
    yield from enter(page, values)
    yield page.click("button", containing("Update "))


def list_reviews(page: Page, product: Row) -> Steps:
    """By way of the product, since a name in the filter may match others too."""
    yield from open_product(page, product)
    yield page.click("link", "Its reviews")


def moderate(page: Page, is_meant: RowTest, status: str) -> Steps:
    """Open, one by one, the reviews of a list that pass a test, and give each the status."""
    listing = page.url
    for number in [row["Review"] for row in read_table(page, "Reviews") if is_meant(row)]:
        yield from return_to(page, listing)
        yield from open_row(page, having(Review=number))
        yield page.select("Status", status)
        yield page.click("button", "Save review")
