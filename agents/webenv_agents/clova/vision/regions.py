"""Parts of a picture, and the tools that count them and cut them out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isfinite

from PIL import Image

from webenv_agents.errors import ToolError

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


@dataclass(frozen=True)
class Region:
    box: Box
    score: float = 1.0
    label: str = ""
    mask: Image.Image | None = field(default=None, compare=False, repr=False)
    """In mode "1" and as large as the picture. Without one, the region is its whole box."""


def whole(picture: Image.Image) -> Box:
    return 0, 0, picture.width, picture.height


def within(picture: Image.Image, box: Sequence[float]) -> Box:
    """The part of the box that lies in the picture. Raises `ToolError` if there is none."""
    if len(box) != 4 or not all(isinstance(side, int | float) and isfinite(side) for side in box):
        raise ToolError(f"A box is four numbers (left, top, right, bottom), not {box!r:.80}.")
    left, top, right, bottom = (
        min(max(round(side), 0), most) for side, most in zip(box, picture.size * 2, strict=True)
    )
    if left >= right or top >= bottom:
        raise ToolError(f"The box {tuple(box)} is empty in this picture of {picture.width} by {picture.height} pixels.")
    return left, top, right, bottom


def some(regions: Sequence[Region], purpose: str) -> Sequence[Region]:
    if not regions:
        raise ToolError(f"There is no box to {purpose}: the step before found nothing.")
    return regions


def area(box: Box) -> int:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def shared_area(one: Box, other: Box) -> int:
    return area((max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])))


def overlap(one: Box, other: Box) -> float:
    """Intersection over union."""
    shared = shared_area(one, other)
    return shared / max(area(one) + area(other) - shared, 1)


def count(regions: Sequence[Region]) -> int:
    return len(regions)


def crop(picture: Image.Image, regions: Sequence[Region]) -> Image.Image:
    """The first region, which is the likeliest in a tool's result."""
    return picture.crop(_first(picture, regions))


def crop_left(picture: Image.Image, regions: Sequence[Region]) -> Image.Image:
    """All that lies left of the first region's middle. The other three sides are alike."""
    return picture.crop((0, 0, max(_middle(picture, regions)[0], 1), picture.height))


def crop_right(picture: Image.Image, regions: Sequence[Region]) -> Image.Image:
    return picture.crop((_middle(picture, regions)[0], 0, picture.width, picture.height))


def crop_above(picture: Image.Image, regions: Sequence[Region]) -> Image.Image:
    return picture.crop((0, 0, picture.width, max(_middle(picture, regions)[1], 1)))


def crop_below(picture: Image.Image, regions: Sequence[Region]) -> Image.Image:
    return picture.crop((0, _middle(picture, regions)[1], picture.width, picture.height))


def _first(picture: Image.Image, regions: Sequence[Region]) -> Box:
    return within(picture, some(regions, "crop")[0].box)


def _middle(picture: Image.Image, regions: Sequence[Region]) -> tuple[int, int]:
    left, top, right, bottom = _first(picture, regions)
    return (left + right) // 2, (top + bottom) // 2
