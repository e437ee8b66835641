"""The lines that a page is read as."""

from dataclasses import dataclass
from typing import Any, TypedDict

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels of the viewport."""

CONTROL_ROLES = frozenset(
    {"button", "link", "checkbox", "radio", "switch", "textbox", "searchbox", "combobox", "listbox", "option"}
    | {"slider", "spinbutton", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem", "generic"}
    | {"DisclosureTriangle", "Date", "DateTime", "InputTime", "ColorWell"}
)


class Markup(TypedDict):
    """The HTML tag of a line."""

    tag: str
    attributes: dict[str, str]
    folded: bool
    """Whether the tree shows this as part of its row's line."""


@dataclass(slots=True)
class Line:
    """One element or run of text on a page, which is one line of an observation."""

    depth: int
    role: str
    name: str
    states: dict[str, Any] | None = None
    box: Box | None = None
    """The part that is in sight, if any is and boxes were asked for."""
    markup: Markup | None = None
    id: int | None = None
    """None for what is only there to be read."""
