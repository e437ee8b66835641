"""Orders by line and the list of price rules, in real Chromium."""

import gymnasium as gym
import pytest

from support import storefront
from support.playing import double_click, errand_at, play_errand
from support.storefront import CUSTOMER, HOME, LAMP
from webenv.solution import containing
from webenv.world import Row
from webenv.world.clock import START, stamp
from webenv_sites.shop.orders import NewOrder, place_order
from webenv_sites.shop.pricing import Totals
from webenv_tasks.admin.order_steps import open_order
from webenv_tasks.admin.steps import go_to, sort_by
from webenv_tasks.kit import enter, press, read_cents, read_facts, read_table, shown_text

MANAGER, NUMBER = "boss", "000900001"


def _plant(db):
    """Tess has ordered the three lamps that there were, for $71.00."""
    storefront.plant(db)
    db.update("staff", 1, username=MANAGER)
    line = Row({**db.find("variants", id=LAMP)[0], "variant_id": LAMP, "name": "Zyzzy Lamp", "quantity": 3})
    totals = Totals(6000, 0, 500, 600, 7100, None)
    order = place_order(db, NewOrder(CUSTOMER, [line], totals, HOME, HOME, "standard", "Visa"), stamp(START))
    db.update("orders", order.id, number=NUMBER)


ERRAND = errand_at("http://admin.shop.test/", plant=_plant, user=MANAGER)


@pytest.fixture(scope="module")
def env():
    with gym.make("webenv/Task-v0", task=ERRAND, max_steps=40) as env:
        yield env


@pytest.fixture
def play(env):
    return lambda steps: play_errand(env, ERRAND, steps).after["shop"]


def revenue(page):
    return read_cents(shown_text(page).partition("Revenue, after refunds")[2])


def test_part_of_an_order_is_shipped_and_part_refunded_into_stock_and_revenue_follows(play):
    def steps(page):
        before = revenue(page)
        yield from open_order(page, NUMBER)
        yield from press(page, "Invoice")
        yield page.click("link", "Ship")
        yield from enter(page, {"Ship: Zyzzy Lamp": 2, "Carrier": "Swiftline", "Tracking number": "SW-123456"})
        yield page.click("button", "Record shipment")
        assert read_table(page, "Shipments")[0]["Contents"] == "2 × Zyzzy Lamp"
        yield page.click("link", "Refund")
        yield page.click("checkbox", containing("Return to stock"))
        yield from enter(page, {"Refund: Zyzzy Lamp": 1})
        yield page.click("button", "Update totals")
        assert read_facts(page, "Totals")["To refund"] == "$22.00"
        yield from enter(page, {"Reason": "Changed their mind"})
        yield page.click("button", "Issue refund")
        assert read_facts(page, "Totals")["Net"] == "$49.00"
        yield from go_to(page, "Dashboard")
        assert revenue(page) == before - 2200

    db = play(steps)
    assert (db.find("orders", number=NUMBER)[0].status, db.find("variants", id=LAMP)[0].stock) == ("complete", 1)


def test_rules_sort_by_the_size_of_their_discount(play):
    def steps(page):
        yield from go_to(page, "Price rules")
        yield from sort_by(page, "Cart price rules", "Discount", "ascending")
        shown = [row["Discount"] for row in read_table(page, "Cart price rules")]
        assert shown[:2] == ["10%", "12%"] and shown[-4:] == ["$5.00", "$8.00", "$10.00", "$25.00"]

    play(steps)


def test_a_double_click_issues_one_refund(env, play):
    def steps(page):
        yield from open_order(page, NUMBER)
        yield from press(page, "Invoice")
        yield page.click("link", "Refund")
        yield from enter(page, {"Refund: Zyzzy Lamp": 1, "Reason": "Changed their mind"})
        yield double_click(env, "main form .button.danger, main form .button.primary")

    db = play(steps)
    assert len(db.find("refunds", order_id=db.find("orders", number=NUMBER)[0].id)) == 1


def test_a_double_click_saves_one_rule_and_an_edit_keeps_what_others_changed(env, play):
    def steps(page):
        yield from go_to(page, "Price rules")
        yield page.click("link", "New rule")
        yield page.click("checkbox", "General")
        yield from enter(page, {"Rule name": "A zyzzy day", "Discount type": "Percent off the subtotal", "Discount": 5})
        yield double_click(env, "main form .button.primary")
        yield page.click("link", "A zyzzy day")
        env.unwrapped.instance.world["shop"].update("price_rules", {"name": "A zyzzy day"}, active=0)
        yield page.type("textbox", "Discount", text="7", enter=True)

    assert [(rule.amount, rule.active) for rule in play(steps).find("price_rules", name="A zyzzy day")] == [(7, 0)]
