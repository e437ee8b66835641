"""The actions that an agent can take, as frozen dataclasses. `grammar.VERBS` says what each one does."""

import json
import re
from dataclasses import dataclass
from typing import Literal

IMPOSSIBLE = "N/A"
"""The answer with which an agent says that a task cannot be done."""

Button = Literal["left", "middle", "right"]


class Action:
    """The base of all actions. `str(action)` is its text, which `parse` reads back as an equal action."""

    @classmethod
    def verb(cls) -> str:
        """The first word of the action's text, such as `click_at` for `ClickAt`."""
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    @property
    def ids(self) -> set[int]:
        """The ids of the elements that it acts on."""
        return {id for name in ("id", "to") if (id := getattr(self, name, None)) is not None}

    def __str__(self) -> str:
        return " ".join([self.verb(), *(f"[{argument}]" for argument in self._arguments())])

    def _arguments(self) -> list[object]:
        return [value for value in vars(self).values() if value is not None]


@dataclass(frozen=True)
class Click(Action):
    id: int


@dataclass(frozen=True)
class Hover(Action):
    id: int


@dataclass(frozen=True)
class Type(Action):
    id: int
    text: str
    enter: bool = True

    def _arguments(self) -> list[object]:
        return [self.id, self.text, int(self.enter)]


@dataclass(frozen=True)
class Clear(Action):
    id: int


@dataclass(frozen=True)
class Press(Action):
    keys: str
    id: int | None = None

    def _arguments(self) -> list[object]:
        return [self.keys] if self.id is None else [self.id, self.keys]


@dataclass(frozen=True)
class Select(Action):
    id: int
    labels: tuple[str, ...]

    def __str__(self) -> str:
        if self.labels and not any(re.search(r'[\[\]"]|^\s*$', label) for label in self.labels):
            return super().__str__()
        return f"select [{self.id}] {json.dumps(self.labels, ensure_ascii=False)}"

    def _arguments(self) -> list[object]:
        return [self.id, *self.labels]


@dataclass(frozen=True)
class Scroll(Action):
    direction: Literal["up", "down", "left", "right"]
    id: int | None = None

    def _arguments(self) -> list[object]:
        return [self.direction] if self.id is None else [self.id, self.direction]


@dataclass(frozen=True)
class Drag(Action):
    id: int
    to: int


@dataclass(frozen=True)
class Upload(Action):
    id: int
    file: str


@dataclass(frozen=True)
class ClickAt(Action):
    x: int
    y: int
    button: Button = "left"
    count: int = 1

    def _arguments(self) -> list[object]:
        optional = [self.button, self.count] if self.count != 1 else [self.button] if self.button != "left" else []
        return [self.x, self.y, *optional]


@dataclass(frozen=True)
class HoverAt(Action):
    x: int
    y: int


@dataclass(frozen=True)
class DragAt(Action):
    path: tuple[tuple[int, int], ...]

    def _arguments(self) -> list[object]:
        return [number for point in self.path for number in point]


@dataclass(frozen=True)
class ScrollAt(Action):
    x: int
    y: int
    dx: int
    dy: int


@dataclass(frozen=True)
class Write(Action):
    text: str


@dataclass(frozen=True)
class Zoom(Action):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Find(Action):
    text: str


@dataclass(frozen=True)
class Goto(Action):
    url: str


@dataclass(frozen=True)
class GoBack(Action):
    pass


@dataclass(frozen=True)
class GoForward(Action):
    pass


@dataclass(frozen=True)
class Reload(Action):
    pass


@dataclass(frozen=True)
class NewTab(Action):
    pass


@dataclass(frozen=True)
class TabFocus(Action):
    index: int


@dataclass(frozen=True)
class CloseTab(Action):
    index: int | None = None


@dataclass(frozen=True)
class Wait(Action):
    pass


@dataclass(frozen=True)
class Ask(Action):
    question: str


@dataclass(frozen=True)
class Stop(Action):
    answer: str = ""


@dataclass(frozen=True)
class Invalid:
    """The result of parsing a text that is not an action. `reason` tells the agent what is wrong."""

    reason: str

    @property
    def ids(self) -> set[int]:
        """No ids, since it acts on nothing."""
        return set()
