"""Finding an order in the history by what its row says, and reading the order's page."""

import re
from collections.abc import Callable, Generator

from webenv.actions import Action, GoBack
from webenv.observation import Element
from webenv.solution import Finder, Page, Steps
from webenv.world import Row
from webenv_tasks.kit import day_of, read_cents, read_day
from webenv_tasks.shop.steps import list_orders, order_rows, table_rows

Wanted = Callable[[dict[str, str]], object]
"""A test of an order's row in the history, which is given by the names of its columns."""


def find_order(page: Page, wanted: Wanted) -> Finder:
    """Turn the history's pages until an order is wanted, and return its row."""
    while True:
        for row, cells in zip(table_rows(page, "Orders"), order_rows(page), strict=True):
            if wanted(cells):
                return row
        yield page.click("link", "Next")


def costing_over(limit: int) -> Wanted:
    return lambda cells: read_cents(cells["Total"]) > limit


def open_order_where(page: Page, wanted: Wanted) -> Steps:
    """From the history."""
    row = yield from find_order(page, wanted)
    yield page.click("link", within=row)


def open_order_of(page: Page, day: str) -> Steps:
    """By paging through the history, without its filters."""
    yield from list_orders(page)
    yield from open_order_where(page, lambda cells: read_day(cells["Date"]) == day_of(day))


def read_order_number(page: Page) -> str:
    return page.find("heading", re.compile(r"^Order \d+$")).name.split()[-1]


def read_items(page: Page) -> list[Row]:
    """The lines of the order that is open. Their `price` and `subtotal` are text."""
    return [_item(row) for row in table_rows(page, "Items ordered")]


def _item(row: Element) -> Row:
    product, sku, price, quantity, subtotal, _ = row.cells
    text = product.removeprefix("Product photo ").removesuffix(" Write a review")
    name, *parts = re.split(r",? (Size|Color): ", text)
    options = dict(zip(parts[::2], parts[1::2], strict=True))
    amounts = {"price": price, "quantity": int(quantity), "subtotal": subtotal}
    return Row({"name": name, "size": options.get("Size"), "color": options.get("Color"), "sku": sku, **amounts})


def look_up_items(page: Page) -> Generator[Action, None, list[Row]]:
    """The lines of the orders that are listed, each with the `department` and `category` that its page shows."""
    found = []
    for place in range(len(order_rows(page))):
        yield page.click("link", within=table_rows(page, "Orders")[place])
        for item in read_items(page):
            yield page.click("link", item.name, within=page.find("table", "Items ordered"))
            _, department, _, category = page.all("link", within=page.find("navigation", "Breadcrumb"))
            found.append(Row({**item, "department": department.name, "category": category.name}))
            yield GoBack()
        yield GoBack()
    return found
