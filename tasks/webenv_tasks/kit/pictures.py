"""What visual templates share: planting pictures, colours that no one confuses, and the tags of the nine demands.

`picture_file(picture)` makes a JPEG for `Task.goal_images` or `Task.files`. See docs/vision.md.
"""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import TypeVar

from webenv.errors import unknown
from webenv.seeding import stable_hash
from webenv.task import VISUAL, twinned
from webenv.world import Database
from webenv_evaluators import Matcher, Satisfies
from webenv_sites.kit.pictures import COLORS, Picture, Traits, picture_file, picture_row
from webenv_sites.kit.uploads import image_name
from webenv_tasks.kit.draws import draw_several

__all__ = [
    "CLEAR_COLORS",
    "DEMANDS",
    "DESKTOP",
    "PATTERNED_COLORS",
    "PATTERN_WORDS",
    "SCENE_WORDS",
    "cast",
    "colors_unlike",
    "distinct_colors",
    "near_misses",
    "patterned",
    "picture_file",
    "plant_picture",
    "uploaded",
    "visual",
]

T = TypeVar("T")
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
PATTERNED_COLORS = CLEAR_COLORS[:5]
"""Without black and white, in which patterns are drawn."""
PATTERN_WORDS = {"striped": "stripes", "dotted": "dots"}
"""Checks are left out, since they could be called stripes."""
SCENE_WORDS = {"grass": "on grass", "beach": "on a beach", "snow": "in the snow", "table": "on a table indoors"}
DESKTOP = (1280, 720)
"""The window in which a goal's "second row" or "just to the left" is true."""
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
    """A visual template's tags: `tags=visual("color", "gallery")`.

    Args:
        *demands: The kinds of looking that it needs, as in `DEMANDS` but without the prefix.
    """
    tags = tuple(f"{VISUAL}-{demand}" for demand in demands)
    for tag in tags:
        if tag not in DEMANDS:
            raise unknown("visual demand", tag, DEMANDS)
    return (VISUAL, *tags)


def plant_picture(db: Database, place: str, picture: Picture) -> str:
    """Store a picture, and return its key.

    The key depends on the place alone, so a swapped instance differs only in `pictures`, and no address tells what is
    shown. Never change the traits under a key of the seed data instead: browsers keep those pictures for good.

    Args:
        db: The site's database.
        place: Where the picture is shown, such as "product 12, photo 0".
        picture: What it shows.
    """
    key = f"{stable_hash('picture', place):016x}"
    db.run(
        "INSERT INTO pictures (key, traits) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET traits = excluded.traits",
        key,
        picture_row(picture)["traits"],
    )
    return key


def uploaded(name: str, content: bytes) -> Matcher:
    """A matcher for the name under which a site keeps an upload. Its description does not vary with the JPEG encoder.

    Args:
        name: The file's name in `Task.files`.
        content: The file's bytes.
    """
    stored = image_name(content)
    return Satisfies(f"the file {name}", lambda value: value == stored)


def colors_unlike(*colors: str, among: Iterable[str] = COLORS) -> list[str]:
    """The colours that cannot be taken for any of these.

    Args:
        *colors: The colours to stay clear of.
        among: The colours to choose from.
    """
    near = {other for group in _NEAR if set(group) & set(colors) for other in group}
    return [color for color in among if color not in near and color not in colors]


def distinct_colors(rng: Random, count: int) -> list[str]:
    """Draw colours that a goal may name, each plainly different from the others.

    Args:
        rng: The template's random stream.
        count: How many, up to seven.
    """
    return draw_several(rng, CLEAR_COLORS, count)


def cast(rng: Random, candidates: Iterable[T]) -> list[T]:
    """Shuffle the candidates: the first is the target and the second its near miss. A swapped instance exchanges them.

    Pair them with pictures in this order, and let nothing else that an agent can read depend on it.

    Args:
        rng: The template's random stream.
        candidates: Two or more rows that could be the target.
    """
    everyone = list(candidates)
    first, second, *rest = draw_several(rng, everyone, max(2, len(everyone)))
    return [*twinned(rng, first, second), *rest]


def patterned(rng: Random, kind: str) -> Traits:
    """Draw the traits of a photo in a colour and a pattern that a goal may name.

    Args:
        rng: The template's random stream.
        kind: The object that it shows, such as "kite".
    """
    return Traits(kind, rng.choice(PATTERNED_COLORS), rng.choice(tuple(PATTERN_WORDS)))


def near_misses(rng: Random, wanted: Traits, count: int) -> list[Traits]:
    """Draw photos like one, in another colour or pattern. The first has its colour, and the second its pattern.

    All six that differ from it in one trait only come before any that differs in both.

    Args:
        rng: The template's random stream.
        wanted: The target's photo.
        count: How many, up to 14.
    """
    looks = [replace(wanted, color=c, pattern=p) for c in PATTERNED_COLORS for p in ("plain", *PATTERN_WORDS)]
    others = [look for look in rng.sample(looks, len(looks)) if look != wanted]
    same_color = next(look for look in others if look.color == wanted.color)
    same_pattern = next(look for look in others if look.pattern == wanted.pattern)
    close = [look for look in others if look.color == wanted.color or look.pattern == wanted.pattern]
    return list(dict.fromkeys([same_color, same_pattern, *close, *others]))[:count]
