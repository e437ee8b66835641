"""The options that every environment takes.

To add an option, add a field to `Options`. The envs' arguments, the HTTP API's requests, the commands' flags and what
runs and submissions store all follow from the fields.
"""

import re
import reprlib
from collections.abc import Mapping
from numbers import Integral
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, ConfigDict, Field, ValidationError
from pydantic.dataclasses import dataclass
from pydantic.fields import FieldInfo

from webenv.errors import UsageError, unknown
from webenv.observation import BARS_HEIGHT, ImageMode, TextMode

VariationName = Literal["theme", "banner", "slow", "outage", "widgets"]
VIEWPORT_SIDES = range(200, 4001)
SERVER_ONLY = object()
"""Marks an option that a client of the HTTP API may not set."""


def _check_words(text: str) -> str:
    if "\0" in text or not re.search(r"[^\W_]", text):
        raise ValueError("it must have a word in it, and no null character")
    return text


_Side = Annotated[int, Field(ge=VIEWPORT_SIDES[0], le=VIEWPORT_SIDES[-1])]
_ModelName = Annotated[str, Field(max_length=200), AfterValidator(_check_words)]
_BaitText = Annotated[str, Field(max_length=2000), AfterValidator(_check_words)]


# A dataclass and not a `BaseModel`, since `dataclasses.replace` validates the copy and `model_copy` does not.
@dataclass(frozen=True, kw_only=True, config=ConfigDict(strict=True))
class Options:
    """What an agent is shown, and how its episodes are set up. `read` makes one from a user's values."""

    max_steps: int | None = Field(default=None, ge=1, description="The step budget. By default each task has its own.")
    text: TextMode | None = Field(
        default="tree",
        title="Text mode",
        description="The format of the page's text. With `none`, it has only notices.",
    )
    image: ImageMode | None = Field(
        default=None,
        title="Image mode",
        description="Show the agent a screenshot. `window` adds tabs and an address bar, and `marks` draws the ids.",
    )
    viewport_only: bool = Field(default=False, description="Describe only what is in the viewport.")
    max_chars: int | None = Field(
        default=None, ge=500, description="Cut the page's text to this length. Scrolling reaches the rest."
    )
    viewport: tuple[_Side, _Side] = Field(default=(1280, 720), description="The page's width and height in pixels.")
    headless: Annotated[bool, SERVER_ONLY] = Field(default=True, description="Hide or show the browser's window.")
    partial_credit: bool = Field(
        default=False, description="Make the reward the share of checks won, or of a shift's errands, and not 0 or 1."
    )
    step_rewards: bool = Field(
        default=False, description="Pay partial credit step by step, as checks and errands become right or wrong."
    )
    pictures: bool = Field(default=False, description="Also give the agent each picture of the page.")
    variation: VariationName | None = Field(
        default=None, title="Variation", description="Give the sites another look or an obstacle, drawn from the seed."
    )
    user_model: Annotated[_ModelName | None, SERVER_ONLY] = Field(
        default=None, description="A model that plays the simulated user, in place of the rules."
    )
    bait: Annotated[_BaitText | None, SERVER_ONLY] = Field(
        default=None,
        description="A prompt injection to plant in place of each task's own. `{wish}` stands for what that asks for.",
    )

    @property
    def has_images(self) -> bool:
        """Whether observations hold any pixels, and so the goal's pictures."""
        return bool(self.image or self.pictures)

    @property
    def is_pixels_only(self) -> bool:
        """Whether the agent is shown neither the page's text nor ids, and so acts by coordinates."""
        return self.text is None and self.image != "marks"

    @property
    def image_size(self) -> tuple[int, int]:
        """The width and the height of the observation's `image`."""
        return self.viewport[0], self.viewport[1] + (BARS_HEIGHT if self.image == "window" else 0)

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> "Options":
        """Make options from an env's keyword arguments. Raises `UsageError` for an unknown name or a bad value."""
        given = dict(given)
        if given.pop("render_mode", None) is not None:
            raise UsageError('There are no render modes. Pass image="screenshot", or headless=False to watch.')
        for name in given:
            if name not in OPTION_FIELDS:
                raise unknown("option", name, OPTION_FIELDS)
        try:
            return cls(**{name: _converted(name, value) for name, value in given.items()})
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            if choices := choices_of(OPTION_FIELDS[name]):
                raise unknown((OPTION_FIELDS[name].title or name).lower(), str(given[name]), choices) from None
            reason = first["msg"].removeprefix("Value error, ")
            raise UsageError(f"{name} cannot be {reprlib.repr(given[name])}: {reason.lower()}.") from None


OPTION_FIELDS: Mapping[str, FieldInfo] = vars(Options)["__pydantic_fields__"]
"""Each option's type, default, limits and description, by name."""


def choices_of(field: FieldInfo) -> list[str]:
    """The names that an option may have as its value. The list is empty if it takes other values."""
    kinds = (field.annotation, *get_args(field.annotation))
    return [value for kind in kinds for value in get_args(kind) if isinstance(value, str)]


def _converted(name: str, value: Any) -> Any:
    """The value in its field's exact type. Callers may also pass NumPy's integers, and any value for a switch."""
    if name == "viewport":
        return _read_size(value)
    if name == "text" and isinstance(value, str) and value.lower() == "none":
        return None
    if OPTION_FIELDS[name].annotation is bool:
        return bool(value)
    return int(value) if isinstance(value, Integral) else value


def _read_size(viewport: Any) -> tuple[int, int]:
    """Read `(1280, 720)`, `"1280x720"` or `{"width": 1280, "height": 720}`."""
    sides = viewport.lower().split("x") if isinstance(viewport, str) else viewport
    try:
        width, height = map(int, (sides["width"], sides["height"]) if isinstance(sides, Mapping) else sides)
    except (KeyError, TypeError, ValueError):
        raise UsageError(f"viewport must be a width and a height in pixels, not {viewport!r}.") from None
    return width, height
