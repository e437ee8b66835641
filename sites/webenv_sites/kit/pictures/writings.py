"""Draws notes, signs, labels, receipts and tables."""

from collections.abc import Callable
from typing import NamedTuple

from PIL import Image

from webenv_sites.kit.pictures.figures import Writing
from webenv_sites.kit.pictures.photo import SUPERSAMPLING, backdrop
from webenv_sites.kit.pictures.sheet import INK, Sheet

_SHADOW = "#00000030"


def _note(sheet: Sheet) -> None:
    sheet.box(7, 8, 95.5, 95.5, _SHADOW, 1)
    sheet.box(6, 6, 94, 94, "#fdf0a0")
    sheet.polygon(38, 2, 62, 3, 61.5, 10, 37.5, 9, paint="#ffffffa0")


def _sign(sheet: Sheet) -> None:
    for post in (20, 76):
        sheet.box(post, 70, post + 4, 97, "#6b4a2b")
    sheet.box(4, 8, 96, 86, "#1d5138", 3)
    sheet.box(5.6, 9.6, 94.4, 84.4, "#f4f4ee", 2)
    sheet.box(6.3, 10.3, 93.7, 83.7, "#1d5138", 1.5)


def _label(sheet: Sheet) -> None:
    sheet.box(0, 0, 100, 100, "#c89f6c")
    sheet.box(42, 0, 58, 100, "#d9b886")
    sheet.box(6, 11, 94, 89, "#fdfdfb", 2)
    for bar in range(28):
        sheet.box(22 + 2 * bar, 79, 22.3 + 2 * bar + bar * bar % 7 / 5, 86, INK)


def _receipt(sheet: Sheet) -> None:
    teeth = [number for tooth in range(21) for number in (90 - 4 * tooth, 97 - 2 * (tooth % 2))]
    sheet.box(11, 4, 91.2, 95, _SHADOW)
    sheet.polygon(10, 3, 90, 3, *teeth, paint="#fcfcf9")


def _table(sheet: Sheet) -> None:
    sheet.box(5, 5, 95, 95, INK)
    sheet.box(5.7, 5.7, 94.3, 94.3, "white")


class _Style(NamedTuple):
    ground: Callable[[Sheet], None]
    scene: str
    margin: float
    top: float
    bottom: float
    face: str = "Regular"
    ink: str = INK
    centred: bool = False
    ruled: bool = False


_STYLES = {
    "note": _Style(_note, "table", 11, 11, 90, "SemiboldIt", "#1c2f7a"),
    "sign": _Style(_sign, "grass", 10, 13, 81, "Semibold", "white", centred=True),
    "label": _Style(_label, "studio", 10, 13, 77),
    "receipt": _Style(_receipt, "table", 14, 7, 91, ruled=True),
    "table": _Style(_table, "studio", 9, 7, 93, ruled=True),
}


def draw_writing(writing: Writing, size: int) -> Image.Image:
    style = _STYLES[writing.style]
    sheet = Sheet(backdrop(style.scene, 0, size * SUPERSAMPLING, from_above=True).copy())
    style.ground(sheet)
    left, right, room = style.margin, 100 - style.margin, 100 - 2 * style.margin
    pitch = min(13, (style.bottom - style.top) / (len(writing.lines) + 1.4))
    spare = style.bottom - style.top - pitch * (len(writing.lines) + 1.4)
    y = style.top + pitch * 0.6 + (0 if style.ruled else spare / 2)
    x, align = (50, "m") if style.centred else (left, "l")
    title_size = sheet.fitting([writing.title], pitch * 0.85, room, "Bold")
    sheet.write(x, y, writing.title, title_size, "Bold", align, style.ink)
    if style.ruled:
        sheet.line(left, y + pitch * 0.65, right, y + pitch * 0.65, width=0.9)
    spaced = [line.replace("\t", "    ") for line in writing.lines]
    text_size = sheet.fitting(spaced, min(pitch * 0.68, title_size), room, style.face)
    for number, line in enumerate(writing.lines):
        middle = y + pitch * (number + 1.25)
        words, tab, amount = line.partition("\t")
        sheet.write(left if tab else x, middle, words, text_size, style.face, "l" if tab else align, style.ink)
        sheet.write(right, middle, amount, text_size, "Semibold", "r", style.ink)
        if style.ruled:
            sheet.line(left, middle + pitch / 2, right, middle + pitch / 2, paint="#00000050", width=0.2)
    return sheet.canvas.reduce(SUPERSAMPLING)
