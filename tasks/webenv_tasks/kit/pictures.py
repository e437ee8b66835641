"""What visual templates share: planting pictures, colours that no one confuses, and the tags of the nine demands.

`picture_file(picture)` makes a JPEG for `Task.goal_images` or `Task.files`. See docs/vision.md.
"""

from collections.abc import Iterable
from random import Random

from webenv.errors import unknown
from webenv.seeding import stable_hash
from webenv.task import VISUAL
from webenv.world import Database
from webenv_evaluators import Matcher, Satisfies
from webenv_sites.kit.images import image_name
from webenv_sites.kit.pictures import COLORS, Picture, picture_file, picture_row
from webenv_tasks.kit.draws import draw_several

__all__ = [
    "CLEAR_COLORS",
    "DEMANDS",
    "colors_unlike",
    "distinct_colors",
    "picture_file",
    "plant_picture",
    "uploaded",
    "visual",
]

DEMANDS = (
    "visual-color",  # Colour, shape or pattern.
    "visual-object",  # An object or a scene.
    "visual-match",  # The very picture that the goal shows.
    "visual-similar",  # Like the goal's picture but for one trait, or with traits from two.
    "visual-text",  # Text or a chart inside a picture.
    "visual-count",  # Counting and measuring.
    "visual-position",  # A row and column of the page.
    "visual-gallery",  # One of an item's several pictures.
    "visual-knowledge",  # An emblem that the wiki explains.
)
CLEAR_COLORS = ("red", "yellow", "green", "blue", "purple", "black", "white")
"""Colours that a goal may name: everyone calls them so, and none can be taken for another of them."""
_NEAR = (
    ("red", "orange", "pink", "brown"),
    ("yellow", "orange", "beige"),
    ("green", "teal"),
    ("blue", "teal", "navy"),
    ("purple", "navy"),
    ("purple", "pink"),
    ("black", "navy", "grey", "brown"),
    ("white", "beige", "grey"),
    ("brown", "beige"),
)


def visual(*demands: str) -> tuple[str, ...]:
    """A visual template's tags: `tags=visual("color", "gallery")`."""
    tags = tuple(f"{VISUAL}-{demand}" for demand in demands)
    for tag in tags:
        if tag not in DEMANDS:
            raise unknown("visual demand", tag, DEMANDS)
    return (VISUAL, *tags)


def plant_picture(db: Database, place: str, picture: Picture) -> str:
    """Store a picture, and return its key. `place` says where it hangs, such as "product 12, photo 0".

    The key depends on the place alone, so twins differ only in `pictures` and no address tells what is shown.
    Never change the traits under a key of the seed data instead: browsers keep those pictures for good.
    """
    key = f"{stable_hash('picture', place):016x}"
    db.run(
        "INSERT INTO pictures (key, traits) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET traits = excluded.traits",
        key,
        picture_row(picture)["traits"],
    )
    return key


def uploaded(name: str, content: bytes) -> Matcher:
    """The name under which a site keeps this file of the task. Its words do not vary with the JPEG encoder."""
    stored = image_name(content)
    return Satisfies(f"the file {name}", lambda value: value == stored)


def colors_unlike(*colors: str, among: Iterable[str] = COLORS) -> list[str]:
    """The colours that cannot be taken for any of these."""
    near = {other for group in _NEAR if set(group) & set(colors) for other in group}
    return [color for color in among if color not in near and color not in colors]


def distinct_colors(rng: Random, count: int) -> list[str]:
    """Up to seven colours that a goal may name, each plainly different from the others."""
    return draw_several(rng, CLEAR_COLORS, count)
