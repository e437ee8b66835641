"""Changing one's own listings."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from random import Random

from webenv.premises import Given
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.twins import twinned
from webenv.world import Row, World
from webenv_evaluators import Deleted, Updated
from webenv_sites.classifieds.catalog import PAGE_SIZE, asking
from webenv_tasks.classifieds.looks import NAMED_COLORS, is_single, paint, some_look
from webenv_tasks.classifieds.records import draw_goods, for_sale, stock_of_a_seller, with_own_titles
from webenv_tasks.kit import day_of, draw, draw_several, spoken
from webenv_tasks.kit.pictures import visual

FAMILY = "classifieds-edit-own"

REPRICE = (
    "Of my listings for sale under {category}, take {cut} off the price of the {color} one.",
    "Nobody wants the {color} {noun} that I have for sale under {category}. Lower the price by {cut}.",
    "I have several listings up under {category}. Make the one where the item is {color} {cut} cheaper.",
)


@template(family=FAMILY, kind="mutate", tags=visual("color"))
def reprice_by_color(world: World, rng: Random) -> Task:
    """Lower the price of the one of a dealer's like listings that has some colour."""
    goods, color, cut = draw_goods(rng, is_single), draw(rng, NAMED_COLORS), 100 * draw(rng, (3, 4, 5, 8, 10, 15))
    dealers = "SELECT seller_id FROM listings WHERE sold = 0 AND category_id = ? GROUP BY 1 HAVING count(*) > 3"
    stock = for_sale(world, "seller_id = ?", draw(rng, world["classifieds"].column(dealers, goods.category_id)))
    alike = [listing for listing in stock if listing.category_id == goods.category_id]
    dear_enough = [listing for listing in with_own_titles(stock) if listing in alike and listing.price > 2 * cut]
    target, near_miss = twinned(rng, *draw_several(rng, dear_enough, 2))
    other = partial(some_look, rng, goods, unlike=[color])
    paint(world, alike, {target: replace(other(), color=color), near_miss: other()}, other)

    def solve(page: Page, listing: Row = target) -> Steps:
        yield page.click("link", "My listings")
        yield page.click("button", f"Edit price: {listing.title}")
        yield page.type("textbox", f"Price: {listing.title}", text=asking(listing.price - cut), enter=True)

    def in_the_form(page: Page) -> Steps:
        yield page.click("link", "My listings")
        yield page.click("link", f"Edit: {target.title}")
        yield page.fill("Price", str(int(page.find("textbox", "Price").states["value"]) - cut // 100))
        yield page.click("button", "Save listing")

    return Task(
        goal=rng.choice(REPRICE).format(category=goods.category, cut=asking(cut), color=color, noun=goods.noun),
        user=target.username,
        checks=[Updated("classifieds.listings", target.id, price=target.price - cut)],
        premises=[Given("they fit on a page", len(stock) <= PAGE_SIZE)],
        solution=solve,
        other_solutions=[in_the_form],
        decoy=partial(solve, listing=near_miss),
    )


RETIRE = (
    "{Act} each of my listings that is still for sale and was published on or before {day}.",
    "Some of what I have for sale has been up too long. {Act} whatever of it I published on or before {day}.",
    "Look at the listings that I have for sale. {Act} those published on or before {day}, and leave the rest.",
)


@template(family=FAMILY, kind="mutate")
def retire_old_listings(world: World, rng: Random) -> Task:
    """Delete one's listings up to some day, or mark them as sold."""
    stock, deletes = stock_of_a_seller(world, rng, 6, 14)[::-1], rng.random() < 0.5
    *old, kept = stock[: rng.randint(3, 4)]
    last_day, first_kept = day_of(old[-1].published_at), day_of(kept.published_at)
    day = draw(rng, [last_day, first_kept - timedelta(days=1)])

    def solve(page: Page, listings: list[Row] = old) -> Steps:
        yield page.click("link", "My listings")
        for listing in listings:
            yield page.click("button", f"{'Delete' if deletes else 'Mark as sold'}: {listing.title}")
            if deletes:
                yield page.click("button", "OK")

    def from_their_pages(page: Page) -> Steps:
        for listing in old:
            yield page.click("link", "My listings")
            yield page.click("link", listing.title)
            for button in ("Delete listing", "Delete for good") if deletes else ("Mark as sold",):
                yield page.click("button", button)

    table = "classifieds.listings"
    return Task(
        goal=rng.choice(RETIRE).format(Act="Delete" if deletes else "Mark as sold", day=spoken(day)),
        user=kept.username,
        checks=[Deleted(table, each.id) if deletes else Updated(table, each.id, sold=1) for each in old],
        premises=[
            Given("the next listing is of a later day", last_day < first_kept),
            Given("the listings have titles of their own", with_own_titles(stock) == stock),
        ],
        solution=solve,
        other_solutions=[from_their_pages],
        decoy=partial(solve, listings=[*old, kept]),
    )
