"""Stages a picture: the backdrop, where each object stands, and its shadow."""

from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageFilter

from webenv_sites.kit.pictures.brush import Brush, pattern_mask
from webenv_sites.kit.pictures.paints import BLACK, paints, rgb
from webenv_sites.kit.pictures.shapes import drawing, turn
from webenv_sites.kit.pictures.traits import Traits

SUPERSAMPLING = 2
# For each view, the studio's paper from top to bottom.
_STUDIO = (("#f3f4f6", "#eff0f3", "#e2e4e9"), ("#f4ede4", "#efe6da", "#e1d5c5"), ("#e6ecf1", "#dfe6ed", "#d0d9e3"))
# For each count, the objects in each row, and the share of the picture's side that one takes up.
_LAYOUTS = {
    1: ((1,), 0.78),
    2: ((2,), 0.43),
    3: ((1, 2), 0.39),
    4: ((2, 2), 0.38),
    5: ((2, 3), 0.28),
    6: ((3, 3), 0.28),
}
_TILT = -11
_CLOSE_UP = 1.4


def photograph(traits: Traits, size: int) -> Image.Image:
    side = size * SUPERSAMPLING
    rows, share = _LAYOUTS[traits.count]
    canvas = backdrop(traits.scene, traits.view, side, from_above=len(rows) > 1).copy()
    room = share * side
    if traits.view == 2:
        # A group is never cropped: it must stay countable.
        room *= _CLOSE_UP if traits.count == 1 else 1.06
    brush = brush_for(traits, canvas, room)
    pitch = share * side * 1.15
    middle = complex(0.5, 0.49) * side
    if traits.view == 2 and traits.count == 1:
        middle += complex(0.05, 0.08) * side
    elif traits.scene != "studio" and traits.count == 2:
        middle += 0.12j * side
    for row, length in enumerate(rows):
        for column in range(length):
            place = complex(column - (length - 1) / 2, row - (len(rows) - 1) / 2)
            stand(brush, traits, middle + place * pitch, room)
    return canvas.reduce(SUPERSAMPLING)


def brush_for(traits: Traits, canvas: Image.Image, room: float) -> Brush:
    step = max(3, round(room / 11))
    pattern = None if traits.pattern == "plain" else pattern_mask(traits.pattern, canvas.width, step)
    return Brush(canvas, paints(traits.color), pattern)


def stand(brush: Brush, traits: Traits, centre: complex, room: float) -> complex:
    """Paint one object over its shadow, fitted to a square `room` pixels a side, and return its width and height."""
    shapes, mirrored = drawing(traits.kind), traits.view == 1
    rotation = turn(_TILT if mirrored else 0)
    points = np.concatenate([shape.contours[0] for shape in shapes])
    points = (-points.conj() if mirrored else points) * rotation
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    extent = high - low
    scale = room / max(extent.real, extent.imag)
    offset = centre - (low + high) / 2 * scale
    feet = points[points.imag > high.imag - 0.36 * extent.imag].real * scale + offset.real
    width, height = round(max(np.ptp(feet), room * 0.3) * 1.35) + 1, round(room * 0.14) + 1
    corner = round((feet.min() + feet.max() - width) / 2), round(high.imag * scale + offset.imag - height * 0.6)
    brush.canvas.paste(BLACK, corner, _shadow().resize((width, height), Image.Resampling.BILINEAR))
    brush.paint(shapes, rotation * scale, offset, mirrored)
    return extent * scale


@cache
def _shadow() -> Image.Image:
    across, down = np.meshgrid(np.linspace(-1, 1, 32), np.linspace(-1, 1, 16))
    return Image.fromarray((np.clip(1 - across**2 - down**2, 0, 1) ** 2 * 85).astype(np.uint8))


@lru_cache(maxsize=32)
def backdrop(scene: str, view: int, side: int, from_above: bool) -> Image.Image:
    """Seen from above, the horizon is higher, which leaves ground for a back row to stand on."""
    paper = Image.frombytes("RGB", (1, 3), b"".join(bytes(rgb(code)) for code in _STUDIO[view]))
    canvas = paper.resize((1, side), Image.Resampling.BILINEAR).resize((side, side), Image.Resampling.NEAREST)
    if scene == "studio":
        return canvas
    brush = Brush(canvas, paints("white"))
    for shape in drawing(f"{scene} scene"):
        contours = [contour / 100 for contour in shape.contours]
        brush.flat(shape, [(c.real + 1j * abs(c.imag) ** 1.4 if from_above else c) * side for c in contours])
    # Slightly out of focus, so that the object stands out.
    canvas = canvas.filter(ImageFilter.BoxBlur(side / 300))
    return canvas.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if view == 1 else canvas
