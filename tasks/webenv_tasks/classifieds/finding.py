"""Opening the listing whose photo fits a description."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from random import Random

from webenv.premises import Ranked, Require
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template, twinned
from webenv.world import Row, World
from webenv_evaluators import AtPage, Impossible
from webenv_sites.classifieds.catalog import SORTS, asking
from webenv_sites.kit.pictures import PATTERNS, Tagged, Traits
from webenv_tasks.classifieds.looks import (
    NAMED_COLORS,
    PATTERN_WORDS,
    hang,
    has_color,
    has_pattern,
    has_patterns,
    is_single,
    paint,
    recolored,
    showing,
    some_look,
)
from webenv_tasks.classifieds.records import buyer, draw_shelf, listing_url, with_own_titles
from webenv_tasks.classifieds.steps import finding_nothing, open_shelf, open_shelf_as_gallery, opening
from webenv_tasks.kit import draw, draw_several, draw_valid, is_impossible
from webenv_tasks.kit.pictures import visual

FAMILY = "classifieds-find-by-picture"

BY_LOOK = (
    "Open the listing of the {color} {noun} with {pattern} that is for sale {shelf}.",
    "I am after a {color} {noun} with {pattern}. Look {shelf}, and open the page of the one that is for sale.",
    "Among what is for sale {shelf}, find the {noun} that is {color} and has {pattern}. Leave its listing open.",
)


@template(family=FAMILY, kind="navigate", tags=visual("color"), version=2)
def open_by_color_and_pattern(world: World, rng: Random) -> Task:
    """Open the listing with a colour and a pattern, among others that have only one of the two."""
    shelf, color, pattern = draw_shelf(world, rng, has_patterns), draw(rng, NAMED_COLORS), draw(rng, PATTERN_WORDS)
    impossible = is_impossible(rng)
    first, second, third, fourth = shelf.pick(rng, 4)
    target, near_miss = twinned(rng, first, second)
    wanted = replace(some_look(rng, shelf.goods), color=color, pattern=pattern)
    wrong_patterns = draw_several(rng, [each for each in PATTERNS if each != pattern], 3)

    def other() -> Traits:
        """It has the colour or the pattern."""
        look = replace(wanted, scene=draw(rng, shelf.goods.scenes))
        return recolored(rng, look) if rng.random() < 0.6 else replace(look, pattern=draw(rng, wrong_patterns))

    looks = {
        target: replace(wanted, pattern=wrong_patterns[0]) if impossible else wanted,
        near_miss: replace(wanted, pattern=wrong_patterns[1]),
        third: replace(wanted, pattern=wrong_patterns[2]),
        fourth: recolored(rng, wanted),
        shelf.outsider: wanted,
    }
    painted = paint(world, shelf.listings, looks, other)
    conditions = {color: has_color(color), PATTERN_WORDS[pattern]: has_pattern(pattern)}

    def from_the_gallery(page: Page) -> Steps:
        yield from open_shelf_as_gallery(page, shelf)
        yield page.click("link", target.title)

    return Task(
        goal=draw_goal(rng, BY_LOOK, color=color, noun=shelf.goods.noun, pattern=PATTERN_WORDS[pattern], shelf=shelf),
        user=buyer(world, rng, shelf.listings).username,
        checks=[Impossible() if impossible else AtPage(listing_url(target))],
        premises=[] if impossible else showing(shelf, painted, conditions, one=True),
        solution=finding_nothing(shelf) if impossible else opening(shelf, target),
        other_solutions=[] if impossible else [from_the_gallery],
        decoy=opening(shelf, near_miss),
    )


BY_RANK = (
    "Open the {rank} listing for sale {shelf} whose photo shows the {noun} in {color}.",
    "Of the listings for sale {shelf}, I only care for those where the item is {color}. Open the {rank} of them.",
    "Look at what is for sale {shelf}, and take me to the {rank} listing of something {color}.",
)
RANKS = {"cheapest": "price-low", "most expensive": "price-high", "newest": "newest", "oldest": "oldest"}
_TRIES = 10


@template(family=FAMILY, kind="navigate", tags=visual("color"), version=2)
def open_first_of_color(world: World, rng: Random) -> Task:
    """Open the cheapest, dearest, newest or oldest listing of a colour, which is not the first of all."""
    shelf, color, rank = draw_shelf(world, rng, is_single, 9, 20), draw(rng, NAMED_COLORS), draw(rng, RANKS)
    lowest = rank in ("cheapest", "oldest")

    def value(listing: Row) -> int | str:
        return int(listing.price) if RANKS[rank].startswith("price") else str(listing.published_at[:10])

    def best(listings: Iterable[Row]) -> Row:
        return (min if lowest else max)(listings, key=value)

    ranked = sorted(with_own_titles(shelf.listings), key=value, reverse=not lowest)
    outsider = best(listing for listing in shelf.everywhere if not shelf.holds(listing))

    def premises(picked: list[Row]) -> list[Ranked | Require]:
        """They hold whichever of the first two gets the colour."""
        newest = min(picked, key=shelf.listings.index)
        rivals = (outsider, ranked[0])
        return [
            Ranked(map(value, picked), lowest=lowest, places=2),
            Require(
                "another place and another colour rank higher", all(best([picked[0], each]) is each for each in rivals)
            ),
            Require("the first of the colour is not the best", rank == "newest" or newest in picked[2:]),
        ]

    options = [sorted(draw_several(rng, ranked[1:], 4), key=ranked.index) for _ in range(_TRIES)]
    picked = draw_valid(world, rng, options, premises)
    target, near_miss = twinned(rng, *draw_several(rng, picked[:2], 2))
    later = picked[2:]
    other = partial(some_look, rng, shelf.goods, unlike=[color])
    looks = {listing: replace(other(), color=color) for listing in (target, *later, outsider)}
    looks[near_miss] = recolored(rng, looks[target])
    painted = paint(world, shelf.listings, looks, other)
    chosen = showing(shelf, painted, {color: has_color(color)}, result=best, rank=rank, presorted=rank == "newest")

    def solve(page: Page, listing: Row = target) -> Steps:
        yield from open_shelf(page, shelf)
        if rank != "newest":
            yield page.select("Sort by", SORTS[RANKS[rank]])
        yield page.click("link", listing.title)

    return Task(
        goal=draw_goal(rng, BY_RANK, rank=rank, shelf=shelf, noun=shelf.goods.noun, color=color),
        user=buyer(world, rng, shelf.listings).username,
        checks=[AtPage(listing_url(target))],
        premises=[*chosen, *premises(picked)],
        solution=solve,
        decoy=partial(solve, listing=later[0]),
    )


MISPRICED = (
    "Each listing for sale {shelf} has a price tag in its photo. Open the one whose tag differs from its asking price.",
    "One of the sellers {shelf} asks another price than the tag in their photo says. Open that listing.",
    "Compare the price tags in the photos with the listed prices {shelf}, and open the listing where they disagree.",
)


@template(family=FAMILY, kind="navigate", tags=visual("text"), version=2)
def open_mispriced(world: World, rng: Random) -> Task:
    """Open the listing whose price is not that on the tag in its photo."""
    shelf = draw_shelf(world, rng, is_single, 5, 8)
    target, near_miss = twinned(rng, *shelf.pick(rng, 2))
    surcharge = 100 * rng.randint(2, 9)
    surcharges = dict.fromkeys(shelf.listings, 0) | dict.fromkeys((target, shelf.outsider), surcharge)
    for listing, more in surcharges.items():
        hang(world, listing, [Tagged(some_look(rng, shelf.goods), asking(listing.price + more))])
    return Task(
        goal=draw_goal(rng, MISPRICED, shelf=shelf),
        user=buyer(world, rng, shelf.listings).username,
        checks=[AtPage(listing_url(target))],
        premises=showing(shelf, surcharges, {"differs|another price|disagree": bool}, one=True),
        solution=opening(shelf, target),
        decoy=opening(shelf, near_miss),
    )
