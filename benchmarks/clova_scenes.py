"""The pictures of `clova.py`: invented things to learn, and scenes that hold them among others."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import cycle
from operator import ne
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from webenv.site import find_site, new_world
from webenv_agents.clova.vision import Box, open_picture
from webenv_sites.kit.pictures import COLORS, KINDS, PATTERNS, SCENES, Emblem, draw, picture_file, stored_picture
from webenv_sites.kit.pictures.brush import Brush, corners, pattern_mask
from webenv_sites.kit.pictures.paints import paints
from webenv_sites.kit.pictures.photo import backdrop
from webenv_sites.kit.pictures.shapes import drawing, sources, turn

SIDE = 600
_PARTS = (  # Back to front, as in the sites' drawings: the top, the sides, the foot, the body and its front.
    (
        "ink/2.5 M44 34 L32 10 |;gold O32 10 5 |",
        "metal P2 32 6 68 6 54 22 54 36 46 36 46 22",
        "ink/4 M34 36 C28 2 72 2 66 36",
        "metal R48 12 4 24 1;deep E34 12 16 4 |",
        "slate/3 M50 36 V28 L62 24 L38 18 L62 12 L50 8",
        "deep P1 32 38 36 10 44 38 * 3 12 0",
    ),
    (
        "deep P2 4 34 32 46 32 64 |",
        "slate/4 M30 44 C4 38 4 70 30 64 |",
        "metal R10 51 24 5 1 |;ink O9 53.5 6 |",
        "wood P2 96 38 96 68 66 56 66 50",
        "ink/2.5 M32 46 H12 * 3 0 8 |",
    ),
    (
        "ink O35 84 10 |;metal O35 84 4 |",
        "slate/3.5 M42 70 L26 96 |;slate/3.5 M50 70 V96",
        "metal R46 70 8 22 1;ink E50 92 24 5",
        "wood/4 M16 82 Q50 104 84 82;wood/3 M40 70 L36 90 |",
        "ink R22 76 56 16 8;metal O31 84 4 * 4 12.7 0",
    ),
    (
        "body O50 54 25",
        "body R26 32 48 46 5",
        "body P4 50 22 82 78 18 78",
        "body P3 38 31 62 31 76 54 62 78 38 78 24 54",
        "body P3 26 32 74 32 60 55 74 78 26 78 40 55",
        "body P4 50 26 80 54 50 82 20 54",
    ),
    (
        "paper O50 56 10;ink/1.8 M50 56 L56 50",
        "ink R40 48 20 3 1 * 3 0 6",
        "gold O42 57 4 * 3 8 0",
        "screen R39 49 22 15 2",
        "metal O50 56 10;glass O50 56 6",
    ),
)
_SYLLABLES = (("br", "dr", "fl", "gl", "kr", "pl", "sn", "tr", "v", "z"), "aeiou", ("mb", "sk", "nd", "lv", "rp"))
_ENDINGS = ("et", "ix", "on", "ule", "ar")


@dataclass(frozen=True)
class Thing:
    name: str
    looks: Emblem | str
    """An emblem, or the name of a drawing."""


@dataclass(frozen=True)
class Scene:
    picture: Image.Image
    boxes: dict[str, Box]
    """By the name of each thing in it."""


KNOWN = [Thing(kind, kind) for kind in KINDS]


def emblems(seed: int) -> list[Thing]:
    """The teams of the wiki in that world."""
    wiki = new_world([find_site("wiki")], seed)["wiki"]
    teams = wiki.all("SELECT title, picture FROM articles WHERE kind = 'team' ORDER BY id")
    return Random(seed).sample([Thing(team.title, stored_picture(wiki, team.picture)) for team in teams], len(teams))


def gadgets(seed: int, count: int) -> list[Thing]:
    """Kinds of object with made-up names. All are put together from the same parts, and any two differ in three."""
    rng, designs = Random(seed), {}
    while len(designs) < count:
        design = [rng.choice(options) for options in _PARTS]
        if all(sum(map(ne, design, other)) >= 3 for other in designs.values()):
            designs["".join(map(rng.choice, (*_SYLLABLES, _ENDINGS)))] = design
    sources().update({f"{name} {seed}": (0, ";".join(design).split(";")) for name, design in designs.items()})
    return [Thing(name, f"{name} {seed}") for name in designs]


def portraits(thing: Thing, rng: Random, count: int) -> list[Image.Image]:
    """Pictures of it alone, as on a site. Of an emblem there is only the wiki's."""
    if isinstance(thing.looks, Emblem):
        return [open_picture(picture_file(thing.looks))]
    return [_staged([thing], rng, columns=1, side=400).picture for _ in range(count)]


