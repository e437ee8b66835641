"""Finding a listing by pictures that come with the goal."""

from collections import Counter
from dataclasses import replace
from functools import partial
from random import Random

from webenv.premises import Require
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template, twinned
from webenv.world import Row, World
from webenv_evaluators import Answer, AtPage, Text
from webenv_sites.kit.pictures import PATTERNS, Traits, picture_file, picture_row
from webenv_tasks.classifieds.looks import (
    NAMED_COLORS,
    PATTERN_WORDS,
    has_color,
    has_pattern,
    has_patterns,
    paint,
    recolored,
    showing,
    some_look,
)
from webenv_tasks.classifieds.records import buyer, draw_shelf, for_sale, listing_url
from webenv_tasks.classifieds.steps import open_from_shelf, opening, read_email
from webenv_tasks.kit import draw, draw_several
from webenv_tasks.kit.pictures import visual

SAME_PHOTO = (
    "A friend sent me this photo from a listing that is for sale in {place}, but not the link. Open that listing.",
    "Open the listing for sale in {place} that uses exactly this photo.",
    "I saved this picture from a listing in {place}, which is still for sale. Find the listing again and open it.",
)


@template(family="classifieds-find-by-picture", kind="navigate", tags=visual("match", "object"), version=2)
def open_same_photo(world: World, rng: Random) -> Task:
    """Open the listing that a photo is from. The photo alone says which category to look in."""
    shelf = draw_shelf(world, rng, lambda goods: has_patterns(goods) and len({*goods.scenes}) > 1)
    color, (scene, elsewhere) = draw(rng, NAMED_COLORS), draw_several(rng, dict.fromkeys(shelf.goods.scenes), 2)
    pattern, other_pattern = draw_several(rng, PATTERN_WORDS, 2)
    photo = Traits(shelf.goods.kinds[0], color, pattern, scene=scene)
    first, second, third, fourth = shelf.pick(rng, 4)
    target, near_miss = twinned(rng, first, second)
    other = partial(some_look, rng, shelf.goods, unlike=[color])
    looks = {
        target: photo,
        near_miss: replace(photo, scene=elsewhere),
        third: replace(photo, pattern=other_pattern),
        fourth: recolored(rng, photo),
        shelf.outsider: photo,
    }
    painted = paint(world, shelf.listings, looks, other)
    # The goal names no category, and a listing that is filed under another might have this very photo.
    same = for_sale(world, "l.id IN (SELECT listing_id FROM photos WHERE picture = ?)", picture_row(photo)["key"])
    conditions = {"this photo|this picture": lambda look: look == photo}
    return Task(
        goal=draw_goal(rng, SAME_PHOTO, place=shelf.where),
        goal_images=[picture_file(photo)],
        user=buyer(world, rng, shelf.listings).username,
        checks=[AtPage(listing_url(target))],
        premises=[
            *showing(shelf, painted, conditions, one=True),
            Require("no seeded listing of the place has the photo", not any(map(shelf.holds, same))),
        ],
        solution=opening(shelf, target),
        decoy=opening(shelf, near_miss),
    )


COMBINED = (
    "Find the {noun} for sale {shelf} that has the color of the {first} in the first picture and the pattern of the"
    " {second} in the second. What is its seller's email address?",
    "I want the {noun} that is in the same color as my {first} (first picture) and patterned like my {second}"
    " (second picture). It is for sale {shelf}. Which email address do I write to?",
    "Take the color from the first picture's {first} and the pattern from the second picture's {second}. Give me the"
    " email address of whoever is selling the {noun} with both {shelf}.",
)
BELONGINGS = ("mug", "cushion", "towel", "t-shirt")


@template(family="classifieds-read-picture", kind="answer", tags=visual("similar", "color"), version=2)
def seller_of_combination(world: World, rng: Random) -> Task:
    """Give the email address of who sells the thing with one picture's colour and another's pattern."""
    shelf = draw_shelf(world, rng, has_patterns)
    (color, wrong_color), pattern = draw_several(rng, NAMED_COLORS, 2), draw(rng, PATTERN_WORDS)
    wrong_pattern, kinds = draw(rng, [each for each in PATTERNS if each != pattern]), draw_several(rng, BELONGINGS, 2)
    sellers = Counter(listing.email for listing in (*shelf.listings, shelf.outsider))
    first, second, third, fourth = picked = shelf.pick(rng, 4, lambda listing: sellers[listing.email] == 1)
    target, near_miss = twinned(rng, first, second)
    other = partial(some_look, rng, shelf.goods, unlike=[color])
    wanted = replace(other(), color=color, pattern=pattern)
    looks = {
        target: wanted,
        near_miss: replace(wanted, color=wrong_color, pattern=wrong_pattern),
        third: replace(wanted, color=wrong_color),
        fourth: replace(wanted, pattern=wrong_pattern),
        shelf.outsider: wanted,
    }
    painted = paint(world, shelf.listings, looks, other)
    conditions = {"color": has_color(color), "pattern": has_pattern(pattern)}
    shown = Traits(kinds[0], color, wrong_pattern), Traits(kinds[1], wrong_color, pattern)

    def solve(page: Page, listing: Row = target) -> Steps:
        yield from open_from_shelf(page, shelf, listing)
        yield page.answer(read_email(page), evidence=[listing.title, read_email(page)])

    return Task(
        goal=draw_goal(rng, COMBINED, noun=shelf.goods.noun, shelf=shelf, first=kinds[0], second=kinds[1]),
        goal_images=[picture_file(picture) for picture in shown],
        user=buyer(world, rng, shelf.listings).username,
        checks=[Answer(Text(target.email), rivals=[each.email for each in picked if each.email != target.email])],
        premises=showing(shelf, painted, conditions, result=lambda listings: listings[0].email),
        solution=solve,
        decoy=partial(solve, listing=fourth),
    )
