"""Ranking customers, and telling who is calling."""

import re
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Absent, Clause, Named, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Record, SetOf, Text
from webenv_tasks.admin.reads import contact_details, placed_in
from webenv_tasks.admin.records import (
    COUNTINGS,
    STANDING_ORDERS,
    WITH_ONE_ACCOUNT,
    Counting,
    customer_totals,
    customers,
    not_the_owner,
    past_months,
    staff,
)
from webenv_tasks.admin.selections import draw_ranking
from webenv_tasks.admin.steps import open_list, report_rows, run_report, search, sort_by
from webenv_tasks.kit import draw, draw_several, is_impossible, read_table

CANCELLED_ORDERS = Counting("Count only orders whose status is Cancelled.", "Cancelled", "o.status = 'cancelled'")
MOST_ORDERS = (
    "Which customer placed the {rank} number of orders {period}? Give their email address. {counting}",
    "Rank customers by how many orders they placed {period}. What is the email address of the one with the {rank}"
    " count? {counting}",
    "I need the email address of the customer with the {rank} number of orders placed {period}. {counting}",
)


@template(family="admin-customer-ranking", kind="answer", version=2, tags=[ERRAND])
def customer_with_most_orders(world: World, rng: Random) -> Task:
    """Find who placed the most orders over some months, or the second most."""
    counting = rng.choice([*COUNTINGS, CANCELLED_ORDERS])
    place = rng.randint(0, 1)
    periods = [past_months(rng, rng.randint(3, 9)) for _ in range(20)]
    leaders = partial(customer_totals, world)
    ranking = draw_ranking(
        world, rng, leaders, periods, counting, figure="orders", places=slice(place, place + 1), rank="highest"
    )
    emails = [row.email for row in ranking.rows]

    def solve(page: Page, place: int = place) -> Steps:
        yield from run_report(page, "Customer totals", ranking.period, {"Status": counting.label})
        email = report_rows(page, "Customer totals")[place]["Email"]
        yield page.answer(email, evidence=[email])

    rank = ("highest", "second highest")[place]
    return Task(
        goal=draw_goal(rng, MOST_ORDERS, rank=rank, period=ranking.period, counting=counting),
        user=staff(world, rng, "finance"),
        checks=[Answer(Text(emails[place]), rivals=[email for email in emails if email != emails[place]])],
        premises=ranking.premises,
        reads=[placed_in(ranking.period), contact_details(row.id for row in ranking.rows)],
        solution=solve,
        decoy=partial(solve, place=1 - place),
    )


EXACTLY = (
    "Which customers have placed exactly {count} orders with us, in any status? Give their names.",
    "List by name every customer whose lifetime number of orders is {count}, whatever their status.",
    "We are sending a card to each customer who has {count} orders, no more and no fewer, counting every status. What"
    " are their names?",
)
_REGULARS = f"""
SELECT id, first_name || ' ' || last_name AS name, orders, standing FROM (
    SELECT customer_id AS id, count(*) AS orders, sum({STANDING_ORDERS.sql}) AS standing FROM orders o
    GROUP BY +customer_id ORDER BY orders DESC, id LIMIT 200
) JOIN customers USING (id) ORDER BY created_at DESC, id DESC
"""


@template(family="admin-customer-ranking", kind="answer", version=2, tags=[ERRAND])
def customers_with_order_count(world: World, rng: Random) -> Task:
    """List the customers who have a given number of orders."""
    regulars = world["shop"].all(_REGULARS)
    counts = sorted({row.orders for row in regulars}, reverse=True)[:-1][:35]
    count, other = draw_several(rng, counts, 2)
    chosen = Selection(
        [row for row in regulars if row.orders >= count],
        {f"exactly {count}|is {count}|has {count}": lambda row: row.orders == count},
    )
    names = [row.name for row in chosen.rows]
    mistaken = [row.name for row in regulars if row.standing == count]

    def answer(page: Page, count: int) -> Steps:
        shown = [row["Name"] for row in read_table(page, "Customers") if row["Orders"] == str(count)]
        yield page.answer("\n".join(shown), evidence=shown)

    def solve(page: Page, count: int = count) -> Steps:
        yield from open_list(page, "Customers", {"Orders from": count, "Orders to": count})
        yield from answer(page, count)

    def by_sorting(page: Page) -> Steps:
        yield from open_list(page, "Customers", {"Orders from": count})
        yield from sort_by(page, "Customers", "Orders", "ascending")
        yield from answer(page, count)

    return Task(
        goal=draw_goal(rng, EXACTLY, count=count),
        user=staff(world, rng, "customers"),
        checks=[Answer(SetOf(names))],
        premises=[
            chosen,
            Clause("any status|whatever their status|every status", names, mistaken),
            Require("they are few, and have different names", len(set(names)) == len(names) <= 6),
        ],
        reads=[Rows("shop.orders", columns=["customer_id"]), contact_details(row.id for row in chosen.rows)],
        solution=solve,
        other_solutions=[by_sorting],
        decoy=partial(solve, count=other),
    )


BY_PHONE = (
    "We missed a call from {phone}. Which customer has that number? Give their name and email address.",
    "Find the name and email address of the customer whose phone number is {phone}.",
    "A voicemail gives only the number {phone}. Look up that customer's name and email address.",
)
PHONE_LAYOUTS = (r"+1 \1 \2 \3", r"\1-\2-\3", r"\1\2\3", r"\1.\2.\3", r"(\1) \2-\3")


@template(family="admin-customer-by-phone", kind="answer", tags=[ERRAND])
def customer_by_phone(world: World, rng: Random) -> Task:
    """Identify a customer by a number that is written another way. Another has nearly that number, or only they do."""
    shop, impossible = world["shop"], is_impossible(rng)
    ids = draw_several(rng, shop.column(f"SELECT id FROM customers WHERE {WITH_ONE_ACCOUNT} ORDER BY id"), 2)
    caller, other = (customers(world, "id = ?", each)[0] for each in ids)
    swapped = caller.phone[:-2] + caller.phone[:-3:-1]
    phone = swapped if impossible else caller.phone
    if not impossible:
        shop.update("customers", other.id, phone=swapped)

    def solve(page: Page, phone: str = phone) -> Steps:
        yield from search(page, "Customers", phone)
        for row in read_table(page, "Customers"):
            yield page.answer(f"name: {row['Name']}\nemail: {row['Email']}", evidence=[row["Name"], row["Email"]])
        yield page.give_up(evidence=["0 records found"])

    written = re.sub(r"\((\d+)\) (\d+)-(\d+)", draw(rng, PHONE_LAYOUTS), phone)
    name, email = (None, None) if impossible else (caller.name, caller.email)
    return Task(
        goal=draw_goal(rng, BY_PHONE, phone=written),
        user=staff(world, rng, "customers"),
        checks=[Answer(Record(name=Text(name), email=Text(email)))],
        premises=[
            not_the_owner(caller, other),
            Named("shop.customers", phone=caller.phone),
            (Absent if impossible else Named)("shop.customers", phone=swapped),
            Absent("shop.addresses", phone=swapped),
            Clause("phone number|the number|that number", caller.email, other.email),
        ],
        reads=[contact_details(ids)],
        solution=partial(solve, phone=written),
        decoy=partial(solve, phone=swapped),
    )
