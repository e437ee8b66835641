"""Moves on an order's page."""

from webenv.solution import Page, Steps
from webenv_tasks.kit import enter

NOT_REFUNDED = "o.id NOT IN (SELECT order_id FROM refunds)"
"""A condition for `orders`."""


def refund(page: Page, amount: str, reason: str) -> Steps:
    yield page.click("link", "Refund")
    yield from enter(page, {"Amount": amount, "Reason": reason})
    yield page.click("button", "Issue refund")


def record_shipment(page: Page, carrier: str, tracking: str) -> Steps:
    yield page.click("link", "Ship")
    yield from enter(page, {"Carrier": carrier, "Tracking number": tracking})
    yield page.click("button", "Record shipment")
