"""Where a drawing stands in a picture, and how much of it another hides. Lengths are shares of the picture's side."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from webenv_sites.kit.pictures.brush import corners
from webenv_sites.kit.pictures.paints import GLAZES
from webenv_sites.kit.pictures.shapes import Points, drawing, turn

_CELL = 3
"""The side of a silhouette's cells, on the drawing's own sheet."""
_EMPTY, _FIXED, _COLORED = range(3)
_BODY_PAINTS = ("body", "plain", "deep", "pale")


@dataclass(frozen=True)
class Placed:
    """A drawing, with what moves it from its sheet into the picture."""

    name: str
    scale: complex
    offset: complex
    mirrored: bool
    extent: complex
    """Its width and height."""
    centre: complex

    @property
    def foot(self) -> float:
        return self.centre.imag + self.extent.imag / 2

    def moved(self, by: complex) -> "Placed":
        return replace(self, offset=self.offset + by, centre=self.centre + by)

    def standing_at(self, point: complex) -> "Placed":
        return self.moved(point - complex(self.centre.real, self.foot))

    def to_picture(self, points: Points) -> Points:
        return (-points.conj() if self.mirrored else points) * self.scale + self.offset

    def samples(self) -> tuple[Points, NDArray[np.bool_]]:
        """Points that are spread evenly over it, and which of them show the object's own colour."""
        cells, corner = _silhouette(self.name)
        # Every other cell is enough.
        rows, columns = (each[::2] for each in np.nonzero(cells))
        return self.to_picture(corner + (columns + 1j * rows) * _CELL), cells[rows, columns] == _COLORED

    def hides(self, points: Points) -> NDArray[np.bool_]:
        cells, corner = _silhouette(self.name)
        own = (points - self.offset) / self.scale
        own = ((-own.conj() if self.mirrored else own) - corner) / _CELL
        # The cells at the edge are empty, so points beyond them are too.
        rows = np.clip(own.imag.round().astype(int), 0, cells.shape[0] - 1)
        columns = np.clip(own.real.round().astype(int), 0, cells.shape[1] - 1)
        return np.asarray(cells[rows, columns] != _EMPTY)


def place(name: str, centre: complex, room: float, degrees: float = 0, mirrored: bool = False) -> Placed:
    """Fit a drawing to a square that is `room` a side."""
    rotation, points = turn(degrees), outline(name)
    low, high = _bounds((-points.conj() if mirrored else points) * rotation)
    scale = room / max((high - low).real, (high - low).imag)
    return Placed(name, rotation * scale, centre - (low + high) / 2 * scale, mirrored, (high - low) * scale, centre)


@cache
def outline(name: str) -> Points:
    """The corners of all of a drawing's shapes."""
    return np.concatenate([shape.contours[0] for shape in drawing(name)])


def _bounds(points: Points) -> tuple[complex, complex]:
    return complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())


@cache
def _silhouette(name: str) -> tuple[NDArray[np.uint8], complex]:
    """What each cell of a coarse grid shows, and where on the sheet the first cell is."""
    low, high = _bounds(outline(name))
    corner = low - (2 + 2j) * _CELL
    size = (high - corner) / _CELL
    cells = Image.new("L", (int(size.real) + 4, int(size.imag) + 4), _EMPTY)
    pen = ImageDraw.Draw(cells)
    for shape in drawing(name):
        if shape.paint not in GLAZES:
            ring = (np.concatenate(shape.contours) - corner) / _CELL
            pen.polygon(corners(ring), _COLORED if shape.paint in _BODY_PAINTS else _FIXED)
    return np.asarray(cells), corner
