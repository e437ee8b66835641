"""Lays out and draws the tab strip and the toolbar of `image="window"`."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from webenv.browser.rendering.line import Box
from webenv.observation import BARS_HEIGHT

_STRIP_HEIGHT = 36
_WIDEST_TAB = 220
_BUTTON = 32
_NARROWEST_TAB_WITH_CROSS = 60
_SCALE = 2
"""The bars are drawn this much larger and then reduced, since Pillow draws lines with hard edges."""
_INK = "#202124"
_BLUE = "#1a73e8"

Part = tuple[str, int]
"""A part's name, and for `tab` and `close` the number of the tab."""


@dataclass(frozen=True)
class Entry:
    """The text of the address bar or the find bar while it has the focus."""

    bar: str
    before: str = ""
    after: str = ""
    """What lies after the caret."""
    is_selected: bool = False

    @property
    def text(self) -> str:
        return self.before + self.after


def layout(width: int, n_tabs: int, is_finding: bool) -> dict[Part, Box]:
    """Return each part's box. Where two overlap, the later one lies on top."""
    parts: dict[Part, Box] = {}
    tab_width = min(_WIDEST_TAB, (width - _BUTTON - 16) // max(n_tabs, 1))
    for index in range(n_tabs):
        right = 8 + (index + 1) * tab_width
        parts["tab", index] = (right - tab_width, 4, right, _STRIP_HEIGHT)
        if tab_width >= _NARROWEST_TAB_WITH_CROSS:
            parts["close", index] = (right - 28, 8, right - 4, _STRIP_HEIGHT - 4)
    left = 12 + n_tabs * tab_width
    parts["new_tab", 0] = (left, 4, left + _BUTTON, _STRIP_HEIGHT)
    top, bottom = _STRIP_HEIGHT + 4, BARS_HEIGHT - 4
    for place, name in enumerate(("back", "forward", "reload")):
        parts[name, 0] = (4 + place * _BUTTON, top, 4 + (place + 1) * _BUTTON, bottom)
    left = 3 * _BUTTON + 12
    split = max(width - 300, (left + width) // 2) if is_finding else width
    parts["address", 0] = (left, top, split - 8, bottom)
    if is_finding:
        parts["find", 0] = (split, top, width - 8, bottom)
    return parts


@lru_cache(maxsize=32)
def draw_bars(width: int, titles: tuple[str, ...], active: int, url: str, entry: Entry | None) -> Image.Image:
    image = Image.new("RGB", (width * _SCALE, BARS_HEIGHT * _SCALE), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, image.width, _STRIP_HEIGHT * _SCALE - 1), "#dee1e6")
    draw.line((0, image.height - 1, image.width, image.height - 1), "#c4c7c5", _SCALE)
    for (name, index), part in layout(width, len(titles), entry is not None and entry.bar == "find").items():
        left, top, right, bottom = (side * _SCALE for side in part)
        middle = (top + bottom) / 2
        if name == "tab":
            if index == active:
                draw.rounded_rectangle((left, top, right, bottom), 8, "white", corners=(True, True, False, False))
            else:
                draw.line((right - 1, top + 14, right - 1, bottom - 14), "#9aa0a6", _SCALE)
            draw.text((left + 20, middle), _fitted(titles[index], right - left - 80), _INK, _font(), "lm")
        elif name in ("address", "find"):
            _draw_field(draw, (left, top, right, bottom), entry if entry and entry.bar == name else None, url)
        else:
            _draw_icon(draw, name, (left + right) / 2, middle)
    return image.reduce(_SCALE)


def _draw_field(draw: ImageDraw.ImageDraw, box: Box, entry: Entry | None, url: str) -> None:
    left, top, right, bottom = box
    middle = (top + bottom) / 2
    room = right - left - 56
    draw.rounded_rectangle(box, 30, "white" if entry else "#f1f3f4", _BLUE if entry else None, 2 * _SCALE)
    left += 28
    if entry is None:
        draw.text((left, middle), _fitted(url, room), _INK, _font(), "lm")
        return
    before = _fitted(entry.before[::-1], room)[::-1]  # The caret stays in sight.
    caret = left + _font().getlength(before)
    if entry.is_selected:
        draw.rectangle((left, middle - 20, caret, middle + 20), "#b3d7ff")
    hint = "" if entry.text else {"address": " Type an address", "find": " Find in page"}[entry.bar]
    shown = before + _fitted(entry.after or hint, room - (caret - left))
    draw.text((left, middle), shown, "#80868b" if hint else _INK, _font(), "lm")
    draw.line((caret, middle - 18, caret, middle + 18), _INK, _SCALE)


def _draw_icon(draw: ImageDraw.ImageDraw, name: str, x: float, y: float) -> None:
    strokes = {
        "close": [[(-8, -8), (8, 8)], [(-8, 8), (8, -8)]],
        "new_tab": [[(-12, 0), (12, 0)], [(0, -12), (0, 12)]],
        "back": [[(14, 0), (-14, 0)], [(-2, -12), (-14, 0), (-2, 12)]],
        "forward": [[(-14, 0), (14, 0)], [(2, -12), (14, 0), (2, 12)]],
        "reload": [[(13, -15), (13, -4), (2, -4)]],
    }
    for stroke in strokes[name]:
        draw.line([(x + across, y + down) for across, down in stroke], "#474747", 3, "curve")
    if name == "reload":
        draw.arc((x - 14, y - 14, x + 14, y + 14), 25, 340, "#474747", 3)


def _fitted(text: str, room: float) -> str:
    """As much of the text as fits in a line of this width."""
    text = " ".join(text[: max(int(room) // 4, 0)].splitlines())
    if (length := _font().getlength(text)) <= room:
        return text
    text = text[: int(len(text) * room / length)]
    while text and _font().getlength(f"{text}…") > room:
        text = text[:-1]
    return text and f"{text}…"


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(files("font_source_sans_pro") / "files" / "SourceSansPro-Regular.otf"), 15 * _SCALE)
