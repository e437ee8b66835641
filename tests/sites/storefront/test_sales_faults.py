"""The cart and the checkout, in real Chromium."""

import gymnasium as gym
import pytest

from support import storefront
from support.playing import errand_at, play_errand
from support.storefront import CUSTOMER, LAMP
from webenv_tasks.kit import read_facts

QUANTITY = "Quantity: Zyzzy Lamp"


def _plant(db):
    """Two lamps are in the cart. The coupon needs $30, and a dollar comes off every cart."""
    storefront.plant(db)
    db.insert("cart_items", shopper=f"customer:{CUSTOMER}", variant_id=LAMP, quantity=2, added_at="2025-01-01 00:00:00")
    db.update("price_rules", {"coupon": "QUARTER"}, min_subtotal=3000)
    rule = db.insert("price_rules", name="Dollar days", kind="fixed", amount=100)
    db.insert("price_rule_groups", rule_id=rule, customer_group="General")


@pytest.fixture(scope="module")
def play():
    errand = errand_at("http://shop.test/cart", plant=_plant, user=storefront.USER)
    with gym.make("webenv/Task-v0", task=errand, max_steps=40) as env:
        yield lambda steps: play_errand(env, errand, steps).after["shop"]


def apply_coupon(page, code="quarter"):
    yield page.click("DisclosureTriangle", "Have a coupon?")
    yield page.fill("Coupon code", code)
    yield page.click("button", "Apply coupon")


def test_a_rule_and_a_coupon_are_each_named_from_the_cart_to_the_order(play):
    def check(page):
        totals = read_facts(page, "Totals")
        assert (totals["Discount (Dollar days)"], totals["Discount (QUARTER)"]) == ("-$1.00", "-$10.00")

    def steps(page):
        yield from apply_coupon(page)
        for button in ("Proceed to checkout", "Continue to payment", "Confirm card", "Place order"):
            check(page)
            yield page.click("button", button)
        yield page.click("link", within=page.find("main"))
        check(page)

    assert play(steps).find("orders", customer_id=CUSTOMER)[0].discount == 1100


@pytest.mark.parametrize("buttons", [["Update cart"], ["Proceed to checkout", "Continue to payment"]])
def test_a_coupon_that_no_longer_applies_is_said_to(play, buttons):
    def steps(page):
        yield from apply_coupon(page)
        yield page.type("spinbutton", QUANTITY, text="1")
        for button in buttons:
            yield page.click("button", button)
            assert "Coupon QUARTER no longer applies: it needs a subtotal of at least $30.00." in page.text

    play(steps)


def test_a_typed_quantity_outlives_a_wrong_coupon_and_is_saved_with_a_right_one(play):
    def steps(page):
        yield page.type("spinbutton", QUANTITY, text="3")
        yield from apply_coupon(page, "NOPE")
        assert "is not valid" in page.text and str(page.find("spinbutton", QUANTITY).states["value"]) == "3"
        yield page.type("textbox", "Coupon code", text="QUARTER", enter=True)
        assert read_facts(page, "Totals")["Discount (QUARTER)"] == "-$15.00"

    assert play(steps).find("cart_items", variant_id=LAMP)[0].quantity == 3


def test_a_card_is_asked_for_only_until_one_is_confirmed(play):
    def steps(page):
        for button, is_asked in (
            ("Proceed to checkout", False),
            ("Continue to payment", True),
            ("Confirm card", False),
        ):
            yield page.click("button", button)
            assert ("Confirm a card first" in page.text) == is_asked
        yield page.click("button", "Use a different card")
        assert "Confirm a card first" in page.text

    play(steps)
