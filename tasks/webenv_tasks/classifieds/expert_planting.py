"""Listings and comments whose every word an `expert` template chooses, and the people who write them."""

from dataclasses import replace
from datetime import datetime
from random import Random
from typing import Any

from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv_sites.classifieds.seed.goods import Goods
from webenv_tasks.classifieds.looks import hang
from webenv_tasks.classifieds.planting import new_draft
from webenv_tasks.kit import days_ago, draw_several
from webenv_tasks.kit.planting import insert_by_date

_IDLE = """
SELECT id FROM users WHERE created_at < ? AND username IS NOT ? AND id NOT IN (SELECT seller_id FROM listings)
ORDER BY id
"""
_STANDING = 90
"""In days. Nothing that is planted is older."""


def me_and_others(world: World, rng: Random, count: int) -> list[Row]:
    """The signed-in member, and then so many others, who have never listed anything."""
    db = world["classifieds"]
    ids = draw_several(rng, db.column(_IDLE, days_ago(_STANDING), given_user()), count + 1)
    me, *others = (db.find("users", id=each)[0] for each in ids)
    if name := given_user():
        me = db.one("SELECT * FROM users WHERE username = ?", name)
    return [me, *others]


def put_up(
    world: World, rng: Random, seller: Row, goods: Goods, title: str, description: str, *, age: int, **facts: Any
) -> Row:
    """A listing with a photo and no comments. `age` is in days, and `facts` are fields of the seed's `Listing`."""
    db = world["classifieds"]
    written = new_draft(world, rng, seller.id, goods, datetime.fromisoformat(days_ago(age, rng.randint(-600, 60))))
    listing = replace(written.listing, negotiable=False, **facts)
    values = replace(written, listing=listing, title=title, description=description).row
    (row,) = db.find("listings", id=insert_by_date(db, "listings", "published_at", **values))
    hang(world, row, written.photos[:1])
    return row


def plant_comment(world: World, listing: Row, author: Row, title: str, body: str, reply: str = "", *, age: int) -> Row:
    """`age` is in days."""
    db = world["classifieds"]
    values = {"listing_id": listing.id, "author_id": author.id, "title": title, "body": body, "reply": reply}
    return db.find("comments", id=insert_by_date(db, "comments", "created_at", created_at=days_ago(age), **values))[0]
