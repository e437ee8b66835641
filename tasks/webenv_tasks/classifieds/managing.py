"""Changing one's own listings."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from random import Random

from webenv.observation import Element
from webenv.premises import Require, Selection
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template, twinned
from webenv.world import Row, World
from webenv.world.clock import START
from webenv_evaluators import Deleted, Updated
from webenv_sites.classifieds.catalog import PAGE_SIZE, asking
from webenv_tasks.classifieds.looks import NAMED_COLORS, is_single, paint, recolored, some_look
from webenv_tasks.classifieds.planting import new_draft, own_stock, publish
from webenv_tasks.classifieds.records import (
    FOR_SALE,
    draw_goods,
    for_sale,
    is_filed_rightly,
    listed_by,
    with_own_titles,
)
from webenv_tasks.classifieds.steps import read_cards, read_published
from webenv_tasks.kit import day_of, draw, draw_several, spoken
from webenv_tasks.kit.pictures import visual

FAMILY = "classifieds-edit-own"

REPRICE = (
    "Of my listings for sale under {category}, take {cut} off the price of the {color} one.",
    "Nobody wants the {color} {noun} that I have for sale under {category}. Lower the price by {cut}.",
    "I have several listings up under {category}. Make the one where the item is {color} {cut} cheaper.",
)


@template(family=FAMILY, kind="mutate", tags=visual("color"), version=2)
def reprice_by_color(world: World, rng: Random) -> Task:
    """Lower the price of the one of a dealer's like listings that has some colour."""
    goods, color, cut = draw_goods(rng, is_single), draw(rng, NAMED_COLORS), 100 * draw(rng, (3, 4, 5, 8, 10, 15))
    dealers = "SELECT seller_id FROM listings WHERE sold = 0 AND category_id = ? GROUP BY 1 HAVING count(*) > 3"
    dealer = draw(rng, world["classifieds"].column(dealers, goods.category_id))
    # The dealer has just put up other goods too, in the same colour.
    sideline = draw_goods(rng, lambda each: is_single(each) and each.kinds != goods.kinds)
    published = START - timedelta(minutes=rng.randint(700, 1400))
    outsider = publish(world, rng, new_draft(world, rng, dealer, sideline, published))
    stock = for_sale(world, "seller_id = ?", dealer)
    alike = [listing for listing in stock if listing.category_id == goods.category_id]
    older = [listing for listing in alike[1:] if listing.published_at < outsider.published_at]
    dear_enough = [listing for listing in with_own_titles(stock) if listing in older and listing.price > 2 * cut]
    target, near_miss = twinned(rng, *draw_several(rng, dear_enough, 2))
    other = partial(some_look, rng, goods, unlike=[color])
    wanted = replace(other(), color=color)
    looks = {
        target: wanted,
        near_miss: recolored(rng, wanted),
        outsider: replace(some_look(rng, sideline), color=color),
    }
    painted = paint(world, alike, looks, other)
    chosen = Selection(
        (listing for listing in stock if listing in painted),
        {goods.category: alike.__contains__, color: lambda listing: painted[listing].color == color},
        one=True,
    )

    def lowered(page: Page, field: Element) -> str:
        price = str(field.states["value"])
        dollars = int(price.removeprefix("$").replace(",", ""))
        return page.worked_out(dollars - cut // 100, evidence=[price, asking(cut)])

    def solve(page: Page, listing: Row = target) -> Steps:
        yield page.click("link", "My listings")
        yield page.click("button", f"Edit price: {listing.title}")
        field = page.find("textbox", f"Price: {listing.title}")
        yield page.type(field, text=lowered(page, field), enter=True)

    def in_the_form(page: Page) -> Steps:
        yield page.click("link", "My listings")
        yield page.click("link", f"Edit: {target.title}")
        yield page.fill("Price", lowered(page, page.find("textbox", "Price")))
        yield page.click("button", "Save listing")

    return Task(
        goal=draw_goal(rng, REPRICE, category=goods.category, cut=asking(cut), color=color, noun=goods.noun),
        user=target.username,
        checks=[Updated("classifieds.listings", target.id, price=target.price - cut)],
        premises=[
            FOR_SALE,
            chosen,
            Require("they fit on a page", len(stock) <= PAGE_SIZE),
            Require("they are filed rightly", all(map(is_filed_rightly, stock))),
        ],
        solution=solve,
        other_solutions=[in_the_form],
        decoy=partial(solve, listing=near_miss),
    )


RETIRE = (
    "{Act} each of my listings that is still for sale and was published on or before {day}.",
    "Some of what I have for sale has been up too long. {Act} whatever of it I published on or before {day}.",
    "Look at the listings that I have for sale. {Act} those published on or before {day}, and leave the rest.",
)


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def retire_old_listings(world: World, rng: Random) -> Task:
    """Delete one's listings up to some day, or mark them as sold."""
    stock = own_stock(world, rng, 6, 14)
    deletes = rng.random() < 0.5
    kept, last, *_ = stock[-rng.randint(3, 4) :]
    last_day, first_kept = day_of(last.published_at), day_of(kept.published_at)
    day = draw(rng, [last_day, first_kept - timedelta(days=1)])
    old = Selection(stock, {f"on or before {spoken(day)}": lambda listing: day_of(listing.published_at) <= day})

    def old_cards(page: Page, until: date) -> list[Element]:
        return [card for card in read_cards(page) if read_published(page, card) <= until]

    def solve(page: Page, until: date = day) -> Steps:
        yield page.click("link", "My listings")
        while cards := old_cards(page, until):
            yield page.click("button", containing("Delete: " if deletes else "Mark as sold: "), within=cards[0])
            if deletes:
                yield page.click("button", "OK")

    def from_their_pages(page: Page) -> Steps:
        yield page.click("link", "My listings")
        while cards := old_cards(page, day):
            yield page.click("link", within=cards[0])
            for button in ("Delete listing", "Delete for good") if deletes else ("Mark as sold",):
                yield page.click("button", button)
            yield page.click("link", "My listings")

    table = "classifieds.listings"
    return Task(
        goal=draw_goal(rng, RETIRE, Act="Delete" if deletes else "Mark as sold", day=spoken(day)),
        user=kept.username,
        checks=[Deleted(table, each.id) if deletes else Updated(table, each.id, sold=1) for each in old.rows],
        premises=[
            FOR_SALE,
            old,
            Require("the next listing is of a later day", last_day < first_kept),
            Require("the listings have titles of their own", with_own_titles(stock) == stock),
        ],
        reads=[listed_by(kept.seller_id)],
        solution=solve,
        other_solutions=[from_their_pages],
        decoy=partial(solve, until=first_kept),
    )
