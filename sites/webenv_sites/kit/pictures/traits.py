"""What a picture shows, and its address. Nothing here draws, so seed data can be built without Pillow."""

import hashlib
import json
from dataclasses import dataclass

from webenv.errors import UsageError, unknown

# Part of every key, and so of the sites' data. It need not change when a drawing does.
VERSION = 3

KINDS = (
    *("kettle", "toaster", "blender", "coffee maker", "frying pan", "saucepan", "knife", "mug", "teapot"),
    *("water bottle", "lamp", "chair", "table", "sofa", "bookcase", "clock", "cushion", "rug", "candle", "towel"),
    *("headphones", "speaker", "laptop", "phone", "camera", "keyboard", "mouse", "monitor", "hard drive"),
    *("memory card", "battery", "game controller", "watch", "t-shirt", "hoodie", "jacket", "trousers", "dress"),
    *("socks", "hat", "sneaker", "boot", "backpack", "suitcase", "sunglasses", "umbrella", "tent", "bicycle"),
    *("helmet", "dumbbell", "ball", "yoga mat", "guitar", "book", "notebook", "pen", "teddy bear", "toy car"),
    *("kite", "bouquet", "potted plant", "watering can", "hammer", "drill", "toothbrush", "pump bottle"),
    *("pill bottle", "jar", "tin", "carton", "pouch", "chocolate bar"),
)
COLORS = (
    *("black", "white", "grey", "red", "orange", "yellow", "green"),
    *("teal", "blue", "navy", "purple", "pink", "brown", "beige"),
)
PATTERNS = ("plain", "striped", "dotted", "checked")
SCENES = ("studio", "table", "grass", "beach", "snow", "room")
COUNTS = range(1, 7)
VIEWS = range(3)


@dataclass(frozen=True)
class Picture:
    """What a picture shows: `Traits` for a photo, or one of the classes in `figures`."""


@dataclass(frozen=True)
class Traits(Picture):
    """`count` objects of one kind. View 0 is straight, 1 is mirrored and tilted, 2 is a close-up.

    The studio gives a clean product shot, and every other scene a snapshot with other things about.
    """

    kind: str
    color: str
    pattern: str = "plain"
    count: int = 1
    scene: str = "studio"
    view: int = 0

    def __post_init__(self) -> None:
        for name, known in (("kind", KINDS), ("color", COLORS), ("pattern", PATTERNS), ("scene", SCENES)):
            if (word := getattr(self, name)) not in known:
                raise unknown(f"picture {name}", str(word), known)
        for name, allowed in (("count", COUNTS), ("view", VIEWS)):
            number = getattr(self, name)
            # True and 1.0 equal 1, but would give the same picture a second key.
            if type(number) is not int or number not in allowed:
                raise UsageError(
                    f"A picture's {name} is a whole number from {allowed[0]} to {allowed[-1]}, not {number!r}."
                )


def picture_row(picture: Picture) -> dict[str, str]:
    """The row for a `pictures` table. Equal pictures give equal rows, so insert each key once."""
    figure = {} if isinstance(picture, Traits) else {"figure": type(picture).__name__}
    text = json.dumps(vars(picture) | figure, default=vars, sort_keys=True, separators=(",", ":"))
    return {"key": hashlib.sha256(f"{VERSION}{text}".encode()).hexdigest()[:16], "traits": text}


def picture_url(key: str, small: bool = False) -> str:
    """Where a site serves the picture. A key with a file's suffix is the name of an upload, which has one size."""
    if "." in key:
        return f"/uploads/{key}"
    return f"/media/{key}-s.jpg" if small else f"/media/{key}.jpg"
