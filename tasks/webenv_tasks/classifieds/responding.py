"""Commenting on listings, replying to comments, and saving listings."""

from dataclasses import replace
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.footprint import Rows
from webenv.premises import Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, PHONE, Task, draw_goal, template, twinned
from webenv.world import Row, World
from webenv_evaluators import Inserted, SameText, Updated
from webenv_sites.kit import counted
from webenv_sites.kit.pictures import Traits
from webenv_tasks.classifieds.looks import (
    NAMED_COLORS,
    SCENE_WORDS,
    SNAPSHOT_SCENES,
    goes_outdoors,
    has_color,
    is_single,
    paint,
    recolored,
    showing,
    some_look,
)
from webenv_tasks.classifieds.planting import own_stock
from webenv_tasks.classifieds.records import FOR_SALE, buyer, draw_shelf, listed_by, with_own_titles
from webenv_tasks.classifieds.steps import open_from_shelf, open_shelf, read_card_facts, read_cards
from webenv_tasks.kit import draw
from webenv_tasks.kit.pictures import visual

FAMILY = "classifieds-comment"

RATE = (
    "I went to see the {noun} that is pictured {scene}, for sale {shelf}. Give that listing {stars}, in a comment"
    ' titled "{title}" that says "{body}"',
    'One listing for sale {shelf} has its photo taken {scene}. Comment on it with the title "{title}", a rating of'
    ' {stars} and the text "{body}"',
    'Rate the listing {shelf} that shows the {noun} {scene}. Rating: {stars}. Title: "{title}". Comment: "{body}"',
)
VERDICTS = {
    5: ("Better than the photo", "Spotless, and the seller could not have been nicer."),
    4: ("Honest seller", "Just as described, though not my size."),
    3: ("Decent but dear", "Nothing wrong with it, apart from the price."),
    2: ("Kept waiting", "I stood outside for forty minutes."),
    1: ("Wasted trip", "Nobody was home at the time we had agreed."),
}


@template(family=FAMILY, kind="mutate", tags=visual("object"), version=2)
def rate_by_scene(world: World, rng: Random) -> Task:
    """Comment on and rate the listing that was photographed in some scene."""
    shelf, scene, stars = draw_shelf(world, rng, goes_outdoors), draw(rng, SCENE_WORDS), draw(rng, VERDICTS)
    target, near_miss = twinned(rng, *shelf.pick(rng, 2))
    user, (title, body), rating = buyer(world, rng, shelf.listings), VERDICTS[stars], counted(stars, "star")

    def other() -> Traits:
        return replace(
            some_look(rng, shelf.goods), scene=draw(rng, [each for each in SNAPSHOT_SCENES if each != scene])
        )

    look = other()
    looks = {near_miss: look} | {listing: replace(look, scene=scene) for listing in (target, shelf.outsider)}
    painted = paint(world, shelf.listings, looks, other)

    def solve(page: Page, listing: Row = target) -> Steps:
        yield from open_from_shelf(page, shelf, listing)
        yield page.fill("Comment title", title)
        yield page.select("Rating", rating)
        yield page.fill("Your comment", body)
        yield page.click("button", "Post comment")

    said = {"title": SameText(title), "body": SameText(body), "stars": stars}
    words = {"noun": shelf.goods.noun, "scene": SCENE_WORDS[scene], "stars": rating, "title": title, "body": body}
    return Task(
        goal=draw_goal(rng, RATE, shelf=shelf, **words),
        user=user.username,
        checks=[Inserted("classifieds.comments", listing_id=target.id, author_id=user.id, **said)],
        premises=showing(shelf, painted, {SCENE_WORDS[scene]: lambda look: look.scene == scene}, one=True),
        solution=solve,
        decoy=partial(solve, listing=near_miss),
    )


