"""Draws flags, shields and badges from the parts in `drawings/emblems.txt`."""

from PIL import Image, ImageDraw

from webenv_sites.kit.pictures.brush import Brush, corners
from webenv_sites.kit.pictures.figures import Emblem
from webenv_sites.kit.pictures.paints import paints
from webenv_sites.kit.pictures.photo import SUPERSAMPLING, backdrop
from webenv_sites.kit.pictures.shapes import drawing

_MIDDLE = 50 + 50j
_SYMBOL_SCALE = 0.3


def draw_emblem(emblem: Emblem, size: int) -> Image.Image:
    side = size * SUPERSAMPLING
    face = Image.new("RGB", (side, side), paints(emblem.color)["body"])
    if emblem.division != "plain":
        _paint(face, f"{emblem.division} division", emblem.second)
    _paint(face, "emblem disc", emblem.second)
    _paint(face, f"{emblem.symbol} symbol", emblem.color, _SYMBOL_SCALE)
    # The last shape of an outline is the field.
    canvas, mask = backdrop("studio", 0, side, from_above=False).copy(), Image.new("1", (side, side))
    _paint(canvas, f"{emblem.shape} outline", emblem.color)
    ImageDraw.Draw(mask).polygon(corners(drawing(f"{emblem.shape} outline")[-1].contours[0] * side / 100), 255)
    canvas.paste(face, mask)
    return canvas.reduce(SUPERSAMPLING)


def _paint(canvas: Image.Image, name: str, color: str, scale: float = 1) -> None:
    brush = Brush(canvas, paints(color))
    for shape in drawing(name):
        brush.flat(shape, [((c - _MIDDLE) * scale + _MIDDLE) * canvas.width / 100 for c in shape.contours])
