"""Paints a photo as it was staged: the backdrop, each thing over its shadow, and the light."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from webenv_sites.kit.pictures.brush import Brush, pattern_mask
from webenv_sites.kit.pictures.paints import BLACK, paints, rgb
from webenv_sites.kit.pictures.placing import Placed, outline
from webenv_sites.kit.pictures.shapes import Shape, drawing
from webenv_sites.kit.pictures.staging import SPARE_BACKDROP, Staging, stage
from webenv_sites.kit.pictures.traits import Traits

SUPERSAMPLING = 2
# For each view, the studio's paper from top to bottom.
_STUDIO = (("#f3f4f6", "#eff0f3", "#e2e4e9"), ("#f4ede4", "#efe6da", "#e1d5c5"), ("#e6ecf1", "#dfe6ed", "#d0d9e3"))


def photograph(traits: Traits, size: int, staging: Staging | None = None) -> Image.Image:
    """The photo, staged as its traits decide unless another staging is given."""
    staging = staging or stage(traits)
    canvas = setting(traits, staging, size * SUPERSAMPLING)
    dull = Brush(canvas, paints("grey"))
    for thing in staging.beside:
        stand(dull, thing, lit=False)
    brush = brush_for(traits, canvas, staging.subjects[0])
    for subject in staging.subjects:
        stand(brush, subject)
    for thing in staging.in_front:
        stand(dull, thing, lit=False)
    photo = canvas.reduce(SUPERSAMPLING)
    if not staging.light:
        return photo
    # Smoothed at a fifth of the size, which looks the same and is far cheaper.
    light = Image.frombytes("RGB", (3, 3), staging.light).resize(
        (size // 5 + 1, size // 5 + 1), Image.Resampling.BICUBIC
    )
    return ImageChops.multiply(photo, light.resize(photo.size, Image.Resampling.NEAREST))


def setting(traits: Traits, staging: Staging, side: int) -> Image.Image:
    """A new canvas with the backdrop and its scenery."""
    from_above, mirrored = traits.count > 2, traits.view == 1
    if staging.window is None:
        whole, corner, view = side, 0j, traits.view
    else:
        whole, corner, view = round(side * (1 + SPARE_BACKDROP)), staging.window * side, int(mirrored)
    left, top = int(corner.real), int(corner.imag)
    canvas = backdrop(traits.scene, view, whole, from_above).crop((left, top, left + side, top + side))
    for name in staging.scenery:
        _paint_scenery(canvas, name, whole, from_above, mirrored, corner)
    return canvas


def brush_for(traits: Traits, canvas: Image.Image, subject: Placed) -> Brush:
    # Even, since every step needs a mask of its own.
    step = max(4, 2 * round(_room(subject, canvas) / 22))
    pattern = None if traits.pattern == "plain" else pattern_mask(traits.pattern, canvas.width, step)
    return Brush(canvas, paints(traits.color), pattern)


def _room(thing: Placed, canvas: Image.Image) -> float:
    return max(thing.extent.real, thing.extent.imag) * canvas.width


def stand(brush: Brush, thing: Placed, lit: bool = True) -> None:
    """Paint one thing over its shadow."""
    side, room = brush.canvas.width, _room(thing, brush.canvas)
    points = thing.to_picture(outline(thing.name))
    feet = points[points.imag > thing.foot - 0.36 * thing.extent.imag].real * side
    width, height = round(max(np.ptp(feet), room * 0.3) * 1.35) + 1, round(room * 0.14) + 1
    corner = round((feet.min() + feet.max() - width) / 2), round(thing.foot * side - height * 0.6)
    brush.canvas.paste(BLACK, corner, _shadow().resize((width, height), Image.Resampling.BILINEAR))
    brush.paint(drawing(thing.name), thing.scale * side, thing.offset * side, thing.mirrored, lit)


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
    _paint_scenery(canvas, f"{scene} scene", side, from_above)
    # Slightly out of focus, so that the object stands out.
    canvas = canvas.filter(ImageFilter.BoxBlur(side / 300))
    return canvas.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if view == 1 else canvas


def _paint_scenery(
    canvas: Image.Image, name: str, side: int, from_above: bool, mirrored: bool = False, corner: complex = 0j
) -> None:
    """Paint a drawing on a scene's sheet that is `side` pixels wide, of which the canvas starts at `corner`."""
    brush = Brush(canvas, paints("white"))
    for shape in _scenery(name, from_above, mirrored):
        brush.flat(shape, [shape.contours[0] * side - corner])


@cache
def _scenery(name: str, from_above: bool, mirrored: bool) -> list[Shape]:
    """Its shapes as the camera sees them, each as one ring, on a sheet that is 1 wide."""
    shapes = []
    for shape in drawing(name):
        ring = np.concatenate(shape.contours) / 100
        across, down = 1 - ring.real if mirrored else ring.real, abs(ring.imag) ** 1.4 if from_above else ring.imag
        shapes.append(replace(shape, contours=(across + 1j * down,)))
    return shapes
