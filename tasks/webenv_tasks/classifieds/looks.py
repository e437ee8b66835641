"""Painting listings, so that just the right ones fit what a goal says of their photos.

Every listing in the goal's scope is painted anew, since the seeded photo of any of them might fit too.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, TypeVar

from webenv.premises import Premise, Selection
from webenv.world import Row, World
from webenv_sites.classifieds.seed.goods import Goods
from webenv_sites.kit.pictures import PATTERNS, SCENES, Picture, Traits
from webenv_tasks.classifieds.records import FOR_SALE, Shelf
from webenv_tasks.kit import draw
from webenv_tasks.kit.pictures import CLEAR_COLORS, colors_unlike, plant_picture

Look = TypeVar("Look")
NAMED_COLORS = tuple(color for color in CLEAR_COLORS if color not in ("black", "white"))
"""Not black or white, which are also the colours of tires, handles, stripes and dots."""
PATTERN_WORDS = {"striped": "stripes", "dotted": "polka dots", "checked": "checks"}
SCENE_WORDS = {"grass": "on grass", "beach": "on a beach", "snow": "in the snow"}
SNAPSHOT_SCENES = tuple(scene for scene in SCENES if scene != "studio")


def is_single(goods: Goods) -> bool:
    return goods.is_single


def has_patterns(goods: Goods) -> bool:
    return is_single(goods) and goods.patterned


def goes_outdoors(goods: Goods) -> bool:
    return is_single(goods) and "beach" in goods.scenes


def some_look(rng: Random, goods: Goods, *, unlike: Sequence[str] = ()) -> Traits:
    """A photo of these goods, in a colour that cannot be taken for any of `unlike`."""
    color = draw(rng, colors_unlike("white", *unlike))  # Pale things are hard to make out on a pale ground.
    pattern = draw(rng, PATTERNS) if goods.patterned else "plain"
    return Traits(goods.kinds[0], color, pattern, scene=draw(rng, goods.scenes))


def recolored(rng: Random, look: Traits) -> Traits:
    """The same photo but for its colour, which cannot be taken for the one that it had."""
    return replace(look, color=draw(rng, colors_unlike("white", look.color)))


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


def paint(
    world: World, listings: Sequence[Row], chosen: Mapping[Row, Traits], other: Callable[[], Traits]
) -> dict[Row, Traits]:
    """Give the chosen listings their looks, and each of the rest what `other` draws. All keep their photo counts."""
    looks = {listing: chosen.get(listing) or other() for listing in listings} | dict(chosen)
    for listing, look in looks.items():
        count = len(world["classifieds"].find("photos", listing_id=listing.id))
        hang(world, listing, [replace(look, view=view) for view in range(count)])
    return looks


def showing(
    shelf: Shelf, looks: Mapping[Row, Look], conditions: Mapping[str, Callable[[Look], object]], **wanted: Any
) -> list[Premise]:
    """The premises of a goal that means the listings of a shelf whose looks meet some conditions.

    `looks` must have those of the shelf and of a listing elsewhere. `wanted` is passed on to `Selection`.
    """
    by_id = {listing.id: look for listing, look in looks.items()}

    def on_listing(test: Callable[[Look], object]) -> Callable[[Row], object]:
        return lambda listing: test(by_id[listing.id])

    tests = {shelf.where: shelf.holds, **{words: on_listing(test) for words, test in conditions.items()}}
    return [FOR_SALE, Selection((each for each in shelf.everywhere if each.id in by_id), tests, **wanted)]


def has_color(color: str) -> Callable[[Traits], bool]:
    return lambda look: look.color == color


def has_pattern(pattern: str) -> Callable[[Traits], bool]:
    return lambda look: look.pattern == pattern
