"""Giving new stock to the orders that wait for it."""

from datetime import datetime
from functools import partial
from itertools import accumulate
from random import Random

from webenv.footprint import Rows
from webenv.premises import Ranked, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import stamp
from webenv_evaluators import Updated
from webenv_sites.kit.dates import MINUTE
from webenv_sites.shop.orders import OPEN, set_status
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.admin.records import staff
from webenv_tasks.admin.steps import act_on, having, open_row, search, sort_by
from webenv_tasks.kit import draw, read_table, return_to

ALLOCATE = (
    "New stock of the SKU {sku} has been booked in. Allocate it to the back orders, oldest order first, until it runs"
    " out. Pass over any order that is on hold.",
    "We have received some {sku}, though not enough for all its back orders. Give it to them by the time they were"
    " placed, starting with the oldest and leaving out orders on hold.",
    "Serve the back orders for the SKU {sku} from what is now in stock: the oldest orders come first, and those on hold"
    " get nothing.",
)
_QUEUE = f"""
SELECT i.*, o.status, o.placed_at, o.updated_at FROM order_items i JOIN orders o ON o.id = order_id
WHERE backordered > 0 AND o.status IN {OPEN} ORDER BY o.placed_at DESC
"""


def _hold(world: World, line: Row) -> None:
    db = world["shop"]
    if line.status != "on_hold":
        held_at = stamp(datetime.fromisoformat(line.updated_at) + 25 * MINUTE)
        set_status(db, db.find("orders", id=line.order_id)[0], "on_hold", held_at)


@template(family="admin-back-orders", kind="mutate", tags=[ERRAND])
def allocate_new_stock(world: World, rng: Random) -> Task:
    """Give a delivery that is too small to the oldest back orders of a variant that are not on hold."""
    shop = world["shop"]
    waiting = shop.all(_QUEUE)
    example = draw(rng, [x for x in waiting if sum(y.sku == x.sku and y.status != "on_hold" for y in waiting) >= 4])
    queue = [line for line in reversed(waiting) if line.sku == example.sku and line.status != "on_hold"]
    count = rng.randint(2, len(queue) - 2)
    passed_over = draw(rng, queue[:count])
    _hold(world, passed_over)
    stock = sum(line.backordered for line in queue[: count + 1]) - passed_over.backordered
    shop.update("variants", example.variant_id, stock=stock)
    refresh_product(shop, example.product_id)

    def served(lines: list[Row]) -> list[int]:
        needed = accumulate(line.backordered for line in reversed(lines))
        return [line.id for line, units in zip(reversed(lines), needed, strict=True) if units <= stock]

    chosen = Selection(
        shop.all(_QUEUE),
        {example.sku: lambda line: line.sku == example.sku, "on hold": lambda line: line.status != "on_hold"},
        result=served,
        rank="oldest",
    )

    def pick_orders(page: Page, direction: str) -> Steps:
        yield from search(page, "Back orders", example.sku)
        yield from sort_by(page, "Back orders", "Placed", direction)

    def first_in_line(page: Page) -> list[str]:
        rows = [
            row for row in read_table(page, "Back orders") if row["Status"] != "On hold" and row["SKU"] == example.sku
        ]
        before = accumulate((int(row["Owed"]) for row in rows), initial=0)
        return [row["Order"] for row, used in zip(rows, before, strict=False) if used < int(row["In stock"])]

    def solve(page: Page, direction: str = "ascending") -> Steps:
        yield from pick_orders(page, direction)
        numbers = first_in_line(page) if direction == "ascending" else first_in_line(page)[:1]
        yield from act_on(page, "Allocate stock", lambda row: row["Order"] in numbers)

    def order_by_order(page: Page) -> Steps:
        yield from pick_orders(page, "ascending")
        listing = page.url
        for number in first_in_line(page):
            yield from return_to(page, listing)
            yield from open_row(page, having(Order=number))
            yield page.click("button", "Allocate stock")

    return Task(
        goal=draw_goal(rng, ALLOCATE, sku=example.sku),
        user=staff(world, rng, "orders"),
        checks=[
            *(Updated("shop.order_items", line_id, backordered=0) for line_id in chosen.result),
            Updated("shop.variants", example.variant_id, stock=0),
        ],
        premises=[chosen, Ranked((line.placed_at[:16] for line in chosen.rows), lowest=True, places=count)],
        reads=[
            Rows("shop.variants", example.variant_id),
            Rows("shop.orders", *(line.order_id for line in waiting if line.sku == example.sku)),
        ],
        solution=solve,
        other_solutions=[order_by_order],
        decoy=partial(solve, direction="descending"),
    )
