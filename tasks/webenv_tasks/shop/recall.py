"""Recalling when something was bought, and in which options."""

import re
from functools import partial
from random import Random

from webenv.premises import Given, Named, Settled
from webenv.solution import Page, Steps, containing
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Date, Record, Text
from webenv_sites.shop.catalogue import options_text
from webenv_tasks.kit import draw, draw_several, is_impossible, read_day, read_pages
from webenv_tasks.shop.records import bought_once, products, purchases_of, regular
from webenv_tasks.shop.steps import list_orders, open_order_holding, order_rows

LAST_ORDERED = (
    'On what date did I most recently order "{name}"? Any order counts, whatever its status.',
    'When did I place my latest order, in any status, that includes "{name}"?',
    'Find my newest order with "{name}" in it, whatever became of that order. What day was it placed?',
)


@template(family="shop-purchase-recall", kind="answer")
def last_ordered(world: World, rng: Random) -> Task:
    """Say when a product was last ordered: one that was ordered several times, or its sibling that never was."""
    customer, impossible = regular(world, rng), is_impossible(rng)
    lines = purchases_of(world, customer)
    again = draw(rng, [one for one in lines if any(one.name == two.name and one.day != two.day for two in lines)])
    alike = "(p.brand_id, p.category_id) = (SELECT brand_id, category_id FROM products WHERE id = ?)"
    never = [each for each in products(world, alike, again.product_id) if all(each.name != one.name for one in lines)]
    name = draw(rng, never).name if impossible else again.name
    days = sorted({line.day for line in lines if line.name == name}, reverse=True)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from list_orders(page, holding=name)
        if rows := (yield from read_pages(page, order_rows)):
            yield page.answer(str(read_day(rows[place]["Date"])), evidence=[rows[place]["Date"]])
        else:
            yield page.give_up(evidence=["No orders found"])

    return Task(
        goal=rng.choice(LAST_ORDERED).format(name=name),
        user=customer.username,
        checks=[Answer(Date(None if impossible else days[0]))],
        premises=[
            Named("shop.products", name=name),
            Given("no longer name holds it", all(line.name == name or name not in line.name for line in lines)),
            Settled("most recently", "latest", "newest", because="the day is asked for, so a tie changes nothing"),
        ],
        solution=solve,
        decoy=partial(solve, place=-1),
    )


OPTIONS = (
    'What size and color did I choose when I ordered "{name}"?',
    'I once ordered "{name}". In which size and which color?',
    'Look through my orders for "{name}" and tell me the size and the color that I picked.',
)


@template(family="shop-purchase-recall", kind="answer")
def options_ordered(world: World, rng: Random) -> Task:
    """Read the size and the color of an earlier purchase."""
    customer = regular(world, rng)
    line, other = draw_several(rng, [each for each in bought_once(world, customer) if each.size and each.color], 2)

    def solve(page: Page, line: Row = line) -> Steps:
        yield from open_order_holding(page, line.name)
        options = re.findall(r"Size: .+?, Color: .+?(?= Write| \|)", page.find("row", containing(line.name)).name)[0]
        yield page.answer(options, evidence=[options])

    return Task(
        goal=rng.choice(OPTIONS).format(name=line.name),
        user=customer.username,
        checks=[Answer(Record(size=Text(line.size), color=Text(line.color)))],
        premises=[
            Named("shop.products", name=line.name),
            Given("the other had other options", options_text(other) != options_text(line)),
        ],
        solution=solve,
        decoy=partial(solve, line=other),
    )
