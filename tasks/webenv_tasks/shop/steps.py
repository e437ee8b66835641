"""Moves in a customer's account, cart and checkout."""

from webenv.solution import Page, Steps, containing
from webenv.world import Row
from webenv_sites.shop.addresses import one_line
from webenv_tasks.kit import Period, find_in_pages, read_table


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


def order_rows(page: Page) -> list[dict[str, str]]:
    return read_table(page, "Orders")


def open_order(page: Page, number: str) -> Steps:
    """By paging through the history, without its filters."""
    yield from list_orders(page)
    yield page.click((yield from find_in_pages(page, "link", number)))


def open_order_holding(page: Page, name: str) -> Steps:
    """The latest order that has a product."""
    yield from list_orders(page, holding=name)
    yield page.click("link", order_rows(page)[0]["Order"])


def open_address_book(page: Page) -> Steps:
    yield page.hover("link", "My account")
    yield page.click("link", "Address book")


def add_to_cart(page: Page, variant: Row, quantity: int = 1) -> Steps:
    """From a product's page. An order's line serves as a variant too."""
    for label, option in (("Size", variant.size), ("Color", variant.color)):
        if option:
            yield page.click("radio", option, within=page.find("radiogroup", label))
    if quantity != 1:
        yield page.type("spinbutton", "Quantity", text=str(quantity))
    yield page.click("button", "Add to cart")


def check_out(page: Page, address: Row, method: Row, gift_message: str = "") -> Steps:
    """Order what the cart holds, and pay with the first card, which is never declined."""
    if not page.has("button", "Proceed to checkout"):
        yield page.click("link", containing("Cart ("))
    yield page.click("button", "Proceed to checkout")
    for name in (one_line(address), containing(f"{method.name}, ")):
        if not (choice := page.find("radio", name)).states["checked"]:
            yield page.click(choice)
    if gift_message:
        yield page.click("DisclosureTriangle", "Add a gift message")
        yield page.fill("Gift message", gift_message)
    for button in ("Continue to payment", "Confirm card", "Place order"):
        yield page.click("button", button)
