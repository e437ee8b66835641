"""Recalling when something was bought, and in which options."""

from collections import Counter
from datetime import date
from functools import partial
from random import Random

from webenv.premises import Clause, Named, Premise, Require, Selection, Settled
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Date, Record, Text
from webenv_sites.shop.catalogue import options_text
from webenv_tasks.kit import draw, draw_several, is_impossible, month_of, read_day, read_pages
from webenv_tasks.shop.order_pages import read_items
from webenv_tasks.shop.records import bought_once, products, purchases_of, regular
from webenv_tasks.shop.selecting import LATEST, Conditions, draw_selection
from webenv_tasks.shop.steps import list_orders, open_order_holding, order_rows

LAST_ORDERED = (
    'Before {month}, on what date had I most recently ordered "{name}"?',
    'Of the orders that I placed before {month}, when did I place the latest one that includes "{name}"?',
    'Find my newest order from before {month} with "{name}" in it. What day was it placed?',
)
ANY_STATUS = "Any order counts, whatever its status."


@template(family="shop-purchase-recall", kind="answer", version=2)
def last_ordered(world: World, rng: Random) -> Task:
    """Say when a product was last ordered before a month: one that was ordered often, or its sibling that never was."""
    customer = regular(world, rng)
    lines = purchases_of(world, customer)
    counts = Counter(line.name for line in lines)

    def select(again: Row) -> Selection[Row]:
        month = month_of(again.day)
        conditions: Conditions = {
            again.name: lambda line: line.name == again.name,
            f"before {_month_name(again)}": lambda line: line.day < str(month.first),
        }
        return Selection(lines, conditions, result=lambda found: found[0].day, rank=LATEST, presorted=True)

    renamed = set(world["shop"].column("SELECT product_id FROM former_names"))
    repeated = [line for line in lines if counts[line.name] > 2 and line.product_id not in renamed]
    again, chosen = draw_selection(world, rng, repeated, select, lambda chosen: chosen.rows[-1].day != chosen.result)
    alike = "(p.brand_id, p.category_id) = (SELECT brand_id, category_id FROM products WHERE id = ?)"
    siblings = products(world, alike, again.product_id)
    never = draw(rng, [each for each in siblings if each.name not in counts and each.id not in renamed])
    impossible = is_impossible(rng)
    name = never.name if impossible else again.name
    goal = draw_goal(rng, LAST_ORDERED, name=name, month=_month_name(again))
    premises: list[Premise] = [
        chosen,
        *(Named("shop.products", name=each.name) for each in (again, never)),
        Require("no longer name holds it", all(each == name or name not in each for each in counts)),
        Settled(*LATEST.split("|"), because="the day is asked for, so a tie changes nothing"),
    ]
    last_complete = next((line.day for line in chosen.rows if line.status == "complete"), None)
    if last_complete != chosen.result:
        goal = goal.then(ANY_STATUS)
        premises.append(Clause("whatever its status", right=chosen.result, without=last_complete))

    first_day = month_of(again.day).first

    def solve(page: Page, before: date = first_day) -> Steps:
        yield from list_orders(page, holding=name)
        dates = [row["Date"] for row in (yield from read_pages(page, order_rows))]
        if earlier := [each for each in dates if read_day(each) < before]:
            yield page.answer(str(read_day(earlier[0])), evidence=earlier[:1])
        else:
            yield page.give_up(evidence=["No orders found"])

    return Task(
        goal=goal,
        user=customer.username,
        checks=[Answer(Date(None if impossible else chosen.result))],
        premises=premises,
        solution=solve,
        decoy=partial(solve, before=date.max),
    )


def _month_name(line: Row) -> str:
    return str(month_of(line.day)).removeprefix("in ")


OPTIONS = (
    'What size and color did I choose when I ordered "{name}"?',
    'I once ordered "{name}". In which size and which color?',
    'Look through my orders for "{name}" and tell me the size and the color that I picked.',
)


@template(family="shop-purchase-recall", kind="answer", version=2)
def options_ordered(world: World, rng: Random) -> Task:
    """Read the size and the color of an earlier purchase."""
    customer = regular(world, rng)
    line, other = draw_several(rng, [each for each in bought_once(world, customer) if each.size and each.color], 2)

    def solve(page: Page, line: Row = line) -> Steps:
        yield from open_order_holding(page, line.name)
        options = options_text(next(item for item in read_items(page) if item.name == line.name))
        yield page.answer(options, evidence=[options])

    return Task(
        goal=draw_goal(rng, OPTIONS, name=line.name),
        user=customer.username,
        checks=[Answer(Record(size=Text(line.size), color=Text(line.color)))],
        premises=[
            Named("shop.products", name=line.name),
            Require("the other had other options", options_text(other) != options_text(line)),
        ],
        solution=solve,
        decoy=partial(solve, line=other),
    )
