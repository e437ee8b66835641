"""Which writes disturb which reads."""

import pytest

from webenv.footprint import OF_NEW_ROW, UNKNOWN, Footprint, Lineage, Rows, Write
from webenv.site import find_site, new_world


@pytest.fixture(scope="module")
def world():
    with new_world([find_site("admin")]) as world:
        yield world


@pytest.fixture(scope="module")
def line(world):
    sql = "SELECT i.*, customer_id, category_id FROM order_items i JOIN orders o ON o.id = order_id"
    return world["shop"].first(f"{sql} JOIN products p ON p.id = product_id WHERE status = 'pending' LIMIT 1")


def disturbs(world, write, rows):
    return Footprint([rows]).is_disturbed_by([write], Lineage(world))


def test_a_read_covers_all_that_hangs_on_its_rows(world, line):
    write = Write("shop.order_items", {"id": line.id}, {"quantity": 2})
    assert disturbs(world, write, Rows("shop.orders", line.order_id))
    assert disturbs(world, write, Rows("shop.customers", line.customer_id))
    assert disturbs(world, write, Rows("shop.categories", line.category_id))
    assert not disturbs(world, write, Rows("shop.orders", line.order_id + 1))
    assert not disturbs(world, write, Rows("shop.reviews"))


def test_a_row_that_is_moved_disturbs_where_it_goes_too(world, line):
    other = world["shop"].value("SELECT category_id FROM products WHERE category_id != ?", line.category_id)
    move = Write("shop.products", {"id": line.product_id}, {"category_id": other})
    assert disturbs(world, move, Rows("shop.categories", line.category_id))
    assert disturbs(world, move, Rows("shop.categories", other))


def test_columns_narrow_a_read_to_themselves_and_to_rows_that_come_or_go(world, line):
    names = Rows("shop.products", columns=["name"])
    assert disturbs(world, Write("shop.products", {"id": line.product_id}, {"name": UNKNOWN}), names)
    assert disturbs(world, Write("shop.products"), names)
    assert not disturbs(world, Write("shop.products", {"id": line.product_id}, {"enabled": 0}), names)
    assert not disturbs(world, Write("shop.reviews", {"product_id": line.product_id}), names)


def test_a_condition_covers_its_rows_those_that_may_come_to_meet_it_and_new_ones(world, line):
    note = Write("shop.order_comments", {"order_id": line.order_id})
    assert disturbs(world, note, Rows("shop.orders", where="status = 'pending'"))
    complete = Rows("shop.orders", where="status = 'complete'")
    assert not disturbs(world, note, complete)
    assert disturbs(world, Write("shop.orders", {"id": line.order_id}, {"status": UNKNOWN}), complete)
    assert disturbs(world, Write("shop.orders", {"customer_id": line.customer_id}), complete)


def test_writes_overlap_unless_a_known_value_tells_them_apart():
    mine = Write("shop.reviews", {"product_id": 1})
    assert mine.overlaps(Write("shop.reviews", {"customer_id": 7}))
    assert not mine.overlaps(Write("shop.reviews", {"product_id": 2, "customer_id": 7}))
    assert not mine.overlaps(Write("shop.reviews", {"product_id": OF_NEW_ROW}))
    assert not mine.overlaps(Write("shop.variants", {"product_id": 1}))
