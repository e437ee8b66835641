"""Decides how a photo is taken: the framing, the things behind, beside and in front of its subject, and the light.

No clutter is of a kind that a picture can be of, and all of it is in dull paints, so it is never taken for the subject.
The pattern decides nothing, so two photos that differ only in it are alike in all else.
"""

from bisect import bisect
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from webenv.seeding import stream
from webenv_sites.kit.chance import pick, shuffled
from webenv_sites.kit.pictures.placing import Placed, place
from webenv_sites.kit.pictures.shapes import sources
from webenv_sites.kit.pictures.traits import KINDS, Traits

MOST_HIDDEN = 0.2
"""The share of any one object, and of the parts that show its colour, that may be covered."""
SPARE_BACKDROP = 0.12
"""How much wider a snapshot's backdrop is than the picture, which shows one part of it."""

# For each count, the objects in each row, and the share of the picture's side that one takes up.
_LAYOUTS = {
    1: ((1,), 0.78),
    2: ((2,), 0.43),
    3: ((1, 2), 0.39),
    4: ((2, 2), 0.38),
    5: ((2, 3), 0.28),
    6: ((3, 3), 0.28),
}
_SEED = 31
"""It leaves the things that tests/models shows to real models on bare paper."""
_TILT = -11
_CLOSE_UP = 1.4
# What is kept with things of a sort. Each entry holds for `KINDS` from that kind up to the next entry's.
COMPANIONS = {
    "kettle": ("bowl", "chopping board", "grater", "spoon"),
    "lamp": ("basket", "tissues", "envelopes"),
    "headphones": ("cable", "charger", "disc"),
    "t-shirt": ("hanger", "shoebox", "glove"),
    "tent": ("rope", "racket", "blocks"),
    "bouquet": ("flowerpot", "wrench", "glove"),
    "toothbrush": ("tissues", "basket"),
    "jar": ("loaf", "bowl", "spoon"),
}
LYING_ABOUT = {
    "table": ("keys", "envelopes", "bowl"),
    "room": ("shoebox", "basket", "cable"),
    "grass": ("stump", "rocks", "flowerpot"),
    "beach": ("sandcastle", "driftwood", "rocks"),
    "snow": ("stump", "fir sapling", "rocks"),
}
IN_FRONT = {
    "table": ("open box", "packing paper", "paper bag"),
    "room": ("open box", "packing paper", "paper bag"),
    "grass": ("tall grass", "leaves", "rocks"),
    "beach": ("rocks", "driftwood", "sandcastle"),
    "snow": ("firewood", "fir sapling"),
}
_PLANTS = ("potted plant", "bouquet")
_GREENERY = ("leaves", "tall grass", "fir sapling")
"""Never in front of plants, among which it might be counted."""
_DAYLIGHTS = ((1, 1, 1), (1, 0.985, 0.955), (0.965, 0.985, 1))


@dataclass(frozen=True)
class Staging:
    subjects: tuple[Placed, ...]
    scenery: tuple[str, ...] = ()
    """Drawings that lie on the scene's own sheet."""
    window: complex | None = None
    """The corner of the part of the wider backdrop that shows. A studio's backdrop shows whole."""
    beside: tuple[Placed, ...] = ()
    in_front: tuple[Placed, ...] = ()
    light: bytes = b""
    """The light that falls on each ninth of the picture, as RGB. Empty if it is even."""


def stage(traits: Traits) -> Staging:
    if traits.scene == "studio":
        return _product_shot(traits)
    # The views of one thing are taken in one place, with the same things about.
    setting = stream(_SEED, "setting", traits.kind, traits.color, traits.scene)
    rng = stream(_SEED, "shot", traits.kind, traits.color, traits.scene, traits.count, traits.view)
    scenery = tuple(pick(setting, _variants(f"{traits.scene} {side}")) for side in ("left", "right"))
    unfit = _GREENERY if traits.kind in _PLANTS else ()
    cover = pick(setting, [name for name in IN_FRONT[traits.scene] if name not in unfit])
    companion = pick(setting, _companions(traits.kind))
    stray = pick(setting, [name for name in LYING_ABOUT[traits.scene] if name not in (cover, companion)])
    subjects = _casually(rng, traits)
    side, other_side = shuffled(rng, (-1, 1))
    beside: tuple[Placed, ...] = ()
    # Nothing lies among a group, where it might be counted.
    if traits.count == 1:
        beside = (_beside(rng, stray, subjects[0], side, 0.22), _beside(rng, companion, subjects[0], other_side, 0.04))
    window = complex(rng.random(), rng.random() / 2) * SPARE_BACKDROP
    return Staging(subjects, scenery, window, beside, _in_front(rng, cover, subjects, side), _light(rng))


def _spread(rng: Random, most: float) -> float:
    return (2 * rng.random() - 1) * most


@cache
def _variants(prefix: str) -> list[str]:
    return sorted(name for name in sources() if name.startswith(f"{prefix} "))


def _companions(kind: str) -> tuple[str, ...]:
    starts = [KINDS.index(first) for first in COMPANIONS]
    return COMPANIONS[KINDS[starts[bisect(starts, KINDS.index(kind)) - 1]]]


