"""The moves that the shop's solutions share."""

from webenv.solution import Page, Steps
from webenv_tasks.kit import Period, find_in_pages, read_table


def search(page: Page, words: str) -> Steps:
    yield page.type("combobox", "Search products", text=words, enter=True)


def open_product(page: Page, name: str) -> Steps:
    yield from search(page, name)
    yield page.click((yield from find_in_pages(page, "link", name)))


def list_orders(page: Page, *, holding: str = "", status: str = "", period: Period | None = None) -> Steps:
    """Open the order history, narrowed by whichever filters are given."""
    yield page.click("link", "Orders")
    if holding:
        yield page.fill("Order number or product", holding)
    if status:
        yield page.select("Status", status)
    if period:
        yield page.fill("From", str(period.first))
        yield page.fill("To", str(period.last))
    if holding or status or period:
        yield page.click("button", "Filter")


def open_order(page: Page, number: str) -> Steps:
    """By paging through the history, without its filters."""
    yield from list_orders(page)
    yield page.click((yield from find_in_pages(page, "link", number)))


def order_rows(page: Page) -> list[dict[str, str]]:
    return read_table(page, "Orders")
