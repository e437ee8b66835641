"""What the runner and an agent share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from webenv.observation import Observation


class Agent(Protocol):
    """Made anew for each episode. It never sees the environment, the world or the task's checks.

    It may keep a `Turn` in an attribute `last_turn`, which is written to the trace after each action.
    A class with `needs_solution = True` is given the task's `solution`, and its runs are marked.
    So are those of a class with `needs_template = True`, which is given the id of the task's `template`,
    and those of a class with `needs_forks = True`, which is given `forks`.
    A class's `options`, such as `{"image": "marks"}`, are what `webenv run` shows it unless a flag says otherwise.
    """

    def act(self, observation: Observation, /) -> str:
        """The next action, such as `click [12]`."""


class Forks(Protocol):
    """Lets an agent go back to an earlier state of its episode. It calls these within `act`."""

    def snapshot(self) -> int:
        """A number that stands for the present state."""

    def restore(self, snapshot: int) -> Observation:
        """The action that `act` then returns is taken in that state."""


class ModelError(Exception):
    """The model gave no reply. The episode gets no grade, and is run again when the run is resumed."""


class ModelSetupError(ModelError):
    """No other episode would fare better, so the run halts. The message says what to do."""


@dataclass(frozen=True, kw_only=True)
class Usage:
    """Tokens. None is unknown, which is not the same as 0."""

    input: int | None = None
    cached: int | None = None
    """The part of `input` that was read from the provider's cache."""
    output: int | None = None
    reasoning: int | None = None
    """The part of `output` that was spent on hidden reasoning."""


@dataclass(frozen=True, kw_only=True)
class Turn:
    """What an agent sent and got in choosing one action."""

    prompt: str | Sequence[Mapping[str, Any]] = ""
    """Text, or chat messages with a `role` and a `content`."""
    reply: str = ""
    thought: str = ""
    usage: Usage | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    """Anything else worth keeping, as JSON values."""
