"""Makes an observation's images: decodes picture files, zooms, and draws the set of marks and native dialogs."""

import io
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, ImageOps

from webenv.browser.rendering.formats import is_marked
from webenv.browser.rendering.line import Box, Line

Spot = tuple[int, int, int, int]

_COLORS = ("#d7263d", "#1b6ca8", "#2e7d32", "#8e24aa", "#c75b00", "#00796b")
_LABEL_HEIGHT = 14
_DIGIT_WIDTH = 7
_BLANK_ENTROPY = 1.5
_MAX_RING = 12
"""How far a label may be from its box, in label heights. A farther one would tell nothing, so it is left out."""


def decode(file: bytes) -> Image.Image:
    """Read a picture file as RGB, with white for what is transparent."""
    image: Image.Image = Image.open(io.BytesIO(file))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def as_array(picture: bytes | Image.Image, size: tuple[int, int] | None = None) -> NDArray[np.uint8]:
    """Return a picture's pixels. One that is smaller than `size` is put at the top left, on black."""
    image = decode(picture) if isinstance(picture, bytes) else picture
    return np.array(image.crop((0, 0, *size)) if size and size != image.size else image)


def as_jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90)
    return file.getvalue()


def zoomed(image: Image.Image, region: Spot) -> Image.Image:
    """Enlarge a part of an image as far as fits in the whole."""
    return ImageOps.contain(image.crop(region), image.size, Image.Resampling.LANCZOS)


def draw_dialog(lines: Sequence[Line], size: tuple[int, int]) -> bytes:
    """Draw a native dialog as a JPEG. Chromium draws none, and takes no screenshot while one is open."""
    image = Image.new("RGB", size, "#5f6368")
    draw = ImageDraw.Draw(image)
    font = ImageFont.load_default(16)
    for line in lines:
        if line.box and line.role != "RootWebArea":
            draw.rounded_rectangle(line.box, 6, fill="#e8f0fe" if line.role == "button" else "white", outline="#9aa0a6")
            text = (line.states or {}).get("value", "") if line.role == "textbox" else line.name
            wrapped = textwrap.fill(text, int(line.box[2] - line.box[0]) // 9, max_lines=4)
            draw.text((line.box[0] + 12, line.box[1] + 8), wrapped, fill="#202124", font=font)
    return as_jpeg(image)


def draw_marks(image: Image.Image, lines: Sequence[Line]) -> None:
    draw = ImageDraw.Draw(image)
    boxes = {line.id: line.box for line in lines if line.id and line.box and is_marked(line)}
    spots = place_labels(boxes, image)
    for number, box in boxes.items():
        draw.rectangle(box, outline=_color(number), width=2)
        if (spot := spots.get(number)) and not _overlap(spot, (box[0] - 1, box[1] - 1, box[2] + 1, box[3] + 1)):
            draw.line((_middle(spot), _middle(box)), fill=_color(number))
    for number, spot in spots.items():
        image.paste(_label(number), spot[:2])


def place_labels(boxes: dict[int, Box], image: Image.Image) -> dict[int, Spot]:
    """Choose where each number goes, so that no two overlap. Along a box's edge, that is where it hides least."""
    spots: dict[int, Spot] = {}
    taken = np.zeros(image.size[::-1], bool)

    def free(corners: Iterable[tuple[int, int]], width: int) -> Iterator[Spot]:
        for x, y in corners:
            x, y = max(0, min(x, image.width - width)), max(0, min(y, image.height - _LABEL_HEIGHT))
            if not taken[y : y + _LABEL_HEIGHT, x : x + width].any():
                yield x, y, x + width, y + _LABEL_HEIGHT

    for number, box in boxes.items():
        width = _label(number).width
        if spot := _blankest(image, free(_edge(box, width), width)) or next(free(_rings(box, width), width), None):
            taken[spot[1] : spot[3], spot[0] : spot[2]] = True
            spots[number] = spot
    return spots


def _blankest(image: Image.Image, spots: Iterable[Spot]) -> Spot | None:
    """The first spot that has next to nothing on it, or else the one with the least detail."""
    detail = {}
    for spot in spots:
        detail[spot] = image.crop(spot).getchannel("G").entropy()
        if detail[spot] < _BLANK_ENTROPY:
            break
    return min(detail, key=detail.__getitem__, default=None)


def _edge(box: Box, width: int) -> list[tuple[int, int]]:
    """The places for a label's top left that touch a box's side: above it, beside it, below it and within it."""
    left, top, right, bottom = map(round, box)
    above = top - _LABEL_HEIGHT
    outside = [(left, above), (left - width, top), (right - width, above), (right, top), (left, bottom)]
    return [*outside, (right - width, bottom), (left, top), (right - width, bottom - _LABEL_HEIGHT)]


def _rings(box: Box, width: int) -> Iterator[tuple[int, int]]:
    """Yield places in ever wider rings around a box's top left."""
    left, top = round(box[0]), round(box[1])
    for ring in range(1, _MAX_RING + 1):
        for down in range(-ring, ring + 1):
            across = range(-ring, ring + 1) if abs(down) == ring else (-ring, ring)
            yield from ((left + step * width, top + down * _LABEL_HEIGHT) for step in across)


@lru_cache(maxsize=2048)
def _label(number: int) -> Image.Image:
    label = Image.new("RGB", (_DIGIT_WIDTH * len(str(number)) + 4, _LABEL_HEIGHT), _color(number))
    ImageDraw.Draw(label).text((2, 0), str(number), fill="white", font=_font())
    return label


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(12)


def _color(number: int) -> str:
    return _COLORS[number % len(_COLORS)]


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _middle(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
