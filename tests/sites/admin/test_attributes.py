"""Changing many products or variants at once."""

import pytest

from support.crawler import crawl, submit_bad_values
from support.site_rows import written
from support.storefront import LAMP, SHIRT


def open_form(client, path, ids):
    client.get(f"{path}?q=zyzzy")
    return client.press("Update attributes", ids=ids)


def prices(db):
    return db.column("SELECT price FROM variants WHERE id >= ? ORDER BY id", LAMP)


def test_only_what_is_filled_in_changes_and_the_storefront_follows(manager, tess, world, db):
    shelf = db.find("categories", name="Kites")[0]
    open_form(manager, "/products", [LAMP, SHIRT])
    reply = manager.press("Update 2 products", category_id=shelf.id)
    assert (reply.address, reply.toasts) == ("/products?q=zyzzy", ["2 products updated."])
    assert written(world) == ["updated products.category_id"] * 2
    assert "2 exact matches" in tess.get("/search?q=zyzzy+kites").text


@pytest.mark.parametrize(
    ("change", "amount", "expected"),
    [
        ("set", "$9", [900, 900, 900]),
        ("raise", "1.25", [1125, 1325, 1425]),
        ("lower", "9.99", [1, 201, 301]),
        ("raise-percent", "0.05%", [1001, 1201, 1301]),
        ("lower-percent", "12.5", [875, 1050, 1138]),
    ],
)
def test_a_price_change_reaches_every_variant_and_half_a_cent_goes_up(manager, db, change, amount, expected):
    open_form(manager, "/products", SHIRT)
    manager.press("Update 1 product", change=change, amount=amount)
    assert prices(db) == [2000, *expected]


@pytest.mark.parametrize(
    ("fields", "refused"),
    [
        ({}, "stock"),
        ({"change": "raise"}, "amount"),
        ({"amount": "5"}, "change"),
        ({"change": "raise", "amount": "5%"}, "change"),
        ({"change": "lower", "amount": "13", "stock": 7}, "amount"),
        ({"status": 1}, "status"),
        ({"restock_on": "2020-01-01"}, "restock_on"),
    ],
)
def test_what_one_row_rules_out_changes_none(manager, world, fields, refused):
    open_form(manager, "/inventory", [LAMP, SHIRT + 2])
    assert list(manager.press("Update 2 variants", fields).errors) == [refused]
    assert written(world) == []


def test_a_quantity_of_zero_is_a_change(manager, db):
    open_form(manager, "/inventory", LAMP)
    manager.press("Update 1 variant", stock=0, status=2, restock_on="2025-07-04")
    assert db.find("product_summaries", product_id=LAMP, available=0, restock_on="2025-07-04")


def test_the_form_keeps_its_rows_when_another_tab_selects_others(manager, signed_in, db):
    open_form(manager, "/products", LAMP)
    open_form(signed_in("manager"), "/products", SHIRT)
    manager.press("Update 1 product", enabled=0)
    assert db.column("SELECT id FROM products WHERE id >= ? AND NOT enabled", LAMP) == [LAMP]


@pytest.mark.parametrize("path", ["/products", "/inventory"])
def test_the_page_is_for_those_who_may_edit_and_takes_bad_values(manager, signed_in, path):
    assert signed_in("support").get(f"{path}/attributes").status == 403
    assert "Nothing is selected" in manager.get(f"{path}/attributes").text
    open_form(manager, path, LAMP)
    assert submit_bad_values(manager, crawl(manager, f"{path}/attributes", per_kind=0)) == 1
