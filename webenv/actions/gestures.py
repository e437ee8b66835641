"""Input for which the grammar has no verb, such as a key that is held down. Only BrowserGym's calls can ask for it."""

from dataclasses import dataclass

from webenv.actions.types import Action, Button


@dataclass(frozen=True)
class Move:
    x: float
    y: float


@dataclass(frozen=True)
class Clicks:
    """Clicks on the gesture's element, or else where the pointer is."""

    button: Button = "left"
    count: int = 1
    modifiers: tuple[str, ...] = ()


@dataclass(frozen=True)
class HoldButton:
    button: Button
    down: bool


@dataclass(frozen=True)
class HoldKey:
    key: str
    down: bool


@dataclass(frozen=True)
class Wheel:
    dx: float
    dy: float


@dataclass(frozen=True)
class Write:
    """Adds text to whatever has the focus."""

    text: str
    as_keys: bool


@dataclass(frozen=True)
class Focus:
    pass


@dataclass(frozen=True)
class Tick:
    checked: bool


@dataclass(frozen=True)
class GiveFile:
    """Answers the file chooser that a click has just opened."""

    name: str


Input = Move | Clicks | HoldButton | HoldKey | Wheel | Write | Focus | Tick | GiveFile


@dataclass(frozen=True)
class Gesture(Action):
    """An action that is a sequence of inputs, sent to the element `id` if there is one."""

    text: str
    """The call that it was read from."""
    inputs: tuple[Input, ...]
    id: int | None = None

    def __str__(self) -> str:
        return self.text
