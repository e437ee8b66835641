import csv

import pytest

from support.site_rows import written
from support.storefront import ADDRESS, CUSTOMER, EMAIL, HOME, LAMP, PASSWORD, SHIRT

AN_ORDER = [
    "inserted order_addresses",
    "inserted order_addresses",
    "inserted order_items",
    "inserted orders",
    "updated variants.stock",
]
NEW_CARD = {"card": "new", "holder": "Tess", "number": "4242 4242 4242 4242", "expires": "4/29", "code": "123"}


def add_lamps(client, quantity=1):
    client.get("/p/zyzzy-lamp")
    return client.press("Add to cart", quantity=quantity)


def open_payment_form(client, **shipping):
    client.get("/checkout")
    return client.get(client.press("Continue to payment", shipping).page.iframe["src"])


def place(client):
    client.get("/checkout/payment")
    return client.press("Place order")


def buy_lamps(client, quantity=1, card=None, **shipping):
    add_lamps(client, quantity)
    open_payment_form(client, **shipping)
    client.press("Confirm card", card)
    return place(client).address.removeprefix("/checkout/done/")


def in_cart(db):
    rows = db.find("cart_items", shopper=f"customer:{CUSTOMER}")
    return {row.variant_id: row.quantity for row in rows}


def test_an_order_writes_itself_and_the_stock_and_nothing_else(tess, world, db):
    add_lamps(tess)
    tess.get("/cart")
    tess.press("Apply coupon", coupon=" quarter ")
    order = db.find("orders", number=buy_lamps(tess, gift_message="One\r\nTwo"))[0]
    assert (order.subtotal, order.discount, order.shipping, order.tax, order.total) == (4000, 1000, 500, 300, 3800)
    assert (order.status, order.coupon, order.payment) == ("pending", "QUARTER", "Visa ending in 1111")
    assert order.gift_message == "One\nTwo"
    assert db.find("variants", id=LAMP)[0].stock == 1
    assert written(world) == AN_ORDER


@pytest.mark.parametrize("save", [False, True])
def test_a_new_address_and_card_are_saved_only_on_request(tess, world, db, save):
    away = HOME | {"street": "9 Far Road"}
    number = buy_lamps(tess, card=NEW_CARD | {"save": save}, ship_to="new", save_address=save, **away)
    streets = db.column("SELECT street FROM order_addresses WHERE order_id = ? ORDER BY kind", int(number))
    assert streets == [HOME["street"], "9 Far Road"]
    assert written(world) == ["inserted addresses", "inserted cards"] * save + AN_ORDER


@pytest.mark.parametrize(
    ("entered", "field", "message"),
    [
        ({"number": "4000 0000 0000 0002"}, "number", "declined"),
        ({"number": "4242 4242 4242 4241"}, "number", "not a valid card number"),
        ({"expires": "05/25"}, "expires", "has expired"),
    ],
)
def test_a_bad_card_places_no_order(tess, world, entered, field, message):
    add_lamps(tess)
    open_payment_form(tess)
    assert message in tess.press("Confirm card", NEW_CARD | entered).errors[field]
    assert "Confirm a card" in place(tess).toasts[0]
    assert written(world) == ["inserted cart_items"]


def test_a_saved_card_can_be_declined_and_a_strangers_cannot_be_used(tess, db):
    add_lamps(tess)
    open_payment_form(tess)
    assert "declined" in tess.press("Confirm card", card=db.find("cards", customer_id=CUSTOMER)[1].id).errors["card"]
    assert tess.press("Confirm card", card=1).errors == {"card": "Choose one of the options."}


def test_an_order_is_not_placed_at_a_total_that_was_never_shown(tess, db):
    add_lamps(tess)
    open_payment_form(tess)
    tess.press("Confirm card")
    tess.get("/checkout/payment")
    db.update("variants", LAMP, price=9900)
    assert "has changed" in tess.press("Place order").toasts[0]
    assert not db.find("orders", customer_id=CUSTOMER)


