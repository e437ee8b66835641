"""Reads the drawings in `drawings/*.txt` into polygons.

A drawing starts with `= name`, or `= name, DEGREES` to turn it clockwise. Each line after that is a paint (see
paints.py) and a path on a 100 x 100 sheet, back to front. `paint/3` strokes the path 3 wide instead of filling it.

    M L H V Q C Z     as in SVG, always absolute
    Y                 close the path with its mirror image about x = 50
    O x y r           circle
    E x y rx ry       ellipse
    R x y w h r       rounded rectangle
    P r x y x y ...   polygon with rounded corners
    |                 add a mirror image of the line so far
    * n dx dy         n of the line so far, in a row
    @ n x y           n of the line so far, round a point
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

# A point is x + yj, so that moving is adding, and turning is multiplying.
Points = NDArray[np.complex128]

_COMMAND = re.compile(r"([^\d\s.-])([\d\s.-]*)")
_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 49))
_HALF_TURN = np.exp(1j * np.pi * np.linspace(0, 1, 7))[1:-1]
_T = np.linspace(0, 1, 17)[1:]
_CORNER = np.linspace(0, 1, 7)
_BEZIER = {
    "Q": ((1 - _T) ** 2, 2 * _T * (1 - _T), _T**2),
    "C": ((1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3),
}


@dataclass(frozen=True)
class Shape:
    paint: str
    contours: tuple[Points, ...]  # The outline, and the hole if there is one.
    thickness: float


def turn(degrees: float) -> complex:
    return complex(np.exp(1j * np.radians(degrees)))


@cache
def sources() -> dict[str, tuple[float, list[str]]]:
    """The angle and the lines of every drawing, by name."""
    found = {}
    for file in (files(__package__) / "drawings").iterdir():
        if file.name.endswith(".txt"):
            for block in file.read_text(encoding="utf-8").split("= ")[1:]:
                heading, *lines = block.strip().splitlines()
                name, _, degrees = heading.partition(",")
                found[name] = (float(degrees or 0), lines)
    return found


@cache
def drawing(name: str) -> tuple[Shape, ...]:
    degrees, lines = sources()[name]
    rotation = turn(degrees)
    shapes = []
    for line in lines:
        brush, _, commands = line.partition(" ")
        paint, _, width = brush.partition("/")
        for path in _paths(commands):
            contours = _stroke(path, float(width)) if width else (path,)
            thickness = float(width or min(np.ptp(path.real), np.ptp(path.imag)))
            shapes.append(Shape(paint, tuple(contour * rotation for contour in contours), thickness))
    return tuple(shapes)


def _paths(commands: str) -> list[Points]:
    paths: list[Points] = []
    for letter, text in _COMMAND.findall(commands):
        numbers = [float(word) for word in text.split()]
        if letter in "MOERP":
            paths.append(_begin(letter, numbers))
        elif letter == "|":
            paths += [100 - path.conj() for path in paths]
        elif letter in "*@":
            count, point = int(numbers[0]), complex(*numbers[1:])
            if letter == "*":
                paths = [path + point * i for i in range(count) for path in paths]
            else:
                paths = [(path - point) * turn(360 * i / count) + point for i in range(count) for path in paths]
        else:
            paths[-1] = np.concatenate([paths[-1], _continue(paths[-1], letter, numbers)])
    return paths


def _pairs(numbers: list[float]) -> Points:
    return np.array(numbers).view(np.complex128)


def _begin(letter: str, numbers: list[float]) -> Points:
    match letter, numbers:
        case ("O", [x, y, across as down]) | ("E", [x, y, across, down]):
            circle = _CIRCLE if across + down > 12 else _CIRCLE[::3]
            return np.asarray(complex(x, y) + across * circle.real + 1j * down * circle.imag)
        case "R", [x, y, width, height, radius]:
            return _rounded(_pairs([x, y, x + width, y, x + width, y + height, x, y + height]), radius)
        case "P", [radius, *corners]:
            return _rounded(_pairs(corners), radius)
        case "M", _:
            return _pairs(numbers)
    raise ValueError(f"Wrong numbers for {letter}: {numbers}")


def _continue(path: Points, letter: str, numbers: list[float]) -> Points:
    match letter, numbers:
        case "L", _:
            return _pairs(numbers)
        case "H", [x]:
            return _pairs([x, path[-1].imag])
        case "V", [y]:
            return _pairs([path[-1].real, y])
        case "Q" | "C", _:
            controls = (path[-1], *_pairs(numbers))
            return np.asarray(sum(point * weight for point, weight in zip(controls, _BEZIER[letter], strict=True)))
        case "Z", []:
            return path[:1]
        case "Y", []:
            return np.concatenate([100 - path[::-1].conj(), path[:1]])
    raise ValueError(f"Unknown path command {letter} {numbers}")


def _rounded(corners: Points, radius: float) -> Points:
    points = []
    for i, corner in enumerate(corners):
        sides = corners[i - 1] - corner, corners[(i + 1) % len(corners)] - corner
        back, ahead = (side * min(radius / abs(side), 0.5) for side in sides)
        points.append(corner + back * (1 - _CORNER) ** 2.3 + ahead * _CORNER**2.3)
    return np.concatenate([*points, points[0][:1]])


def _stroke(path: Points, width: float) -> tuple[Points, ...]:
    """The outline of a line with round ends, or the two outlines of a ring."""
    path = path[np.concatenate([[True], abs(np.diff(path)) > 1e-6])]
    steps = np.diff(path)
    steps /= abs(steps)
    closed = abs(path[0] - path[-1]) < 1e-6
    first, last = (steps[-1:], steps[:1]) if closed else (steps[:1], steps[-1:])
    # Longer at corners, which mitres them.
    side = 1j * width / (np.concatenate([first, steps]) + np.concatenate([steps, last])).conj()
    left, right = path + side, path - side
    if closed:
        return (left, right) if np.ptp(left.real) > np.ptp(right.real) else (right, left)
    end, start = path[-1] + side[-1] / _HALF_TURN, path[0] - side[0] / _HALF_TURN
    return (np.concatenate([left, end, right[::-1], start, left[:1]]),)
