"""Notes on customers, and merging their accounts."""

import pytest

from support.site_rows import written
from support.storefront import CUSTOMER, EMAIL, HOME, LAMP, SHIRT
from webenv.world.clock import START, stamp

NOW = stamp(START)


def test_a_note_is_for_staff_only_and_shows_from_the_customers_orders(manager, tess, path):
    manager.get(f"/customers/{CUSTOMER}")
    assert manager.press("Add note", body=" ").errors
    assert "<i>Ring</i> first" in manager.press("Add note", body="<i>Ring</i> first").text
    assert "1 note" in manager.get(path).text
    assert not any("Ring" in tess.get(page).text for page in ("/account", path))


def test_a_merge_moves_everything_and_keeps_the_defaults_of_the_account_that_stays(manager, tess, db, order):
    kept = db.first("SELECT * FROM customers WHERE id NOT IN (SELECT customer_id FROM wishlist_items)")
    (home,) = db.find("addresses", customer_id=kept.id, default_shipping=1)
    db.insert("addresses", customer_id=CUSTOMER, **{column: home[column] for column in HOME})
    for customer, product in ((CUSTOMER, LAMP), (CUSTOMER, SHIRT), (kept.id, LAMP)):
        db.insert("wishlist_items", customer_id=customer, product_id=product, added_at=NOW)
    tess.post(f"/cart/add/{LAMP}")
    addresses = len(db.find("addresses", customer_id=kept.id))

    manager.get(f"/customers/{kept.id}/merge")
    assert "1 Quay Lane" in manager.press("Compare accounts", email=EMAIL.upper()).text
    assert f"Merged in Tess O'Hara, {EMAIL}" in manager.press("Merge accounts").text

    assert db.find("orders", id=order.id)[0].customer_id == kept.id
    assert len(db.find("addresses", customer_id=kept.id)) == addresses + 1
    assert db.find("addresses", customer_id=kept.id, default_shipping=1) == [home]
    assert [wish.product_id for wish in db.find("wishlist_items", customer_id=kept.id)] == [LAMP, SHIRT]
    assert db.find("cart_items", shopper=f"customer:{kept.id}", variant_id=LAMP)
    assert tess.get("/account").address.startswith("/login")
    assert not manager.get(f"/customers?q={EMAIL}").texts("td")


@pytest.mark.parametrize("email", [EMAIL, "nobody@mail.example", "tess"])
def test_a_merge_needs_another_account(manager, world, email):
    address = f"/customers/{CUSTOMER}/merge?email={email}"
    assert manager.get(address).errors.keys() == {"email"}
    assert manager.post(address).toasts and written(world) == []
