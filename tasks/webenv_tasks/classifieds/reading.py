"""Questions that the photos answer, or for which they say where to read."""

from dataclasses import replace
from functools import partial
from random import Random

from webenv.premises import Require, Selection
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template, twinned
from webenv.world import Row, World
from webenv_evaluators import Answer, Money, Number
from webenv_sites.classifieds.addresses import ORIGIN
from webenv_sites.classifieds.catalog import GALLERY_COLUMNS
from webenv_sites.kit import url
from webenv_sites.kit.prose import slugify
from webenv_tasks.classifieds.looks import NAMED_COLORS, is_single, paint, recolored, some_look
from webenv_tasks.classifieds.records import FOR_SALE, buyer, draw_shelf, with_own_titles
from webenv_tasks.classifieds.steps import card_of, open_shelf, read_price
from webenv_tasks.kit import draw, draw_several
from webenv_tasks.kit.pictures import DESKTOP, visual

FAMILY = "classifieds-read-picture"

IN_ALL = (
    "If I bought every lot that is for sale {shelf}, how many {noun} would I have? Go by the photos.",
    "How many {noun} are for sale {shelf} in all? Each listing's cover photo shows its whole lot.",
    "Count the {noun} in the cover photos of all the listings for sale {shelf}. What is the total?",
)
LOT_SIZES = range(2, 7)


@template(family=FAMILY, kind="answer", tags=visual("count"))
def count_in_lots(world: World, rng: Random) -> Task:
    """Add up how many things the lots of a category show in one place."""
    shelf = draw_shelf(world, rng, lambda goods: goods.lot, 3, 5)
    size, miscount = twinned(rng, *draw_several(rng, LOT_SIZES, 2))
    sizes = [size, *(draw(rng, LOT_SIZES) for _ in shelf.listings[1:])]
    other = partial(some_look, rng, shelf.goods)
    looks = {each: replace(other(), count=count) for each, count in zip(shelf.listings, sizes, strict=True)}
    paint(world, shelf.listings, looks, other)

    def solve(page: Page, total: int = sum(sizes)) -> Steps:
        yield from open_shelf(page, shelf)
        yield page.answer(str(total), evidence=[listing.title for listing in shelf.listings])

    return Task(
        goal=draw_goal(rng, IN_ALL, shelf=shelf, noun=shelf.goods.noun),
        user=buyer(world, rng, shelf.listings).username,
        checks=[Answer(Number(sum(sizes)))],
        premises=[FOR_SALE, Selection(shelf.everywhere, {shelf.where: shelf.holds})],
        solution=solve,
        decoy=partial(solve, total=sum(sizes) - size + miscount),
    )


IN_ROW = (
    "In the {row} row of this gallery, one item is {color}. What is its asking price?",
    "Keep this gallery as it is, and look at its {row} row. How much is asked for the {color} {noun} there?",
    "What is the price of the {color} {noun} in the {row} row of photos on this page?",
)
ROWS = {1: "second", 2: "third", 3: "fourth"}


@template(family=FAMILY, kind="answer", tags=visual("position", "color"), version=2)
def price_in_row(world: World, rng: Random) -> Task:
    """Read the price of the one thing of a colour in a row of the gallery. The colour also borders on that row."""
    shelf, color = draw_shelf(world, rng, is_single, 2 * GALLERY_COLUMNS + 1, 20), draw(rng, NAMED_COLORS)
    row = draw(rng, [row for row in ROWS if (row + 1) * GALLERY_COLUMNS < len(shelf.listings)])
    start = row * GALLERY_COLUMNS
    before, *within, after = shelf.listings[start - 1 : start + GALLERY_COLUMNS + 1]
    target, near_miss = twinned(rng, *draw_several(rng, within[1:], 2))
    other = partial(some_look, rng, shelf.goods, unlike=[color])
    looks = {listing: replace(other(), color=color) for listing in (target, before, after)}
    looks[near_miss] = recolored(rng, looks[target])
    painted = paint(world, shelf.listings, looks, other)
    chosen = Selection(
        shelf.listings,
        {f"{ROWS[row]} row": within.__contains__, color: lambda listing: painted[listing].color == color},
        result=lambda listings: listings[0].price,
    )
    rivals = {*looks, within[0], shelf.listings[0]}
    place = {"city" if shelf.is_city else "region": shelf.place}

    def solve(page: Page, listing: Row = target) -> Steps:
        price = read_price(page, card_of(page, listing))
        yield page.answer(price, evidence=[listing.title, price])

    return Task(
        goal=draw_goal(rng, IN_ROW, row=ROWS[row], color=color, noun=shelf.goods.noun),
        start=[ORIGIN + url("/search", category=slugify(shelf.goods.category), **place, view="gallery")],
        viewport=DESKTOP,
        user=buyer(world, rng, shelf.listings).username,
        checks=[Answer(Money(target.price))],
        premises=[
            Require("their titles differ", {*looks} <= {*with_own_titles(shelf.listings)}),
            Require("their prices differ", len({listing.price for listing in rivals}) == len(rivals)),
            chosen,
        ],
        solution=solve,
        decoy=partial(solve, listing=after),
    )