def _arranged(traits: Traits) -> tuple[list[complex], float]:
    """The middle of each object when they stand in neat rows, and the room that one has."""
    rows, share = _LAYOUTS[traits.count]
    middle, room = complex(0.5, 0.49), share
    if traits.view == 2:
        # A group is never cropped: it must stay countable.
        room *= _CLOSE_UP if traits.count == 1 else 1.06
    if traits.view == 2 and traits.count == 1:
        middle += complex(0.05, 0.08)
    elif traits.scene != "studio" and traits.count == 2:
        middle += 0.12j
    cells = [
        complex(column - (length - 1) / 2, row - (len(rows) - 1) / 2)
        for row, length in enumerate(rows)
        for column in range(length)
    ]
    return [middle + cell * share * 1.15 for cell in cells], room


def pose(traits: Traits, centre: complex, room: float, degrees: float = 0) -> Placed:
    """One of the objects, as the photo's view shows it."""
    turned = traits.view == 1
    return place(traits.kind, centre, room, degrees + (_TILT if turned else 0), mirrored=turned)


def _product_shot(traits: Traits) -> Staging:
    """Half are on bare paper. The rest have a simple set, and a little more room around them."""
    rng = stream(_SEED, "studio", traits.kind, traits.color)
    centres, room = _arranged(traits)
    if traits.count > 1 or rng.random() < 0.5:
        return Staging(tuple(pose(traits, centre, room) for centre in centres))
    scenery = pick(rng, _variants("studio set"))
    subject = pose(traits, centres[0], room * (0.88 + 0.08 * rng.random()))
    if traits.view != 2:
        subject = subject.standing_at(complex(0.5, max(subject.foot, 0.83)))
    return Staging((subject,), (scenery,))


def _casually(rng: Random, traits: Traits) -> tuple[Placed, ...]:
    """Off centre and not quite level. Those of a group move too little to touch."""
    centres, room = _arranged(traits)
    if traits.count > 1:
        nudges = [complex(_spread(rng, 0.04), _spread(rng, 0.04)) * room for _ in centres]
        return tuple(
            pose(traits, centre + nudge + 0.02j, room * 0.94, _spread(rng, 7))
            for centre, nudge in zip(centres, nudges, strict=True)
        )
    nudge = complex(_spread(rng, 0.08), 0.05 + _spread(rng, 0.03)) if traits.view != 2 else -0.03 - 0.04j
    return (pose(traits, centres[0] + nudge, room * (0.82 + 0.1 * rng.random()), _spread(rng, 5)),)


def _beside(rng: Random, name: str, subject: Placed, side: int, back: float) -> Placed:
    """On the ground at one side, `back` further off than the subject, which may hide a part of it."""
    thing = place(name, 0j, 0.27 - back / 3 + _spread(rng, 0.02), mirrored=rng.random() < 0.5)
    across = subject.centre.real + side * (subject.extent.real / 2 + 0.07)
    return thing.standing_at(complex(min(max(across, 0.09), 0.91), max(min(subject.foot, 0.92) - back, 0.56)))


def _in_front(rng: Random, name: str, subjects: tuple[Placed, ...], side: int) -> tuple[Placed, ...]:
    """Slide a thing in from one side, until it hides enough of a subject or would hide too much."""
    nearest = max(subjects, key=lambda subject: side * subject.centre.real + 2 * subject.centre.imag)
    wanted = 0.07 + 0.08 * rng.random()
    thing = place(name, 0j, 0.44 if len(subjects) == 1 else 0.3, mirrored=side > 0)
    thing = thing.standing_at(complex(0.5 + side * 0.6, min(nearest.foot + 0.1, 1.03)))
    points, colored = nearest.samples()
    inside = (abs(points.real - 0.5) < 0.5) & (abs(points.imag - 0.5) < 0.5)
    # It stops at the subject's middle, so that a thin part there, such as an umbrella's handle, is not lost.
    farthest = abs(thing.centre.real - nearest.centre.real) - thing.extent.real / 2
    slides = -side * np.arange(0, max(farthest, 0.01), 0.02)
    hidden = thing.hides(points[inside] - slides[:, None])
    shares = np.maximum(hidden.mean(axis=1), hidden[:, colored[inside]].mean(axis=1))
    # The silhouettes are coarse, so this stops short of the limit.
    shares[np.maximum.accumulate(shares) > MOST_HIDDEN - 0.04] = np.inf
    best = abs(shares - wanted).argmin()
    return (thing.moved(float(slides[best])),) if np.isfinite(shares[best]) else ()


def _light(rng: Random) -> bytes:
    """It falls off towards one corner. The middle stays bright and nearly white, so that colours stay true."""
    tint = pick(rng, _DAYLIGHTS)
    across, down, depth = _spread(rng, 1), _spread(rng, 1), 0.1 + 0.08 * rng.random()
    dimming = [depth * max(0, x * across + y * down) + 0.03 * (x * x + y * y) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    return bytes(round(255 * max(1 - dim, 0.74) * share) for dim in dimming for share in tint)