def test_a_deleted_address_has_to_be_chosen_again(tess):
    add_lamps(tess)
    open_payment_form(tess)
    tess.post(f"/account/addresses/{ADDRESS}/delete")
    assert tess.get("/checkout/payment").address == "/checkout"


def test_stock_limits_the_cart_and_the_checkout(tess, db):
    assert "only 3" in add_lamps(tess, 4).errors["quantity"]
    add_lamps(tess, 2)
    assert "already has 2" in add_lamps(tess, 2).errors["quantity"]
    db.update("variants", LAMP, stock=1)
    refused = tess.get("/checkout")
    assert refused.address == "/cart" and "only 1" in refused.text


def test_options_pick_the_variant(tess, db):
    tess.get("/p/zyzzy-shirt")
    assert set(tess.press("Add to cart").errors) == {"size", "color"}
    assert "combination" in tess.press("Add to cart", size="S", color="Blue").errors["size"]
    assert "out of stock" in tess.press("Add to cart", size="M").errors["quantity"]
    tess.press("Add to cart", color="Red")
    assert in_cart(db) == {SHIRT + 1: 1}


def test_a_listing_adds_a_plain_product_and_opens_one_with_options(tess, db):
    tess.get("/search?q=zyzzy")
    assert tess.press("Add to cart: Zyzzy Lamp").address == "/search?q=zyzzy"
    assert tess.press("Add to cart: Zyzzy Shirt").address == "/p/zyzzy-shirt"
    assert in_cart(db) == {LAMP: 1}


def test_quantities_typed_in_the_cart_are_kept_on_the_way_to_checkout(tess, db):
    add_lamps(tess)
    tess.get("/cart")
    assert tess.press("Proceed to checkout", {f"quantity-{LAMP}": 3}).address == "/checkout"
    assert in_cart(db) == {LAMP: 3}
    tess.get("/cart")
    assert "Your cart is empty" in tess.press("Update cart", {f"quantity-{LAMP}": 0}).text


def test_a_guests_cart_joins_their_own_on_signing_in(guest, tess, world, db):
    add_lamps(tess)
    add_lamps(guest, 2)
    guest.get("/checkout")
    assert guest.press("Sign in", login=EMAIL.upper(), password=PASSWORD).address == "/checkout"
    assert in_cart(db) == {LAMP: 3}
    assert written(world) == ["inserted cart_items"]


def test_cancelling_restocks_once(tess, db):
    number = buy_lamps(tess, 2)
    tess.get(f"/orders/{number}")
    tess.press("Yes, cancel order")
    assert "cannot be cancelled" in tess.post(f"/orders/{number}/cancel").toasts[0]
    assert (db.find("orders", number=number)[0].status, db.find("variants", id=LAMP)[0].stock) == ("cancelled", 3)


def test_reordering_fills_the_cart_or_says_why_not(tess, db):
    number = buy_lamps(tess)
    assert tess.post(f"/orders/{number}/reorder").address == "/cart"
    db.update("variants", LAMP, in_stock=0)
    assert "out of stock" in tess.post(f"/orders/{number}/reorder").toasts[0]
    assert in_cart(db) == {LAMP: 1}


def test_order_filters_include_both_dates_and_hold_for_the_export(tess):
    number = buy_lamps(tess, ship_to="new", **HOME | {"name": "=1+1"})
    for query, found in {
        "from=2025-06-17&to=2025-06-17": True,
        "to=2025-06-16": False,
        "status=complete": False,
        "q=LAMP": True,
        f"q={int(number)}": True,
        "q=%25": False,
    }.items():
        assert (number in tess.get(f"/orders?{query}").texts("td")) == found
        export = tess.get(tess.last.page.select_one("a[download]")["href"])
        rows = list(csv.reader(export.body.decode().splitlines()))[1:]
        amounts = ["20.00", "0.00", "5.00", "2.00", "27.00", "0.00", "27.00"]
    assert rows == [[number, "2025-06-17", "'=1+1", "Pending", *amounts]] * found
