"""Putting one's own listings in order: copies that were posted twice, and a wrong category."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Clause, Incidental, Require, Selection, Settled
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import START
from webenv_evaluators import Deleted, Updated
from webenv_sites.classifieds.seed.drafts import Draft, repost
from webenv_sites.classifieds.seed.goods import all_goods
from webenv_sites.kit.pictures import Traits, stored_picture
from webenv_tasks.classifieds.planting import as_listing, new_draft, own_stock, publish
from webenv_tasks.classifieds.records import (
    FOR_SALE,
    for_sale,
    goods_of,
    is_filed_rightly,
    listed_by,
)
from webenv_tasks.classifieds.steps import read_card_facts, read_cards
from webenv_tasks.kit import draw, draw_several

COPIES = (
    "I posted some of the things that I have for sale a second time, pasting in the same description, and left the"
    " first listing up. Delete the earlier of each such pair. Two listings whose descriptions differ are two things.",
    "Buyers complain that some of my listings are up twice. Among what I have for sale, wherever two have the same"
    " description, delete the earlier one. Do not go by the titles.",
    "Clean up what I have for sale: if a listing's description was used again for a later listing, whatever its title,"
    " delete the earlier listing and keep the later.",
)
_DAYS_TO_REPOST = (3, 20)


def _later(rng: Random, listing: Row) -> datetime:
    minutes = rng.randint(*(days * 24 * 60 for days in _DAYS_TO_REPOST))
    return datetime.fromisoformat(listing.published_at) + timedelta(minutes=minutes)


def _copy_of(world: World, rng: Random, listing: Row) -> Draft:
    db, facts = world["classifieds"], as_listing(world, listing)
    keys = db.column("SELECT picture FROM photos WHERE listing_id = ? ORDER BY id", listing.id)
    photos = tuple(photo for key in keys if isinstance(photo := stored_picture(db, key), Traits))
    first = Draft(facts, listing.category_id, listing.title, listing.description, photos)
    return repost(rng, first, facts.seller, _later(rng, listing))


@template(family="classifieds-duplicates", kind="mutate", tags=[ERRAND])
def delete_earlier_copies(world: World, rng: Random) -> Task:
    """Delete one's listings that were posted again under another title. Two that share a title are different things."""
    seeded = own_stock(world, rng, 4, 6)
    old_enough = START - timedelta(days=_DAYS_TO_REPOST[1])
    eligible = [
        each for each in seeded if goods_of(each).is_single and datetime.fromisoformat(each.published_at) < old_enough
    ]
    lookalike, *posted_twice = draw_several(rng, eligible, 3)
    copies = [publish(world, rng, _copy_of(world, rng, each)) for each in posted_twice]
    another = new_draft(world, rng, lookalike.seller_id, goods_of(lookalike), _later(rng, lookalike))
    publish(world, rng, replace(another, title=lookalike.title, category_id=lookalike.category_id))
    stock = for_sale(world, "seller_id = ?", lookalike.seller_id)

    def repeated(column: str) -> list[Row]:
        """Those that a later listing agrees with in this column."""
        return [each for place, each in enumerate(stock) if each[column] in [later[column] for later in stock[:place]]]

    def solve(page: Page, by_title: bool = False) -> Steps:
        yield page.click("link", "My listings")
        seen: list[str] = []
        while len(seen) < len(read_cards(page)):
            yield page.click("link", within=read_cards(page)[len(seen)])
            texts = [each.name for each in page.all("StaticText", within=page.find("article"))]
            mark = page.find("heading").name if by_title else max(texts, key=len)
            if mark in seen:
                yield page.click("button", "Delete listing")
                yield page.click("button", "Delete for good")
            else:
                seen.append(mark)
                yield GoBack()

    earlier = repeated("description")
    return Task(
        goal=draw_goal(rng, COPIES),
        user=lookalike.username,
        max_steps=40,
        checks=[Deleted("classifieds.listings", each.id) for each in earlier],
        premises=[
            FOR_SALE,
            Settled("first listing", because="of two listings, it is the one that was published before the other"),
            Incidental("whose descriptions differ", because="it repeats the condition from the other side"),
            Clause("description", earlier, without=repeated("title")),
            Require("just the planted copies repeat a description", {*earlier} == {*posted_twice}),
            Require(
                "a copy has another title", any(a.title != b.title for a, b in zip(copies, posted_twice, strict=True))
            ),
        ],
        reads=[listed_by(lookalike.seller_id)],
        solution=solve,
        decoy=partial(solve, by_title=True),
    )


REFILE = (
    "One of the listings that I have for sale is in the wrong category. Move it to the one for that kind of thing.",
    "I slipped when choosing the category for one of the things I have for sale. Find it and correct the category.",
    "A buyer says that I have something for sale under a category where it does not belong. File it where it does.",
)


@template(family="classifieds-refile", kind="mutate", tags=[ERRAND])
def refile_listing(world: World, rng: Random) -> Task:
    """Find the one of one's listings that is in the wrong category, and choose the right one."""
    stock = own_stock(world, rng, 6, 14)
    target = draw(rng, [each for each in stock[1:] if goods_of(each).is_single])
    right = goods_of(target)
    wrong, also_wrong = draw_several(rng, right.mistaken_for, 2)
    world["classifieds"].update("listings", target.id, category_id=wrong.category_id)

    def solve(page: Page, category: str = right.category) -> Steps:
        yield page.click("link", "My listings")
        cards = [card for card in read_cards(page) if f" · {wrong.category} · " in read_card_facts(page, card)]
        card = next(card for card in cards if page.find("link", within=card).name == target.title)
        yield page.click("link", containing("Edit: "), within=card)
        yield page.select("Category", category)
        yield page.click("button", "Save listing")

    misfiled = {"wrong category|slipped|does not belong": lambda listing: listing is target}
    return Task(
        goal=draw_goal(rng, REFILE),
        user=target.username,
        checks=[Updated("classifieds.listings", target.id, category_id=right.category_id)],
        premises=[
            FOR_SALE,
            Selection(stock, misfiled, one=True),
            Require("the others are filed rightly", all(map(is_filed_rightly, stock))),
            # It could be said of anything there that it belongs in a category of its own.
            Require("none is under Clear-outs", not any(goods_of(each).is_mixed for each in stock)),
            Require("its title names no other category", not _names_another(target.title, right.category)),
            Require("its title is its own", [each.title for each in stock].count(target.title) == 1),
        ],
        reads=[listed_by(target.seller_id)],
        solution=solve,
        decoy=partial(solve, category=also_wrong.category),
    )


def _names_another(title: str, category: str) -> bool:
    """As "bike helmet" and "bookshelf speaker" do."""
    nouns = ["bookshelf", *(each.noun for each in all_goods() if each.category != category)]
    return not set(nouns).isdisjoint(title.lower().split())
