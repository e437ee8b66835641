from datetime import date

import apsw
import pytest

from webenv.world import Database
from webenv_sites.shop.pricing import Cart, Discount, Tariff, Totals, portion
from webenv_sites.shop.seed.settings import add_settings
from webenv_sites.shop.store import STORE

DAY = date(2025, 6, 17)


@pytest.fixture
def db():
    db = Database(apsw.Connection(":memory:"))
    db.run(STORE.schema)
    add_settings(db)
    return db


@pytest.mark.parametrize(
    ("cart", "totals"),
    [
        (Cart(1000, DAY), Totals(1000, 0, 0, 0, 1000, None)),
        (Cart(1000, DAY, "General", None, "express", "calderne"), Totals(1000, 0, 1295, 73, 2368, None)),
        (Cart(7499, DAY, shipping_method="standard"), Totals(7499, 0, 595, 0, 8094, None)),
        (Cart(7500, DAY, shipping_method="standard"), Totals(7500, 0, 0, 0, 7500, None)),
        (
            Cart(8005, DAY, "General", " thankyou10", "standard", "Ostmere"),
            Totals(8005, 801, 595, 360, 8159, "THANKYOU10"),
        ),
        (Cart(4000, DAY, coupon="LETTER5"), Totals(4000, 500, 0, 0, 3500, "LETTER5")),
        (Cart(3999, DAY, coupon="LETTER5"), Totals(3999, 0, 0, 0, 3999, None)),
        (Cart(1000, date(2024, 12, 2), coupon="THANKYOU10"), Totals(1000, 300, 0, 0, 700, "THANKYOU10")),
        (Cart(1000, date(2024, 12, 3)), Totals(1000, 0, 0, 0, 1000, None)),
    ],
)
def test_totals(db, cart, totals):
    assert Tariff(db).totals(cart) == totals


def test_a_discount_never_exceeds_the_subtotal(db):
    rule_id = db.insert("price_rules", name="Generous", kind="fixed", amount=5000)
    db.insert("price_rule_groups", rule_id=rule_id, customer_group="General")
    assert Tariff(db).totals(Cart(1000, DAY, shipping_method="standard")) == Totals(1000, 1000, 595, 0, 595, None)


@pytest.mark.parametrize(
    ("coupon", "problem"),
    [
        ("summer15", None),
        ("NOPE", "That coupon code is not valid."),
        ("WINTER20", "That coupon code has expired."),
        ("FRIENDS30", "That coupon code has expired."),
        ("HARVEST10", "That coupon code is not valid yet."),
        ("TRADE15", "That coupon code is not available for your account."),
        ("BASKET25", "That coupon code needs a subtotal of at least $200.00."),
    ],
)
def test_a_refused_coupon_says_why(db, coupon, problem):
    assert Tariff(db).coupon_problem(Cart(12_000, DAY, coupon=coupon)) == problem


def test_each_rule_is_credited_with_its_own_discount(db):
    discounts = Tariff(db).totals(Cart(1000, date(2024, 12, 2), coupon="thankyou10")).discounts
    assert discounts == (Discount("Holiday weekend 2024", False, 200), Discount("THANKYOU10", True, 100))


@pytest.mark.parametrize("parts", [(333, 333, 334), (1, 998, 1), (500, 500)])
def test_the_portions_of_an_order_add_up_to_the_cent(parts):
    order = Totals(1000, 101, 0, 73, 972, None)
    portions = [portion(order, sum(parts[:place]), part) for place, part in enumerate(parts)]
    assert [sum(getattr(each, name) for each in portions) for name in ("discount", "tax", "total")] == [101, 73, 972]
