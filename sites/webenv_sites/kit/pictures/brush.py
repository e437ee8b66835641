"""Paints shapes on a canvas, and lights the thick ones so that they look solid."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from webenv_sites.kit.pictures.paints import BLACK, GLAZES, Rgb, mix, tones
from webenv_sites.kit.pictures.shapes import Points, Shape

# Applied to a blurred silhouette: light from the top left, and darker towards every edge.
_RELIEF = ImageFilter.Kernel((3, 3), (0, 0.55, 0.15, -0.55, 0.45, 0.55, -0.15, -0.55, 0), scale=1, offset=-42)
_DAYLIGHT = Image.frombytes("L", (4, 3), bytes([78, 98, 66, 48, 62, 78, 52, 34, 46, 56, 38, 20]))


class Brush:
    def __init__(self, canvas: Image.Image, paints: Mapping[str, Rgb], pattern: Image.Image | None = None) -> None:
        self.canvas, self.paints, self.pattern = canvas, paints, pattern
        self.pen = ImageDraw.Draw(canvas, "RGBA")

    def flat(self, shape: Shape, contours: list[Points]) -> None:
        ring = contours[0] if len(contours) == 1 else np.concatenate(contours)
        self.pen.polygon(corners(ring), GLAZES.get(shape.paint) or self.paints[shape.paint])

    def outlined(self, shape: Shape, contours: list[Points]) -> None:
        lines = [corners(contour) for contour in contours]
        self.pen.polygon(list(chain(*lines)), self.paints[shape.paint])
        for line in lines:
            self.pen.line(line, GLAZES["seam"], max(1, self.canvas.width // 400))

    def solid(self, shape: Shape, contours: list[Points], thickness: float) -> None:
        """Fill with light and shade, and edge in a darker tone, which sets white off from a pale backdrop."""
        paint, outline = self.paints[shape.paint], contours[0]
        cell = max(2, round(thickness / 13))
        left, top = int(outline.real.min()) - 2 * cell, int(outline.imag.min()) - 2 * cell
        right, bottom = int(outline.real.max()) + 2 * cell, int(outline.imag.max()) + 2 * cell
        mask = Image.new("1", (right - left, bottom - top))
        for contour, fill in zip(contours, (255, 0), strict=False):
            ImageDraw.Draw(mask).polygon(corners(contour - complex(left, top)), fill)
        light = _light(mask, cell)
        light.putpalette(tones(paint))
        self.canvas.paste(light.convert("RGB"), (left, top), mask)
        if self.pattern and shape.paint == "body":
            light.putpalette(tones(self.paints["trim"]))
            marks = ImageChops.logical_and(mask, self.pattern.crop((left, top, right, bottom)))
            self.canvas.paste(light.convert("RGB"), (left, top), marks)
        for contour in contours:
            self.pen.line(corners(contour), mix(paint, BLACK, 0.42), max(1, self.canvas.width // 400))

    def paint(
        self, shapes: Iterable[Shape], scale: complex, offset: complex, mirrored: bool = False, lit: bool = True
    ) -> None:
        """Without `lit`, no shape is given light and shade, which takes most of the time."""
        for shape in shapes:
            contours = [(-c.conj() if mirrored else c) * scale + offset for c in shape.contours]
            if shape.paint in GLAZES or shape.thickness < 2:
                self.flat(shape, contours)
            elif not lit or (shape.thickness < 9 and shape.paint != "body"):
                self.outlined(shape, contours)
            else:
                self.solid(shape, contours, shape.thickness * abs(scale))


def corners(points: Points) -> list[float]:
    return list(points.view(np.float64).round().tolist())


def _light(mask: Image.Image, cell: int) -> Image.Image:
    """How brightly each pixel of a silhouette is lit. It is worked out on a coarse grid, which is far cheaper."""
    coarse = mask.convert("L").reduce(cell).filter(ImageFilter.BoxBlur(1)).filter(_RELIEF)
    coarse = ImageChops.add(coarse, _daylight(coarse.size))
    return coarse.resize(mask.size, Image.Resampling.BILINEAR, (0, 0, mask.width / cell, mask.height / cell))


@lru_cache(maxsize=1024)
def _daylight(size: tuple[int, int]) -> Image.Image:
    return _DAYLIGHT.resize(size, Image.Resampling.BILINEAR)


@lru_cache(maxsize=32)
def pattern_mask(pattern: str, size: int, step: int) -> Image.Image:
    """Where a pattern's second colour goes. It covers at most a third, so that the object's colour stays clear."""
    mask = Image.new("1", (size, size))
    pen = ImageDraw.Draw(mask)
    for row, y in enumerate(range(0, size, step)):
        if pattern == "striped":
            pen.rectangle((0, y, size, y + step * 0.3), 255)
        elif pattern == "checked":
            pen.rectangle((0, y, size, y + step * 0.13), 255)
            pen.rectangle((y, 0, y + step * 0.13, size), 255)
        else:
            for x in range(row % 2 * step // 2, size, step):
                pen.circle((x, y), step * 0.22, 255)
    return mask
