"""Draws an object with a tag, or beside a tape measure."""

from PIL import Image

from webenv_sites.kit.pictures.figures import Measured, Tagged
from webenv_sites.kit.pictures.photo import SUPERSAMPLING, brush_for, setting, stand
from webenv_sites.kit.pictures.sheet import INK, Sheet
from webenv_sites.kit.pictures.staging import pose, stage
from webenv_sites.kit.pictures.traits import Traits

_TAPE, _TAPE_WIDTH = "#f7d23e", 13


def _staged(photo: Traits, size: int, centre: complex, room: float) -> tuple[Sheet, complex]:
    """The object before its scenery, and its width and height. Nothing covers it, and the light is even."""
    sheet = Sheet(setting(photo, stage(photo), size * SUPERSAMPLING))
    subject = pose(photo, centre / 100, room / 100)
    stand(brush_for(photo, sheet.canvas, subject), subject)
    return sheet, subject.extent * 100


def draw_tagged(tagged: Tagged, size: int) -> Image.Image:
    sheet, _ = _staged(tagged.photo, size, 50 + 40j, 68)
    sheet.polygon(9, 87, 18, 77.5, 90.5, 77.5, 90.5, 96.5, 18, 96.5, paint="#6d6250")
    sheet.polygon(9.7, 87, 18.2, 78, 90, 78, 90, 96, 18.2, 96, paint="#fffdf4")
    sheet.disc(16, 87, 1.5, "#6d6250")
    sheet.write(54, 86.5, tagged.text, sheet.fitting([tagged.text], 14, 66, "Semibold"), "Semibold")
    return sheet.canvas.reduce(SUPERSAMPLING)


def draw_measured(measured: Measured, size: int) -> Image.Image:
    upright = measured.side == "height"
    centre = 40 + 57j if upright else 43 + 42j
    sheet, extent = _staged(measured.photo, size, centre, 66)
    length, breadth = (extent.imag, extent.real) if upright else (extent.real, extent.imag)
    zero = centre.imag + length / 2 if upright else centre.real - length / 2
    middle = centre.real if upright else centre.imag
    edge = middle + breadth / 2 + 4

    def at(along: float, across: float) -> tuple[float, float]:
        return (edge + across, zero - along) if upright else (zero + along, edge + across)

    sheet.polygon(*at(-4, 0), *at(110, 0), *at(110, _TAPE_WIDTH), *at(-4, _TAPE_WIDTH), paint=_TAPE)
    pitch = length * measured.step / measured.length
    for mark in range(int(100 / pitch) + 1):
        sheet.line(*at(mark * pitch, 0), *at(mark * pitch, 3.6), width=0.45)
        sheet.line(*at((mark + 0.5) * pitch, 0), *at((mark + 0.5) * pitch, 2))
        sheet.write(*at(mark * pitch, 8), str(mark * measured.step), min(5.4, pitch * 0.55), "Semibold")
    for end in (0, length):
        for dash in range(0, round(breadth + 4), 3):
            sheet.line(*at(end, -dash), *at(end, -dash - 1.8), paint=INK, width=0.4)
    sheet.write(*at(0, _TAPE_WIDTH + 4.4), measured.unit, 5.4, "Bold")
    return sheet.canvas.reduce(SUPERSAMPLING)
