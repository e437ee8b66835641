"""Pictures and regions stay outside the sandbox. A program holds dicts that stand for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PIL import Image

from webenv_agents.clova.vision import Region, ToolError
from webenv_agents.clova.vision.regions import within

Held = dict[str, Any]
_MOST_PIXELS = 200_000_000
_LONGEST_WORDS = 600


@dataclass(frozen=True)
class Picture:
    content: Image.Image | ToolError
    """The error, if it could not be read. The tool that is given it raises that."""
    tags: tuple[str, ...] = ()
    """The labels that TAG wrote on it, from left to right."""


class Values:
    """All that one run of a program has seen or made."""

    def __init__(self) -> None:
        self._pictures: dict[int, Picture] = {}
        self._regions: dict[int, Region] = {}
        self._pixels = 0

    def hold(self, content: Image.Image | ToolError, tags: Sequence[str] = ()) -> Held:
        width, height = (0, 0) if isinstance(content, ToolError) else content.size
        self._pixels += width * height
        if self._pixels > _MOST_PIXELS:
            raise ToolError(f"The program's pictures have over {_MOST_PIXELS:,} pixels in all. Make fewer.")
        self._pictures[number := len(self._pictures) + 1] = Picture(content, tuple(tags))
        return {"picture": number, "width": width, "height": height}

    def hold_regions(self, regions: Sequence[Region]) -> list[Held]:
        numbered = dict(enumerate(regions, len(self._regions) + 1))
        self._regions |= numbered
        return [
            {"box": list(each.box), "label": each.label, "score": round(each.score, 3), "region": number}
            for number, each in numbered.items()
        ]

    def picture_of(self, held: object) -> Picture | None:
        return self._pictures.get(_number(held, "picture"))

    def image(self, held: object) -> Image.Image:
        picture = self.picture_of(held)
        if picture is None:
            raise ToolError(f"{in_words(held):.80} is not a picture.")
        if isinstance(picture.content, ToolError):
            raise ToolError(str(picture.content))
        return picture.content

    def regions(self, image: Image.Image, held: object) -> list[Region]:
        """A program may change a box or a label, make a box of four numbers, or give one for a list of them."""
        if isinstance(held, list | tuple) and not any(isinstance(each, int | float) for each in held):
            return [self._region(image, each) for each in held]
        return [self._region(image, held)]

    def _region(self, image: Image.Image, held: object) -> Region:
        given = held if isinstance(held, dict) else {"box": held}
        if not isinstance(sides := given.get("box"), list | tuple):
            raise ToolError(f"{in_words(held):.80} is not a box.")
        box, known = within(image, sides), self._regions.get(_number(held, "region"))
        return replace(known if known and known.box == box else Region(box), label=str(given.get("label", "")))


def in_words(value: object) -> str:
    """As Python writes it, but for pictures and boxes, and shortened."""
    text = _written(value, depth=4)
    return text if len(text) <= _LONGEST_WORDS else f"{text[:_LONGEST_WORDS]} …"


def pictures_in(value: object) -> Iterator[Held]:
    for each in value if isinstance(value, list | tuple) else [value]:
        if isinstance(each, dict) and _number(each, "picture"):
            yield each


def _written(value: object, depth: int) -> str:
    written = partial(_written, depth=depth - 1)
    match value:
        case {"picture": int(number), "width": int(width), "height": int(height), **rest}:
            beside = f", beside {rest['text']!r:.80}" if rest.get("text") else ""
            return f"<picture {number}, {width} by {height}{beside}>"
        case {"box": box, "label": label, "score": score}:
            return f"<{label} at {box}, score {score}>"
        case list() | tuple() | dict() if not depth:
            return "…"
        case list() | tuple():
            return f"[{', '.join(map(written, value[:100]))}]"
        case dict():
            return "{" + ", ".join(f"{key!r}: {written(item)}" for key, item in list(value.items())[:100]) + "}"
        case int() if value.bit_length() > 1000:  # Python refuses to write it.
            return "<a huge number>"
    return repr(value)


def _number(held: object, key: str) -> int:
    number = held.get(key) if isinstance(held, dict) else None
    return number if isinstance(number, int) else 0
