import pytest

from support.site_client import Client
from support.site_rows import written
from support.storefront import ADDRESS, CUSTOMER, EMAIL, HOME, LAMP, PASSWORD, SHIRT, USER
from webenv.errors import EnvError
from webenv_sites.shop import SITE


def sign_in(client, login=USER, password=PASSWORD, address="/login"):
    client.get(address)
    return client.press("Sign in", login=login, password=password)


@pytest.mark.parametrize("target", ["//other.test", "/%5Cother.test", "/%09/other.test", "http://other.test/", "x"])
def test_signing_in_never_leads_off_the_site(guest, target):
    assert sign_in(guest, address=f"/login?next={target}").url == "http://shop.test/account"


def test_a_wrong_password_keeps_the_name_but_not_the_password(guest):
    refused = sign_in(guest, password="not-this-one")
    assert refused.status == 422 and "wrong" in refused.errors["password"]
    assert refused.page.select_one("[name=login]")["value"] == USER and b"not-this-one" not in refused.body


def test_signing_out_ends_the_session_on_the_server(tess):
    cookies = dict(tess.cookies["shop.test"])
    tess.post("/logout")
    tess.cookies["shop.test"] = cookies
    assert tess.get("/orders").address == "/login?next=/orders"


def test_a_session_of_another_realm_is_no_login(tess, db):
    db.run("UPDATE sessions SET realm = 'admin'")
    assert tess.get("/account").address == "/login?next=/account"


def test_an_unknown_user_is_a_fault_of_the_environment(world):
    with pytest.raises(EnvError, match="no such user"):
        SITE.sign_in(world, "nobody")


def test_pages_and_tokens_are_the_same_in_equal_worlds(world):
    first, second = (Client(SITE, world.fork(), USER).get("/account") for _ in range(2))
    assert first.body == second.body


def test_a_post_needs_its_own_sessions_token(tess, guest, world):
    other = guest.get("/").page.select_one("[name=csrf]")["value"]
    assert [tess.post(f"/wishlist/add/{LAMP}", {"csrf": token}).status for token in ("", other)] == [403, 403]
    assert not written(world)


def test_registering(guest, world):
    guest.get("/register")
    person = {"first_name": "Zoë", "last_name": "Ng", "password": "long enough", "again": "long enough"}
    assert set(guest.press("Create account", person, email=EMAIL.upper()).errors) == {"email"}
    assert "Zoë Ng" in guest.press("Create account", person, email="tess@other.example").text
    assert written(world) == ["inserted customers"]


def test_changing_the_password(tess, guest):
    tess.get("/account/password")
    new = {"password": "another one", "again": "another one"}
    assert set(tess.press("Change password", new, current="wrong", again="other").errors) == {"current", "again"}
    tess.press("Change password", new, current=PASSWORD)
    assert sign_in(guest).status == 422
    assert sign_in(guest, password="another one").address == "/account"


def test_a_save_leaves_untouched_columns_exactly_as_they_were(tess, world, db):
    db.update("addresses", ADDRESS, street="1  Quay Lane ")
    world.take_writes()
    tess.get(f"/account/addresses/{ADDRESS}")
    tess.press("Save address", city="Elmford")
    tess.get("/account/profile")
    tess.press("Save profile")
    assert [change.columns for change in world.take_writes()] == [("city",)]


def test_a_new_default_address_takes_only_the_flag_asked_for(tess, world):
    tess.get("/account/addresses/new")
    tess.press("Save address", HOME, street="2 New Row", default_shipping=True)
    assert written(world) == ["inserted addresses", "updated addresses.default_shipping"]


def test_another_customers_records_are_neither_shown_nor_changed(tess, world, db):
    order = db.value("SELECT number FROM orders WHERE status = 'pending'")
    for address in (f"/orders/{order}", f"/orders/{order}/invoice", f"/checkout/done/{order}", "/account/addresses/1"):
        assert tess.get(address).status == 403
    for address in (
        f"/orders/{order}/cancel",
        f"/orders/{order}/reorder",
        "/account/addresses/1",
        "/account/addresses/1/delete",
        "/account/addresses/1/default/billing",
        "/account/cards/1/delete",
    ):
        assert tess.post(address, HOME).status == 403
    assert not written(world)


def test_the_wish_list(tess, world, db):
    for product in (LAMP, LAMP, SHIRT):
        tess.post(f"/wishlist/add/{product}")
    as_script = {"headers": {"accept": "application/json"}}
    assert "at most 200" in tess.post(f"/wishlist/note/{SHIRT}", {"note": "x" * 201}, **as_script).json["error"]
    tess.post(f"/wishlist/note/{SHIRT}", {"note": "for <Sam>"}, **as_script)
    tess.get("/wishlist")
    assert "for <Sam>" in tess.press("Move selected to cart", product=[LAMP, SHIRT]).text
    assert db.column("SELECT product_id FROM wishlist_items WHERE customer_id = ?", CUSTOMER) == [SHIRT]
    tess.press("Remove: Zyzzy Shirt")
    assert written(world) == ["inserted cart_items"]


def test_a_review_waits_for_approval(tess, world):
    tess.get("/p/zyzzy-lamp")
    assert set(tess.press("Submit review", nickname="T", title="Bright", body="Lights it all").errors) == {"stars"}
    assert "Lights it all" not in tess.press("Submit review", stars=4).text
    assert [(change.row.stars, change.row.status) for change in world.changes()] == [(4, "pending")]
    assert "Lights it all" in tess.get("/account/reviews").text


def test_both_routes_to_the_newsletter_make_one_subscription(tess, world):
    tess.get("/")
    tess.press("Subscribe", email=EMAIL.upper())
    tess.get("/account/newsletter")
    tess.press("Save preference")
    assert [change.row.email for change in world.changes()] == [EMAIL]
    tess.get("/account/newsletter")
    tess.press("Save preference", subscribed=False)
    assert not written(world)


def test_a_contact_message_with_an_attachment(tess, world):
    tess.get("/contact")
    receipt = ("receipt.PDF", b"%PDF" * 400_000)
    assert set(tess.press("Send message", topic="My account", attachment=receipt).errors) == {"message", "attachment"}
    assert "types" in tess.press("Send message", message="Hi", attachment=("a.exe", b"x")).errors["attachment"]
    tess.press("Send message", order_number="#482", attachment=receipt)
    (sent,) = (change.row for change in world.changes())
    assert (sent.email, sent.order_number, (sent.attachment_name, sent.attachment)) == (EMAIL, "000000482", receipt)
