"""Moves on an order's page."""

from webenv.observation import Element
from webenv.solution import Page, Steps
from webenv_tasks.admin.steps import having, open_row, rows_where, search
from webenv_tasks.kit import enter, read_day, read_table


def open_order(page: Page, number: str) -> Steps:
    """By its number as the goal or a page gave it, with or without its leading zeros."""
    yield from search(page, "Orders", number)
    yield from open_row(page, lambda row: int(row["Order"]) == int(number.removeprefix("#")))


def refund(page: Page, amount: str, reason: str) -> Steps:
    """A sum that is not for any of the lines."""
    yield page.click("link", "Refund")
    yield from enter(page, {"Adjustment refund": amount, "Reason": reason})
    yield page.click("button", "Issue refund")


def refund_by_keyboard(page: Page, amount: str, reason: str) -> Steps:
    """It takes one step less."""
    yield page.click("link", "Refund")
    yield page.select("Reason", reason)
    yield page.type("textbox", "Adjustment refund", text=amount, enter=True)


def row_of(page: Page, sku: str) -> Element:
    """A line of the form for an invoice, a shipment, a return or a refund."""
    return rows_where(page, having(SKU=sku), "Items")[0]


def enter_quantity(page: Page, sku: str, quantity: object) -> Steps:
    yield page.type("spinbutton", text=str(quantity), within=row_of(page, sku))


def record_shipment(page: Page, carrier: str, tracking: str) -> Steps:
    yield page.click("link", "Ship")
    yield from enter(page, {"Carrier": carrier, "Tracking number": tracking})
    yield page.click("button", "Record shipment")


def comment(page: Page, message: str, notify: bool) -> Steps:
    yield page.fill("Comment", message)
    if notify:
        yield page.click("checkbox", "Notify the customer")
    yield page.click("button", "Add comment")


def days_in_transit(page: Page) -> int:
    """Of an order that has one parcel."""
    (parcel,) = read_table(page, "Shipments")
    return (read_day(parcel["Delivered"]) - read_day(parcel["Shipped"])).days
