"""Narrowing and ordering a search, and reading what it finds."""

import re
from functools import partial
from itertools import product
from random import Random

from webenv.footprint import Rows
from webenv.premises import Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Among, Answer, AtPage, SameText, Text
from webenv_sites.classifieds.addresses import ORIGIN
from webenv_sites.classifieds.catalog import CITIES_OF, CONDITIONS, REGION_OF, SORTS, asking
from webenv_sites.kit.prose import slugify
from webenv_tasks.classifieds.records import FOR_SALE, Shelf, buyer, draw_goods, draw_shelf, shelves
from webenv_tasks.classifieds.steps import open_shelf, open_shelf_as_gallery, read_cards, read_email, read_phone
from webenv_tasks.kit import draw, draw_several, draw_valid, is_impossible

FAMILY = "classifieds-search"

SHOW = (
    "Show me what is for sale {shelf} at {low} to {high}, {order}.",
    "Bring up the listings for sale {shelf} with a minimum price of {low} and a maximum of {high}, {order}.",
    "My budget is {low} to {high}. Filter what is for sale {shelf} to that range, and sort it {order}.",
)
ORDERS = {"oldest": "oldest first", "price-low": "cheapest first", "price-high": "highest price first"}


def _idle_words(category: str) -> Among:
    """No search words, or the category's name: that is indexed with each of its listings, so it narrows nothing."""
    singular = re.sub(r"(?<=ch|ss)es$|s$", "", category)
    return Among(["", SameText(category, quoted=False), SameText(singular, quoted=False)])


@template(family=FAMILY, kind="navigate")
def show_filtered(world: World, rng: Random) -> Task:
    """Show a category in one place and price range, in some order."""
    shelf, sort = draw_shelf(world, rng, lambda goods: goods.price[1] > 100, 10, 200), draw(rng, ORDERS)
    low, high = sorted(draw_several(rng, sorted({each.price // 500 * 500 for each in shelf.listings} - {0}), 2))

    def narrow(page: Page, sort: str = sort) -> Steps:
        yield page.fill("Min price", str(low // 100))
        yield page.type("textbox", "Max price", text=asking(high), enter=True)
        yield page.select("Sort by", SORTS[sort])

    def solve(page: Page, sort: str = sort) -> Steps:
        yield from open_shelf(page, shelf)
        yield from narrow(page, sort)

    def as_gallery(page: Page) -> Steps:
        yield from open_shelf_as_gallery(page, shelf)
        yield page.fill("Keywords", shelf.goods.category.lower())
        yield from narrow(page)

    place: dict[str, object] = {"region": shelf.place}
    if shelf.is_city:  # Its region narrows nothing, so that may be set as well.
        place = {"city": shelf.place, "region": Among(["", REGION_OF[shelf.place]])}
    elif len(CITIES_OF[shelf.place]) == 1:
        raise Redraw("the region's only city would do as well")
    state = {"category": slugify(shelf.goods.category), "min": low // 100, "max": high // 100, "sort": sort, **place}
    return Task(
        goal=draw_goal(rng, SHOW, shelf=shelf, low=asking(low), high=asking(high), order=ORDERS[sort]),
        user=buyer(world, rng, []).username,
        checks=[AtPage(f"{ORIGIN}/search", q=_idle_words(shelf.goods.category), **state).ignoring("view")],
        premises=[
            FOR_SALE,
            Require("the list is not empty", any(low <= each.price <= high for each in shelf.listings)),
        ],
        solution=solve,
        other_solutions=[as_gallery],
        decoy=partial(solve, sort=next(each for each in ORDERS if each != sort)),
    )


PHONE_NUMBER = (
    "What is the phone number of whoever has the {rank} listing for sale {shelf} with the condition {condition}?",
    "Of the listings for sale {shelf} whose condition is {condition}, take the {rank}. Which number do I call for it?",
    "I want to phone about the {rank} listing for sale {shelf} that is marked {condition}. Find the seller's number.",
)
RANKS = {"cheapest": "price-low", "most expensive": "price-high"}


def _to_phone(shelf: Shelf, condition: str, rank: str) -> tuple[Selection[Row], Ranked, Require]:
    """The premises of a goal, of which the first has the phone number as its result."""

    def ranking(listings: list[Row]) -> list[Row]:
        return sorted(listings, key=lambda listing: (listing.price, listing.id), reverse=rank != "cheapest")

    chosen = Selection(
        shelf.everywhere,
        {shelf.where: shelf.holds, CONDITIONS[condition]: lambda listing: listing.condition == condition},
        result=lambda listings: ranking(listings)[0].phone,
        rank=rank,
    )
    # If a shortcut led to a seller without a number, it would pass where the answer is that there is none.
    numbers = [chosen.result, *(clause.without for clause in chosen.clauses)]
    leaders = {listing.phone for listing in ranking(chosen.rows)[:2]}
    return (
        chosen,
        Ranked((listing.price for listing in chosen.rows), lowest=rank == "cheapest", places=2),
        Require("the rivals gave numbers of their own", all(numbers) and all(leaders) and len(leaders) == 2),
    )


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def phone_of_seller(world: World, rng: Random) -> Task:
    """Give the phone number for the cheapest or dearest listing in some condition, unless its seller shows none."""
    options = product(shelves(world, draw_goods(rng, bool), 15, 200), ("like-new", "good", "fair"), RANKS)
    shelf, condition, rank = draw_valid(world, rng, options, lambda option: _to_phone(*option))
    premises = _to_phone(shelf, condition, rank)
    chosen = premises[0]
    impossible = is_impossible(rng)
    if impossible:
        world["classifieds"].run("UPDATE users SET phone = '' WHERE phone = ?", chosen.result)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from open_shelf(page, shelf)
        yield page.click("checkbox", CONDITIONS[condition])
        yield page.click("button", "Apply filters")
        yield page.select("Sort by", SORTS[RANKS[rank]])
        yield page.click("link", within=read_cards(page)[place])
        if not page.has(None, "Show phone number"):
            yield page.give_up(evidence=[read_email(page)])
        number = yield from read_phone(page)
        yield page.answer(number, evidence=[number])

    return Task(
        goal=draw_goal(rng, PHONE_NUMBER, rank=rank, shelf=shelf, condition=CONDITIONS[condition]),
        user=buyer(world, rng, chosen.rows).username,
        checks=[Answer(Text(None if impossible else chosen.result))],
        premises=[FOR_SALE, *premises],
        reads=[
            Rows("classifieds.categories", shelf.goods.category_id),
            Rows("classifieds.users", *(each.seller_id for each in chosen.rows), columns=["phone"]),
        ],
        solution=solve,
        decoy=partial(solve, place=1),
    )
