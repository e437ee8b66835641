"""The paints that drawings name. `body` is the object's colour, and carries its pattern."""

from functools import cache

from PIL import ImageColor

Rgb = tuple[int, int, int]

_BODY = {
    "black": "#28282b",
    "white": "#f9f9f8",
    "grey": "#92959a",
    "red": "#d9292c",
    "orange": "#f7801a",
    "yellow": "#fad322",
    "green": "#38a043",
    "teal": "#12999a",
    "blue": "#2a78e4",
    "navy": "#1e2f66",
    "purple": "#8445bd",
    "pink": "#f78fb9",
    "brown": "#82502d",
    "beige": "#dcc196",
}
_FIXED = {
    "ink": "#2c2e34",
    "slate": "#565b66",
    "metal": "#c3c8cf",
    "paper": "#f8f6f1",
    "glass": "#d9e9f0",
    "screen": "#232b3a",
    "wood": "#cf9f66",
    "cocoa": "#55301c",
    "gold": "#f0bb45",
    "leaf": "#4c9a4c",
    "lawn": "#a9d18a",
    "sky": "#cfe7f7",
    "sea": "#74c0d8",
    "sand": "#f3e3bf",
    "snow": "#eef4fb",
    "pine": "#93b5b0",
    "oak": "#dfbd92",
    "wall": "#efebe4",
    "plaster": "#e3dfd6",
    "carpet": "#bdb9b3",
    "card": "#c6a378",
    "stone": "#aaa79f",
    "bark": "#84705a",
    "moss": "#7d9f68",
    "cloth": "#a5a9a0",
}
WHITE, BLACK = (255, 255, 255), (12, 10, 20)
# These let what is beneath show through.
GLAZES = {"shade": (*BLACK, 42), "seam": (*BLACK, 90), "sheen": (*WHITE, 42), "shine": (*WHITE, 135)}


def rgb(code: str) -> Rgb:
    red, green, blue = ImageColor.getrgb(code)[:3]
    return red, green, blue


def mix(start: Rgb, end: Rgb, share: float) -> Rgb:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


@cache
def paints(color: str) -> dict[str, Rgb]:
    """Every opaque paint, for an object of this colour."""
    body = rgb(_BODY[color])
    light = color in ("white", "beige", "yellow")
    return {name: rgb(code) for name, code in _FIXED.items()} | {
        "body": body,
        "plain": body,
        "deep": mix(body, BLACK, 0.15 if light else 0.28),
        "pale": mix(body, WHITE, 0.14 if color in ("black", "navy") else 0.28),
        "accent": rgb("#9a9da6") if color in ("black", "navy") else mix(body, BLACK, 0.7),
        "trim": rgb("#5d616b") if light else rgb("#f6f4ef"),
    }


@cache
def tones(paint: Rgb) -> bytes:
    """A palette from the paint in shadow (0), through the paint itself (128), to the paint in full light (255)."""
    dark, bright = mix(paint, BLACK, 0.3 if sum(paint) > 490 else 0.48), mix(paint, WHITE, 0.42)
    halves = (dark, paint), (paint, bright)
    return b"".join(bytes(mix(start, end, step / 64)) * 2 for start, end in halves for step in range(64))
