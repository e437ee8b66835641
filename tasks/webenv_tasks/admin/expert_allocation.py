"""Sharing a delivery of two goods between back orders that need different mixes of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Clause, Ranked
from webenv.solution import Page, Steps
from webenv.task import Redraw, Task, draw_goal, template
from webenv.world import World
from webenv.world.clock import TODAY
from webenv_evaluators import Updated
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.admin.expert_planting import (
    TAGS,
    courtesies,
    office_hours,
    plain_goods,
    plant_order,
    quiet_customers,
    rows_of,
)
from webenv_tasks.admin.order_steps import open_order
from webenv_tasks.admin.records import staff
from webenv_tasks.admin.steps import search
from webenv_tasks.kit import read_moment, read_table
from webenv_tasks.shop.records import lines_of

SHARE_OUT = (
    "A short delivery of the SKUs {first} and {second} has been booked in. Allocate it to the back orders, oldest order"
    " first, passing over any order that would still be owed something.",
    "Some {first} and {second} has come in. Please allocate it: go through the waiting orders from the oldest on, and"
    " give stock to each one that can then be sent in full, and to no other.",
    "Share out the new stock of {first} and {second} among the back orders. The oldest orders have the first claim, but"
    " an order gets stock only when that leaves nothing at all owed on it.",
)
_ORDERS = 9
_TRIES = 200
_AWAITED = 2
"""The place, among the three goods, of that which has not come."""


def _served(needs: Sequence[Mapping[int, int]], stock: Mapping[int, int]) -> list[int]:
    """The places of the orders that get all that they need, if each in turn takes that or nothing."""
    left, places = Counter(stock), []
    for place, need in enumerate(needs):
        if Counter(need) <= left:
            left -= Counter(need)
            places.append(place)
    return places


def _draw_queue(rng: Random) -> tuple[list[dict[int, int]], dict[int, int]]:
    """Needs and stock such that one order also waits for other goods, and one is too large while a later one is not."""
    for _ in range(_TRIES):
        mixes = [rng.choice(((0,), (1,), (0, 1), (0, 1))) for _ in range(_ORDERS)]
        needs = [{goods: rng.randint(1, 4) for goods in mix} for mix in mixes]
        stock = {0: rng.randint(6, 10), 1: rng.randint(6, 10)}
        unaware = _served(needs, stock)
        stuck = rng.choice(unaware[:2])
        needs[stuck][_AWAITED] = 1
        right = _served(needs, stock)
        too_large = [place for place in range(right[-1]) if place not in (stuck, *right)]
        is_both_used = all(any(goods in needs[place] for place in right) for goods in stock)
        if too_large and is_both_used and {*right} - {*unaware} and 3 <= len(right) <= 5 and right[-1] < _ORDERS - 1:
            return needs, stock
    raise Redraw("no queue has every near miss")


@template(family="admin-expert-short-delivery", kind="mutate", tags=TAGS)
def share_short_delivery(world: World, rng: Random) -> Task:
    """Allocate two scarce goods to the oldest orders that they complete. One order waits for a third as well."""
    db = world["shop"]
    needs, stock = _draw_queue(rng)
    goods = plain_goods(world, rng, 3)
    for variant in goods:
        db.update("variants", variant.id, stock=0, restock_on=str(TODAY + timedelta(rng.randint(14, 40))))
    queue = [
        plant_order(world, customer, {goods[place]: count for place, count in need.items()}, office_hours(rng, age))
        for customer, need, age in zip(quiet_customers(world, rng, _ORDERS), needs, range(_ORDERS, 0, -1), strict=True)
    ]
    for place, count in stock.items():
        db.update("variants", goods[place].id, stock=count)
        refresh_product(db, goods[place].product_id)
    right = _served(needs, stock)
    skus = [goods[place].sku for place in stock]

    def solve(page: Page, by_the_list: bool = False) -> Steps:
        rows = []
        for sku in skus:
            yield from search(page, "Back orders", sku)
            rows += [row for row in read_table(page, "Back orders") if row["SKU"] == sku]
        left = Counter({row["SKU"]: int(row["In stock"]) for row in rows})
        for number in dict.fromkeys(row["Order"] for row in sorted(rows, key=lambda row: read_moment(row["Placed"]))):
            need = Counter({row["SKU"]: int(row["Owed"]) for row in rows if row["Order"] == number})
            if need <= left:
                yield from open_order(page, number)
                owed = {row["SKU"] for row in read_table(page, "Items") if "on back order" in row["Progress"]}
                if by_the_list or owed == need.keys():
                    yield page.click("button", "Allocate stock")
                    left -= need

    lines = [line for place in right for line in lines_of(world, queue[place])]
    left = {goods[each].id: count - sum(needs[x].get(each, 0) for x in right) for each, count in stock.items()}
    return Task(
        goal=draw_goal(rng, SHARE_OUT, first=skus[0], second=skus[1]),
        user=staff(world, rng, "orders"),
        max_steps=100,
        checks=[
            *(Updated("shop.order_items", line.id, backordered=0) for line in lines),
            *(Updated("shop.variants", variant_id, stock=count) for variant_id, count in left.items()),
        ],
        permits=courtesies(queue),
        premises=[
            Ranked((order.placed_at[:16] for order in queue), lowest=True, places=_ORDERS),
            Clause("oldest", right=right, without=sorted(_ORDERS - 1 - x for x in _served(needs[::-1], stock))),
            Clause("still be owed|sent in full|nothing at all owed", right=right, without=list(range(len(right)))),
        ],
        reads=[Rows("shop.products", *(variant.product_id for variant in goods)), rows_of("orders", queue)],
        solution=solve,
        decoy=partial(solve, by_the_list=True),
    )
