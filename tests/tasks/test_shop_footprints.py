"""Errands on the shop's database keep off each other's rows, and off nothing more."""

from random import Random

import pytest

from webenv import registry
from webenv.footprint import Footprint, Lineage, Write
from webenv.site import find_site
from webenv.task import Redraw
from webenv.task.errands import ErrandDrawer
from webenv.task.instance import new_world
from webenv_tasks.admin.reads import placed_in
from webenv_tasks.admin.records import customers, months_back, orders, within
from webenv_tasks.shift.desk import SITES, set_up_desk


@pytest.fixture
def world():
    with new_world(tuple(map(find_site, SITES)), 0) as world:
        yield world


def test_a_new_row_meets_only_the_named_rows_that_it_could_be_taken_for(world):
    variant = world["shop"].find("variants", id=1)[0]
    repricing = Footprint(writes=[Write("shop.variants", {"id": variant.id}, {"price": 100})])
    own, other = (Write("shop.variants", {"product_id": variant.product_id + step}) for step in (0, 1))
    assert repricing.is_disturbed_by([own], Lineage(world))
    assert not repricing.is_disturbed_by([other], Lineage(world))


def test_a_report_on_a_past_month_minds_its_refunds_but_not_an_order_of_today(world):
    month = months_back(3)
    order = orders(world, within("placed_at", month), most=1)[0]
    report = Footprint(reads=[placed_in(month)])
    assert report.is_disturbed_by([Write("shop.refunds", {"order_id": order.id})], Lineage(world))
    assert not report.is_disturbed_by([Write("shop.orders", {"customer_id": order.customer_id})], Lineage(world))


def test_the_owner_of_the_desk_is_not_drawn_as_the_customer_of_a_goal(world):
    template = registry.template("admin.update_phone_from_notes")

    def draw_for(username):
        with world.fork() as fork:
            fork["shop"].insert(
                "staff", username=username, email="o@x.example", password_hash="", name="O", role="manager"
            )
            return ErrandDrawer(fork, username).draw(template, Random(1))[0]

    (customer_id,) = draw_for("nobody").reads[0].ids
    with pytest.raises(Redraw, match="owner"):
        draw_for(customers(world, "id = ?", customer_id)[0].username)


def test_the_owner_of_the_desk_can_sign_in_to_the_storefront(world):
    owners = []
    for seed in range(20):
        with world.fork() as fork:
            try:
                owners.append(set_up_desk(fork, Random(seed)).user.username)
            except Redraw:
                continue
    assert owners
    assert all(world["shop"].find("customers", username=owner) for owner in owners)
