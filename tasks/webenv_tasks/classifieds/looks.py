"""Painting listings, so that just the right ones fit what a goal says of their photos.

Every listing in the goal's scope is painted anew, since the seeded photo of any of them might fit too.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from webenv.world import Row, World
from webenv_sites.classifieds.seed.goods import Goods
from webenv_sites.kit.pictures import PATTERNS, Picture, Traits
from webenv_tasks.kit import draw
from webenv_tasks.kit.pictures import CLEAR_COLORS, colors_unlike, plant_picture

NAMED_COLORS = tuple(color for color in CLEAR_COLORS if color not in ("black", "white"))
"""Not black or white, which are also the colours of tires, handles, stripes and dots."""
PATTERN_WORDS = {"striped": "stripes", "dotted": "polka dots", "checked": "checks"}
SCENE_WORDS = {"grass": "on grass", "beach": "on a beach", "snow": "in the snow"}


def is_single(goods: Goods) -> bool:
    """Whether its photos show one thing of a known kind, large enough to tell its colour."""
    return not (goods.lot or goods.is_mixed)


def has_patterns(goods: Goods) -> bool:
    return is_single(goods) and goods.patterned


def goes_outdoors(goods: Goods) -> bool:
    return is_single(goods) and "beach" in goods.scenes


def some_look(rng: Random, goods: Goods, *, unlike: Sequence[str] = ()) -> Traits:
    """A photo of these goods, in a colour that cannot be taken for any of `unlike`."""
    color = draw(rng, colors_unlike("white", *unlike))  # Pale things are hard to make out in the studio.
    pattern = draw(rng, PATTERNS) if goods.patterned else "plain"
    return Traits(goods.kinds[0], color, pattern, scene=draw(rng, goods.scenes))


def hang(world: World, listing: Row, pictures: Sequence[Picture]) -> list[str]:
    """Make these the listing's photos, and return their keys."""
    db = world["classifieds"]
    photo_ids = db.column("SELECT id FROM photos WHERE listing_id = ? ORDER BY id", listing.id)
    keys = [plant_picture(db, f"listing {listing.id}, photo {n}", picture) for n, picture in enumerate(pictures)]
    for photo_id, key in zip(photo_ids, keys, strict=False):
        db.update("photos", photo_id, picture=key)
    for photo_id in photo_ids[len(keys) :]:
        db.delete("photos", id=photo_id)
    db.insert_many("photos", [{"listing_id": listing.id, "picture": key} for key in keys[len(photo_ids) :]])
    return keys


def paint(world: World, listings: Sequence[Row], chosen: Mapping[Row, Traits], other: Callable[[], Traits]) -> None:
    """Give the chosen listings their looks, and each of the rest what `other` draws. All keep their photo counts."""
    for listing in listings:
        look = chosen.get(listing) or other()
        count = len(world["classifieds"].find("photos", listing_id=listing.id))
        hang(world, listing, [replace(look, view=view) for view in range(count)])
