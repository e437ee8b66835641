import pytest

from support.site_rows import written
from support.storefront import CUSTOMER

RULE = {"name": "Test", "groups": ["General"], "kind": "percent", "amount": "10"}


def buy_two_lamps(tess, db, coupon=""):
    tess.get("/p/zyzzy-lamp")
    tess.press("Add to cart", quantity=2)
    if coupon:
        tess.get("/cart")
        tess.press("Apply coupon", coupon=coupon)
    tess.get("/checkout")
    tess.get(tess.press("Continue to payment").page.iframe["src"])
    tess.press("Confirm card")
    tess.get("/checkout/payment")
    tess.press("Place order")
    return db.one("SELECT * FROM orders WHERE customer_id = ?", CUSTOMER)


@pytest.mark.parametrize(
    ("changes", "coupon", "discount"),
    [
        ({}, "", 400),
        ({"kind": "fixed", "amount": "7.50"}, "", 750),
        ({"min_subtotal": "40", "starts_on": "2025-06-17", "ends_on": "2025-06-17"}, "", 400),
        ({"coupon": "TEN"}, "ten", 400),
        ({"coupon": "TEN"}, "", 0),
        ({"min_subtotal": "40.01"}, "", 0),
        ({"groups": ["Wholesale"]}, "", 0),
        ({"starts_on": "2025-06-18"}, "", 0),
        ({"active": False}, "", 0),
    ],
)
def test_a_rule_applies_at_checkout_as_it_was_set_up(manager, tess, db, changes, coupon, discount):
    manager.get("/rules/new")
    assert manager.press("Save rule", RULE | changes).address == "/rules"
    assert buy_two_lamps(tess, db, coupon).discount == discount


@pytest.mark.parametrize(
    "bad",
    [{"amount": "101"}, {"amount": "2.5"}, {"groups": []}, {"coupon": "quarter"}, {"ends_on": "2024-12-31"}],
)
def test_a_bad_rule_is_explained(manager, world, bad):
    manager.get("/rules/new")
    assert list(manager.press("Save rule", RULE | {"starts_on": "2025-01-01"} | bad).errors) == list(bad)
    assert written(world) == []


def test_a_page_shows_on_the_storefront_while_it_is_published(manager, tess, db):
    manager.get("/pages/new")
    assert list(manager.press("Save page", title="Gifts", slug="about", body="**Yes** <i>no</i>").errors) == ["slug"]
    manager.press("Save page", slug="gifts")
    shown = tess.get("/pages/gifts")
    assert shown.texts("article strong") == ["Yes"] and "<i>no</i>" in shown.text
    assert "Gifts" in shown.texts("footer a")
    manager.press("Hide", ids=db.find("pages", slug="gifts")[0].id)
    assert tess.get("/pages/gifts").status == 404


def test_the_storefront_wears_the_active_theme(manager, tess, db):
    accent = db.find("themes", id=3)[0].accent.encode()
    assert accent not in tess.get("/").body
    manager.get("/themes/3")
    manager.press("Use this theme")
    assert accent in tess.get("/").body
