"""Carrying out a product recall, from the notice to the announcement."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Clause, Require, Selection
from webenv.solution import Page, Steps, containing
from webenv.task import HARD, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Number, Permit, Updated
from webenv_sites.shop.catalogue import variants
from webenv_tasks.admin import records as admin
from webenv_tasks.admin.checks import held_with_comment, staff_note
from webenv_tasks.admin.order_steps import comment
from webenv_tasks.admin.product_steps import mark_out_of_stock, variants_where
from webenv_tasks.admin.steps import having, open_row
from webenv_tasks.cross.hard.reading import issue_comments
from webenv_tasks.cross.hard.setting import VERY_ROOMY, store_forum, store_project
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.checks import posted
from webenv_tasks.forum.records import some_members
from webenv_tasks.forum.steps import submit_post
from webenv_tasks.gitlab.steps import open_project
from webenv_tasks.kit import draw, draw_several, read_table, return_to, shown_text
from webenv_tasks.kit.matchers import link_to, stating
from webenv_tasks.shop.listings import open_product
from webenv_tasks.shop.order_planting import add_staff_comments, plain_orders, refill
from webenv_tasks.shop.records import product_url

SITES = ("gitlab", "admin", "shop", "forum")
ISSUE, TITLE = "Supplier recall", "A product recall"
MESSAGE = "An item in this order has been recalled. We will be in touch."
SWAPPED = "Swapped the item for a unit from the new batch."
_COLORFUL = "p.id IN (SELECT product_id FROM variants WHERE size IS NULL GROUP BY 1 HAVING count(color) >= 4)"
_IN_OPEN_ORDERS = (
    "SELECT product_id FROM order_items JOIN orders o ON o.id = order_id"
    " WHERE status IN ('pending', 'processing', 'on_hold', 'suspected_fraud')"
)
WORDINGS = (
    'Carry out the recall that the issue "{issue}" in {project} on the code host describes, comments included.',
    'A product is being recalled in some colors: read the whole issue "{issue}" in {project}, and deal with it.',
    'The issue "{issue}" of the project {project}, with its comments, says what is recalled. See the recall through.',
)
TERMS = (
    "In the back office, set the recalled variants to Out of stock and keep their quantities. Put on hold each order"
    f' with the status Pending that has one, and notify its customer with the comment "{MESSAGE}" Leave an order alone'
    " if a staff note on it says that the item was swapped. Then make a link post in f/larkspur on the forum that"
    f' points to the product\'s page in the shop. Its title is "{TITLE}", and its text is just the number of orders'
    " that you put on hold."
)


@dataclass(frozen=True)
class Sale:
    order: Row
    variant: Row
    status: str
    note: str


def _plant_sales(world: World, rng: Random, cases: list[tuple[Row, str, str]]) -> list[Sale]:
    """An order for each variant, status and staff note. They come back as the list has them, the newest first."""
    spare = {
        status: rng.sample(plain_orders(world, rng, status, count), count)
        for status, count in Counter(status for _, status, _ in cases).items()
    }
    sales = []
    for variant, status, note in cases:
        world["shop"].run("UPDATE variants SET stock = stock + 1, in_stock = 1 WHERE id = ?", variant.id)
        order = refill(world, spare[status].pop(), variant)
        if note:
            add_staff_comments(world, rng, order, note)
        sales.append(Sale(order, variant, status, note))
    return sorted(sales, key=lambda sale: -sale.order.id)


def _read_recall(page: Page, *, corrected: bool) -> tuple[str, set[str]]:
    """The product's name and its recalled colors, from the issue's page."""
    notice = page.find("StaticText", containing("is recalling")).name
    ((name, *colors),) = re.findall(r'"(.+)" in (.+) and in (.+)\.$', notice)
    if not corrected:
        return name, set(colors)
    ((cleared, added),) = re.findall(r": (.+) is not recalled after all, but (.+) is\.$", issue_comments(page)[-1])
    return name, {*colors, added} - {cleared}


@template(family="hard-bulk-with-exceptions", kind="mutate", sites=SITES, tags=[HARD], version=2)
def recall_product(world: World, rng: Random) -> Task:
    """Stop selling recalled colours, hold the pending orders that have them but for one, and announce it."""
    office = store_project(world, rng)
    (me,) = some_members(world, rng, 1)
    product = admin.some_product(world, rng, f"{_COLORFUL} AND p.id NOT IN ({_IN_OPEN_ORDERS})")
    first, second, cleared, safe = draw_several(rng, variants(world["shop"], product.id), 4)
    recalled = [first, second]
    (buyer,) = office.team(rng, 1)
    notice = f'The maker is recalling "{product.name}" in {first.color} and in {cleared.color}.'
    update = f"The maker has corrected the notice: {cleared.color} is not recalled after all, but {second.color} is."
    issue = office.issue(buyer, ISSUE, notice, age=2)
    office.comment(issue, buyer, update)
    office.issue(buyer, "Supplier catalogue for the autumn", "The new colors come out in September.", age=1)

    cases = [
        (first, "pending", SWAPPED),
        (cleared, "pending", ""),
        (safe, "pending", ""),
        (draw(rng, recalled), "processing", ""),
        (first, "pending", "Customer asked for plain packaging."),
        (second, "pending", ""),
        *((draw(rng, recalled), "pending", "") for _ in range(rng.randint(1, 3))),
    ]
    conditions: dict[str, Callable[[Sale], object]] = {
        "status Pending": lambda sale: sale.status == "pending",
        "that has one": lambda sale: sale.variant in recalled,
        "was swapped": lambda sale: sale.note != SWAPPED,
    }
    affected = Selection(_plant_sales(world, rng, cases), conditions)
    to_hold = [sale.order for sale in affected.rows]
    forum = store_forum(world, me)

    def solve(page: Page, corrected: bool = True) -> Steps:
        yield from open_project(page, office.project, "Issues")
        yield page.click("link", ISSUE)
        name, colors = _read_recall(page, corrected=corrected)
        yield TabFocus(1)
        yield from mark_out_of_stock(page, Row({"name": name}), lambda row: row["Color"] in colors)
        skus = [row["SKU"] for row in variants_where(page, lambda row: row["Color"] in colors)]
        yield page.click("link", "Its orders")
        listing = page.url
        held = []
        for number in [row["Order"] for row in read_table(page, "Orders") if row["Status"] == "Pending"]:
            yield from return_to(page, listing)
            yield from open_row(page, having(Order=number))
            if read_table(page, "Items")[0]["SKU"] in skus and "swapped" not in shown_text(page).casefold():
                yield page.click("button", "Hold")
                yield from comment(page, MESSAGE, notify=True)
                held.append(number)
        yield TabFocus(2)
        yield from open_product(page, name)
        address = page.url
        yield TabFocus(3)
        yield from submit_post(page, forum.name, TITLE, url=address, body=page.worked_out(len(held), evidence=held))

    link = link_to(product_url(product), any_query=True)
    return Task(
        goal=draw_goal(rng, WORDINGS, issue=ISSUE, project=office.project.path).then(TERMS),
        user={"gitlab": office.owner.username, "admin": admin.staff(world, rng, "staff"), "forum": me.username},
        start=tabs_of(SITES),
        max_steps=VERY_ROOMY,
        checks=[
            *(Updated("shop.variants", variant.id, in_stock=0) for variant in recalled),
            *(check for order in to_hold for check in held_with_comment(order, MESSAGE, notify=True)),
            posted(me, forum, TITLE, url=link, body=stating(Number(len(to_hold)))),
        ],
        premises=[
            *admin.plainly_named(world, product),
            Require("its name can be quoted", '"' not in product.name),
            Clause("comments included|whole issue|with its comments", right=recalled, without=[first, cleared]),
            affected,
        ],
        # The sites' own rules miss these, since the orders get a comment that is checked and the issue stays as it is.
        permits=[*map(staff_note, to_hold), Permit("gitlab.comments", issue_id=issue.id).only("inserted")],
        solution=solve,
        decoy=partial(solve, corrected=False),
    )
