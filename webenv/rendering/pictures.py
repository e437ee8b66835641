"""Screenshots as arrays, with numbered marks on request."""

import io
import textwrap
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from webenv.rendering.formats import is_marked
from webenv.rendering.line import Box, Line

_MARK_COLORS = ("#d7263d", "#1b6ca8", "#2e7d32", "#8e24aa", "#c75b00", "#00796b")
_LABEL_HEIGHT = 14
_DIGIT_WIDTH = 7


def as_array(screenshot: bytes, marked: Sequence[Line] = ()) -> NDArray[np.uint8]:
    image: Image.Image = Image.open(io.BytesIO(screenshot))
    if image.mode != "RGB":
        image = image.convert("RGB")
    if marked:
        _draw_marks(image, marked)
    return np.array(image)


def _draw_marks(image: Image.Image, lines: Sequence[Line]) -> None:
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(12)
    marks = [(line.id, line.box) for line in lines if line.id and line.box and is_marked(line)]
    for number, box in marks:
        draw.rectangle(box, outline=_MARK_COLORS[number % len(_MARK_COLORS)], width=2)
    labels: list[Box] = []
    for number, box in marks:
        label = _free_spot(box, _DIGIT_WIDTH * len(str(number)) + 4, labels, image.size)
        labels.append(label)
        draw.rectangle(label, fill=_MARK_COLORS[number % len(_MARK_COLORS)])
        draw.text((label[0] + 2, label[1]), str(number), fill="white", font=font)


def _free_spot(box: Box, width: int, taken: Sequence[Box], size: tuple[int, int]) -> Box:
    """A place for a label at the box's edge, if possible one that hides no other label."""
    left, top, right, bottom = box
    spots = []
    for y in (top - _LABEL_HEIGHT, top, bottom, bottom - _LABEL_HEIGHT):
        for x in (left, right - width, left - width, right):
            x, y = max(0, min(x, size[0] - width)), max(0, min(y, size[1] - _LABEL_HEIGHT))
            spot = (x, y, x + width, y + _LABEL_HEIGHT)
            if not any(spot[0] < b[2] and b[0] < spot[2] and spot[1] < b[3] and b[1] < spot[3] for b in taken):
                return spot
            spots.append(spot)
    return spots[0]


def draw_dialog(lines: Sequence[Line], size: tuple[int, int]) -> bytes:
    """A picture of a native dialog. Chromium draws none, and takes no screenshot while one is open."""
    image = Image.new("RGB", size, "#5f6368")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    for line in lines:
        if line.box and line.role != "RootWebArea":
            draw.rounded_rectangle(line.box, 6, fill="#e8f0fe" if line.role == "button" else "white", outline="#9aa0a6")
            text = (line.states or {}).get("value", "") if line.role == "textbox" else line.name
            wrapped = textwrap.fill(text, int(line.box[2] - line.box[0]) // 9, max_lines=4)
            draw.text((line.box[0] + 12, line.box[1] + 8), wrapped, fill="#202124", font=font)
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90)
    return file.getvalue()