REPLY = (
    '{name} commented on one of the listings that I have for sale. Reply to that comment with "{reply}"',
    'Find the comment that {name} left on something I am selling, and answer it with "{reply}"',
    'I owe {name} a reply under one of my current listings. Write "{reply}"',
)
REPLIES = (
    "Sorry for the delay, I have just emailed you.",
    "Thanks for writing. Let's talk it over by email.",
    "I only saw this today. I'll be in touch tonight.",
)


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def reply_to_buyer(world: World, rng: Random) -> Task:
    """Reply to a named member's comment, without being told which of one's listings it is on."""
    stock, reply = own_stock(world, rng, 4, 7), draw(rng, REPLIES)
    comments = world["classifieds"].all(
        "SELECT c.*, u.name FROM comments c JOIN users u ON u.id = author_id JOIN listings l ON l.id = listing_id"
        " WHERE seller_id = ? ORDER BY c.created_at, c.id",
        stock[0].seller_id,
    )
    commented = [listing for listing in stock if any(each.listing_id == listing.id for each in comments)]
    unanswered = [each for listing in stock for each in comments if each.listing_id == listing.id and not each.reply]
    near_miss = draw(rng, unanswered[:1])
    target = draw(rng, unanswered[1:])
    names = [each.name for each in comments]

    def solve(page: Page, name: str = target.name) -> Steps:
        yield page.click("link", "My listings")
        facts = [read_card_facts(page, card) for card in read_cards(page)]
        for place in (place for place, line in enumerate(facts) if not line.endswith(" 0 comments")):
            yield page.click("link", within=read_cards(page)[place])
            articles = page.all("article", within=page.find("region", "Comments"))
            if theirs := [article for article in articles if page.has("link", name, within=article)]:
                yield page.click("link", "Reply", within=theirs[0])
                break
            yield GoBack()
        yield page.fill("Your reply", reply)
        yield page.click("button", "Save reply")

    return Task(
        goal=draw_goal(rng, REPLY, name=target.name, reply=reply),
        user=stock[0].username,
        checks=[Updated("classifieds.comments", target.id, reply=SameText(reply))],
        premises=[
            FOR_SALE,
            Selection(unanswered, {target.name: lambda comment: comment.name == target.name}, one=True),
            Require(
                "nobody of either name commented twice", names.count(target.name) == names.count(near_miss.name) == 1
            ),
            Require(
                "several listings, with titles of their own", len(commented) > 1 and with_own_titles(stock) == stock
            ),
        ],
        reads=[
            listed_by(stock[0].seller_id),
            Rows("classifieds.users", *(each.author_id for each in comments), columns=["name"]),
        ],
        solution=solve,
        decoy=partial(solve, name=near_miss.name),
    )


SAVE = (
    "Save every listing for sale {shelf} where the item is {color}.",
    "Go through what is for sale {shelf}, and add all the {color} ones to my saved listings.",
    "I only want {color}. Of the listings for sale {shelf}, save each one that is that color, and no others.",
)


@template(family="classifieds-save", kind="mutate", tags=visual("color"), version=2)
def save_all_of_color(world: World, rng: Random) -> Task:
    """On a phone, save all the listings of a colour."""
    shelf, color = draw_shelf(world, rng, is_single, 7, 12), draw(rng, NAMED_COLORS)
    first, second, *rest = shelf.pick(rng, rng.randint(3, 4))
    target, near_miss = twinned(rng, first, second)
    user, other = buyer(world, rng, shelf.listings), partial(some_look, rng, shelf.goods, unlike=[color])
    looks = {listing: replace(other(), color=color) for listing in (target, *rest, shelf.outsider)}
    looks[near_miss] = recolored(rng, looks[target])
    painted = paint(world, shelf.listings, looks, other)

    def solve(page: Page, one: Row = target) -> Steps:
        yield from open_shelf(page, shelf)
        for listing in (one, *rest):
            yield page.click("button", f"Save: {listing.title}")

    return Task(
        goal=draw_goal(rng, SAVE, shelf=shelf, color=color),
        viewport=PHONE,
        user=user.username,
        checks=[Inserted("classifieds.saved", user_id=user.id, listing_id=each.id) for each in (target, *rest)],
        premises=showing(shelf, painted, {f"{color}|that color": has_color(color)}),
        solution=solve,
        decoy=partial(solve, one=near_miss),
    )
