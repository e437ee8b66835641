"""Faces for EMOJI, drawn here so that they need no font."""

import re
from collections.abc import Callable
from functools import cache

from PIL import Image, ImageDraw

from webenv_agents.errors import ToolError

_SIDE = 600
_INK, _YELLOW, _RED, _BLUE = "#4a2c0a", "#ffcc33", "#e0303c", "#45a6f0"
_LINE = 28
_LEFT, _RIGHT = 205, 395
Part = Callable[[ImageDraw.ImageDraw], None]


def _eye(x: int) -> Part:
    return lambda pen: pen.ellipse((x - 34, 180, x + 34, 280), _INK)


def _shut(x: int) -> Part:
    return lambda pen: pen.arc((x - 62, 205, x + 62, 320), 200, 340, _INK, _LINE)


def _hearts(pen: ImageDraw.ImageDraw) -> None:
    for x in (_LEFT - 10, _RIGHT + 10):
        pen.circle((x - 38, 200), 46, _RED)
        pen.circle((x + 38, 200), 46, _RED)
        pen.polygon((x - 74, 229, x, 200, x + 74, 229, x, 310), _RED)


def _sunglasses(pen: ImageDraw.ImageDraw) -> None:
    pen.rectangle((40, 180, 560, 215), "black")
    for x in (_LEFT - 15, _RIGHT + 15):
        pen.rounded_rectangle((x - 92, 180, x + 92, 315), 60, "black", corners=(False, False, True, True))


def _scowl(pen: ImageDraw.ImageDraw) -> None:
    pen.line((130, 140, 265, 200), _INK, _LINE)
    pen.line((470, 140, 335, 200), _INK, _LINE)


def _tear(pen: ImageDraw.ImageDraw) -> None:
    pen.circle((150, 380), 42, _BLUE)
    pen.polygon((113, 360, 150, 285, 187, 360), _BLUE)


def _smile(pen: ImageDraw.ImageDraw) -> None:
    pen.arc((140, 200, 460, 480), 25, 155, _INK, _LINE)


def _grin(pen: ImageDraw.ImageDraw) -> None:
    pen.chord((135, 200, 465, 505), 0, 180, _INK)
    pen.rounded_rectangle((170, 370, 430, 408), 18, "white")


def _frown(pen: ImageDraw.ImageDraw) -> None:
    pen.arc((170, 390, 430, 600), 210, 330, _INK, _LINE)


def _flat(pen: ImageDraw.ImageDraw) -> None:
    pen.line((175, 405, 425, 405), _INK, _LINE)


def _gasp(pen: ImageDraw.ImageDraw) -> None:
    pen.ellipse((235, 355, 365, 505), _INK)


def _tongue(pen: ImageDraw.ImageDraw) -> None:
    pen.rounded_rectangle((235, 405, 365, 545), 62, _RED, corners=(False, False, True, True))


_EYES = _eye(_LEFT), _eye(_RIGHT)
# For each face: its characters and the words that ask for it, and its parts. The first face that fits is taken.
_FACES: dict[str, tuple[str, tuple[Part, ...]]] = {
    "heart eyes": ("😍 🥰 heart hearts love", (_hearts, _grin)),
    "sunglasses": ("😎 sunglasses cool", (_sunglasses, _smile)),
    "tongue": ("😛 😜 😝 tongue", (*_EYES, _flat, _tongue)),
    "winking": ("😉 winking wink", (_eye(_LEFT), _shut(_RIGHT), _smile)),
    "laughing": ("😆 😂 😄 laughing laugh joy", (_shut(_LEFT), _shut(_RIGHT), _grin)),
    "crying": ("😢 😭 crying cry", (*_EYES, _tear, _frown)),
    "angry": ("😠 😡 angry pouting", (*_EYES, _scowl, _frown)),
    "surprised": ("😮 😲 surprised astonished open", (*_EYES, _gasp)),
    "sad": ("🙁 ☹ 😞 sad frowning", (*_EYES, _frown)),
    "neutral": ("😐 neutral", (*_EYES, _flat)),
    "grinning": ("😀 😃 😁 grinning grin", (*_EYES, _grin)),
    "smiling": ("🙂 😊 ☺ smiling smile smiley happy", (*_EYES, _smile)),
}
EMOJIS = tuple(_FACES)


def draw_emoji(name: str) -> Image.Image:
    """`name` may be as Unicode or a chat program has it: `smiling_face_with_sunglasses`, `:wink:`."""
    words = set(re.findall(r"[a-z]+|\S", name.lower()))
    for face, (calls, _) in _FACES.items():
        if words.intersection(calls.split()):
            return _drawn(face)
    raise ToolError(f"There is no emoji {name!r:.60}. Choose one of: {', '.join(EMOJIS)}.")


@cache
def _drawn(face: str) -> Image.Image:
    picture = Image.new("RGBA", (_SIDE, _SIDE))
    pen = ImageDraw.Draw(picture)
    pen.ellipse((0, 0, _SIDE - 1, _SIDE - 1), _YELLOW, "#d99a00", 10)
    for part in _FACES[face][1]:
        part(pen)
    return picture
