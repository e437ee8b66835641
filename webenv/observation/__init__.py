"""What an agent sees, and readers for its text."""

from typing import Any, Literal

from webenv.observation.diffs import apply_diff
from webenv.observation.tree import CELL_SEPARATOR, Element, parse_tree

__all__ = [
    "BARS_HEIGHT",
    "CELL_SEPARATOR",
    "TEXTS",
    "VERSION",
    "Element",
    "ImageMode",
    "Observation",
    "TextMode",
    "apply_diff",
    "parse_tree",
]

VERSION = 2
"""Rises whenever the same page would read differently."""

Observation = dict[str, Any]
"""The strings of `TEXTS`, and on request the arrays `image`, `goal_images` and `pictures`."""
TEXTS = ("goal", "url", "tabs", "text", "error")
TextMode = Literal["tree", "diff", "html", "marks"]
ImageMode = Literal["screenshot", "window", "marks"]
BARS_HEIGHT = 76
"""With `image="window"`, the pixels of the tab strip and the toolbar above the page."""