def scenes(groups: Sequence[tuple[Sequence[Thing], int]], rng: Random, count: int) -> list[Scene]:
    """Each holds so many things of each group. A group's things take turns."""
    turns = [(cycle(rng.sample(things, len(things))), each) for things, each in groups]
    casts = [[next(things) for things, each in turns for _ in range(each)] for _ in range(count)]
    return [_staged(rng.sample(cast, len(cast)), rng, columns=3, side=SIDE) for cast in casts]


def _staged(things: Sequence[Thing], rng: Random, columns: int, side: int) -> Scene:
    canvas, boxes = backdrop(rng.choice(SCENES[:5]), rng.randrange(3), 2 * side, columns > 1).copy(), {}
    cell = 2 * side // columns
    for thing, place in zip(things, rng.sample(range(columns**2), len(things)), strict=True):
        paint = _emblem if isinstance(thing.looks, Emblem) else _drawing
        cutout = paint(thing.looks, rng, round(cell * rng.uniform(0.6, 0.95)))
        cutout = cutout.crop(cutout.getbbox())
        x, y = (
            start * cell + rng.randint(0, max(cell - length, 0))
            for start, length in zip(divmod(place, columns), cutout.size, strict=True)
        )
        canvas.paste(cutout, (x, y), cutout)
        boxes[thing.name] = x // 2, y // 2, (x + cutout.width) // 2, (y + cutout.height) // 2
    canvas.reduce(2).save(file := BytesIO(), "JPEG", quality=88)
    return Scene(open_picture(file.getvalue()), boxes)


def _emblem(emblem: Emblem, rng: Random, size: int) -> Image.Image:
    mask = Image.new("L", (size, size))
    for shape in drawing(f"{emblem.shape} outline"):
        ImageDraw.Draw(mask).polygon(corners(shape.contours[0] * size / 100), 255)
    cutout = draw(emblem, size).convert("RGBA")
    cutout.putalpha(mask)
    return cutout.rotate(rng.uniform(-20, 20), Image.Resampling.BICUBIC, expand=True)


def _drawing(name: str, rng: Random, size: int) -> Image.Image:
    shapes, rotation, mirrored = drawing(name), turn(rng.uniform(-15, 15)), rng.random() < 0.5
    points = np.concatenate([shape.contours[0] for shape in shapes])
    points = (-points.conj() if mirrored else points) * rotation
    scale = (size - 4) / max(np.ptp(points.real), np.ptp(points.imag))
    offset = 2 + 2j - complex(points.real.min(), points.imag.min()) * scale
    color, pattern = rng.choice(COLORS), rng.choice(("plain", "plain", *PATTERNS))
    marks = None if pattern == "plain" else pattern_mask(pattern, size, size // 11)
    # The brush paints on an opaque canvas, so the object is what looks the same on two of them.
    black, white = (Image.new("RGB", (size, size), ground) for ground in ("black", "white"))
    for canvas in (black, white):
        Brush(canvas, paints(color), marks).paint(shapes, rotation * scale, offset, mirrored)
    black.putalpha(Image.fromarray(255 - (np.asarray(white)[..., 0] - np.asarray(black)[..., 0])))
    return black
