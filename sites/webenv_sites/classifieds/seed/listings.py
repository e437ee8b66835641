"""Listings and their photos. Some are posted a second time, and some are filed under the wrong category."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from random import Random

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START
from webenv_sites.classifieds.seed.drafts import Draft, Listing, draft, draw_listing, repost
from webenv_sites.classifieds.seed.goods import Goods, all_goods
from webenv_sites.classifieds.seed.members import FIRST_LISTING, Member
from webenv_sites.kit.batch import spaced_id
from webenv_sites.kit.chance import Weighted, between, moment, pick, shuffled, skewed
from webenv_sites.kit.pictures import picture_row

_PRIVATE_LISTINGS = 5_300
_DEALERS_PER_CATEGORY = 2
_SOLD_WITHIN_DAYS = 500
"""A listing's age, divided by this, is the chance that it has been sold."""
_SHARE_REPOSTED = 0.035
_SHARE_MISFILED = 0.02
_LAST_LISTING = START - timedelta(minutes=5)
_picture_row = cache(picture_row)


def add_listings(db: Database, world_seed: int, members: list[Member], scale: int) -> dict[int, Listing]:
    """Returns them by their ids, which follow their dates and leave gaps."""
    rng = stream(world_seed, "classifieds", "listings")
    drafts = [_first_post(rng, *offer) for offer in _offers(rng, members, scale)]
    drafts += [again for each in drafts if rng.random() < _SHARE_REPOSTED and (again := _again(rng, each, members))]
    drafts.sort(key=lambda each: each.listing.published)
    by_id = {spaced_id(position): each for position, each in enumerate(drafts, 1)}
    db.insert_many("listings", [{"id": number, **each.row} for number, each in by_id.items()])
    photos = [(number, _picture_row(photo)) for number, each in by_id.items() for photo in each.photos]
    db.insert_many("pictures", list({picture["key"]: picture for _, picture in photos}.values()))
    db.insert_many("photos", [{"listing_id": number, "picture": picture["key"]} for number, picture in photos])
    return {number: each.listing for number, each in by_id.items()}


def _offers(rng: Random, members: list[Member], scale: int) -> list[tuple[Member, Goods]]:
    """Most people sell this and that. A dealer also has a stock of one type of goods."""
    sellers, demand = skewed(shuffled(rng, members), head=150), Weighted((each, each.share) for each in all_goods())
    offers = [(sellers.pick(rng), demand.pick(rng)) for _ in range(_PRIVATE_LISTINGS * scale)]
    for dealer, goods in zip(shuffled(rng, members), all_goods() * _DEALERS_PER_CATEGORY, strict=False):
        offers += [(dealer, goods)] * between(rng, 5, 11)
    return offers


def _published(rng: Random) -> datetime:
    """More often lately, since old listings get deleted."""
    return max(moment(rng, FIRST_LISTING, _LAST_LISTING) for _ in range(2))


def _first_post(rng: Random, seller: Member, goods: Goods) -> Draft:
    published = _published(rng)
    sold = rng.random() < (START - published).days / _SOLD_WITHIN_DAYS
    written = draft(rng, draw_listing(rng, seller, goods, published, sold))
    if goods.is_single and rng.random() < _SHARE_MISFILED:
        return replace(written, category_id=pick(rng, goods.mistaken_for).category_id)
    return written


def _again(rng: Random, first: Draft, members: list[Member]) -> Draft | None:
    """What did not sell is posted anew, from the seller's other account if they have one. The first post stays up."""
    listing = first.listing
    published = listing.published + timedelta(days=between(rng, 4, 30), minutes=between(rng, -90, 90))
    if listing.sold or listing.goods.lot or published > _LAST_LISTING:
        return None
    other = listing.seller.other_account
    # The text names the city, so the listing stays there.
    seller = replace(members[other - 1], city=listing.seller.city) if other else listing.seller
    return repost(rng, first, seller, published)
