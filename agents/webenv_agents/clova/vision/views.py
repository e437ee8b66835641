"""Altered copies of an example, so that a prompt that is trained on one picture holds at other sizes and angles."""

from collections.abc import Sequence
from random import Random

from PIL import Image, ImageOps

from webenv_agents.clova.vision.regions import Box

_SHEET = 768
_TILE, _TILES = 28, 8
_GROUND = "#b8bcc0"
Place = tuple[int, int, int, int]
"""A copy's left, top, longer side and tilt in degrees. One with a negative tilt is mirrored too."""
TO_TRAIN: Sequence[Place] = (
    (10, 10, 330, 0),
    (470, 30, 250, -14),
    (40, 480, 200, 16),
    (330, 400, 150, -5),
    (580, 560, 110, 8),
)
TO_VALIDATE: Sequence[Place] = ((430, 420, 280, 9), (90, 110, 170, -10))


def sheet(picture: Image.Image, places: Sequence[Place]) -> Image.Image:
    """Copies of several sizes on one picture, which the detector takes in at one look."""
    canvas = Image.new("RGB", (_SHEET, _SHEET), _GROUND)
    for left, top, side, tilt in places:
        scale = side / max(picture.size)
        copy = picture.resize((max(1, round(picture.width * scale)), max(1, round(picture.height * scale))))
        canvas.paste(tilted(copy, tilt), (left, top))
    return canvas


def on_sheet(picture: Image.Image, box: Box, places: Sequence[Place]) -> list[Box]:
    """Roughly where that box of the picture is in each copy."""
    boxes = []
    for x, y, side, tilt in places:
        left, top, right, bottom = box
        if tilt < 0:
            left, right = picture.width - right, picture.width - left
        left, top, right, bottom = (round(each * side / max(picture.size)) for each in (left, top, right, bottom))
        boxes.append((x + left, y + top, x + right, y + bottom))
    return boxes


def tilted(picture: Image.Image, tilt: int) -> Image.Image:
    facing = ImageOps.mirror(picture) if tilt < 0 else picture
    return facing.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=picture.getpixel((0, 0)))


def around(picture: Image.Image, box: Box, margin: float) -> Box:
    """The box with a margin, which is a share of its longer side."""
    left, top, right, bottom = box
    more = round(margin * max(right - left, bottom - top))
    return max(left - more, 0), max(top - more, 0), min(right + more, picture.width), min(bottom + more, picture.height)


def zoomed(picture: Image.Image, share: float) -> Image.Image:
    """Without that share of each side."""
    across, down = int(picture.width * share), int(picture.height * share)
    return picture.crop((across, down, picture.width - across, picture.height - down))


def scrambled(picture: Image.Image) -> Image.Image:
    """The same colours and textures, but no object: a counter-example that can always be had."""
    source, mixed = (picture.resize((_TILE * _TILES,) * 2) for _ in range(2))
    corners = [(x * _TILE, y * _TILE) for x in range(_TILES) for y in range(_TILES)]
    for (x, y), place in zip(corners, Random(0).sample(corners, len(corners)), strict=True):
        mixed.paste(source.crop((x, y, x + _TILE, y + _TILE)), place)
    return mixed
