"""The storefront's scripts, in real Chromium and through the public actions."""

import gymnasium as gym
import pytest

from support import storefront
from support.playing import errand_at, play_errand
from support.storefront import CUSTOMER, LAMP, SHIRT
from webenv.solution import containing


@pytest.fixture(scope="module")
def play():
    """Plays a solution as Tess, from a path. Two products are on her wish list and a lamp is in her cart."""
    with gym.make("webenv/Task-v0", task=_errand("/"), max_steps=40) as env:
        yield lambda path, steps: play_errand(env, _errand(path), steps).after["shop"]


def _plant(db):
    long_ago = "2025-01-01 00:00:00"
    storefront.plant(db)
    db.insert("cart_items", shopper=f"customer:{CUSTOMER}", variant_id=LAMP, quantity=1, added_at=long_ago)
    for product in (LAMP, SHIRT):
        db.insert("wishlist_items", customer_id=CUSTOMER, product_id=product, added_at=long_ago)


def _errand(path):
    return errand_at(f"http://shop.test{path}", plant=_plant, user=storefront.USER)


def test_the_menu_opens_under_the_pointer_and_not_on_the_next_page(play):
    def steps(page):
        departments = page.all("link", within=page.find("navigation", "Departments"))
        yield page.hover(departments[0])
        yield page.click(page.all("link", within=page.find("navigation", "Departments"))[2])
        assert page.url.count("/") == 6
        assert len(page.all("link", within=page.find("navigation", "Departments"))) == len(departments)
        yield page.select("Sort by", "Price: high to low")
        assert page.url.endswith("?sort=price-desc")

    play("/", steps)


def test_a_suggestion_opens_a_product_whose_price_follows_its_options(play):
    def steps(page):
        yield page.type("combobox", "Search products", text="zyzzy sh")
        yield page.click("option", "Zyzzy Shirt")
        assert "From $10.00" in page.text
        yield page.click("radio", "M")
        yield page.click("radio", "Red")
        assert "From $10.00" not in page.text and "$12.00" in page.text and "ZYZZY-SHIRT-1" in page.text
        yield page.click("button", "Add to cart")
        assert "Added to your cart" in page.text
        yield page.click("radio", "S")
        assert "Added to your cart" not in page.text

    play("/", steps)


def test_paying_in_the_frame_and_cancelling_in_the_dialog(play):
    def steps(page):
        for button in ("Proceed to checkout", "Continue to payment", "Confirm card", "Place order"):
            yield page.click("button", button)
        yield page.click("link", containing("0000"))
        yield page.click("button", "Cancel order")
        yield page.click("button", "Yes, cancel order", within=page.find("dialog"))

    assert [order.status for order in play("/cart", steps).find("orders", customer_id=CUSTOMER)] == ["cancelled"]


def test_a_note_is_edited_in_place_and_rows_are_selected_in_bulk(play):
    def steps(page):
        yield page.click("button", "Edit note: Zyzzy Shirt")
        yield page.type("textbox", "Note: Zyzzy Shirt", text="x" * 201, enter=True)
        assert "at most 200" in page.text
        yield page.type("textbox", "Note: Zyzzy Shirt", text="<b>for Sam</b>", enter=True)
        assert "<b>for Sam</b>" in page.text and not page.has("textbox", "Note: Zyzzy Shirt")
        yield page.click("checkbox", "Select all")
        yield page.click("checkbox", "Select: Zyzzy Shirt")
        assert "1 selected" in page.text
        yield page.click("button", "Remove selected")
        yield page.click("button", "OK")

    wishes = play("/wishlist", steps).find("wishlist_items", customer_id=CUSTOMER)
    assert [(wish.product_id, wish.note) for wish in wishes] == [(SHIRT, "<b>for Sam</b>")]


def test_the_date_picker(play):
    def steps(page):
        for button in ("Choose date: From", "Previous year", "Previous month", "May 31, 2024", "Filter"):
            yield page.click("button", button)
        assert page.url.endswith("/orders?from=2024-05-31")

    play("/orders", steps)


def test_load_more(play):
    def steps(page):
        for shown in (15, 30, 45):
            assert len(page.all("article")) == shown
            yield page.click("button", "Load more")
        assert len(page.all("article")) == 60 and not page.has("button", "Load more")

    play("/new", steps)
