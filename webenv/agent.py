"""The interface between an agent and the runner."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from webenv.observation import Observation


class Agent(Protocol):
    """An agent is any class with `act`. It is made anew for each episode, and sees nothing but observations.

    It may keep a `Turn` in an attribute `last_turn`, which is written to the trace after each action.
    A class with `needs_solution = True` is given the task's `solution`, and its runs are marked.
    So are those of a class with `needs_template = True`, which is given the id of the task's `template`,
    and those of a class with `needs_forks = True`, which is given `forks`.
    A class's `options`, such as `{"image": "marks"}`, are what `webenv run` shows it unless a flag says otherwise.

    With `--learn`, the class is given `learning=True`, and its `learn` gets a `Practice` after each graded episode.
    An agent whose memory has ever learnt from a test sets `learnt_from_test = True`, and its runs are marked.
    """

    def act(self, observation: Observation, /) -> str | list[str]:
        """Choose the next action, such as `click [12]`, or a batch of them as a list.

        Args:
            observation: The strings `goal`, `url`, `tabs`, `text` and `error`, any images that were asked for,
                and the number `steps_left`.
        """


class Forks(Protocol):
    """Lets an agent go back to an earlier state of its episode. It calls these within `act`."""

    def snapshot(self) -> int:
        """Keep the present state, and return a number that stands for it."""

    def restore(self, snapshot: int) -> Observation:
        """Go back to a state, and return what is seen there. The action that `act` then returns is taken in it.

        Args:
            snapshot: A number that `snapshot` returned in this episode.
        """


@dataclass(frozen=True)
class Feedback:
    """What a learner is told of an attempt.

    Args:
        success: Whether it passed.
        text: Sentences for a model to read. Those of an episode never say what a check expected or found.
    """

    success: bool
    text: str


class Lesson(Protocol):
    """The argument of a method's `learn`, once its attempt has been scored. Nothing then changes that score."""

    feedback: Feedback
    is_test: bool
    """Whether the task is not from `train`. A memory that learns from it must remember so."""

    def note(self, turn: "Turn", /) -> None:
        """Record an exchange with a model, and count its cost.

        Args:
            turn: The exchange. The turns of an agent in `retry` are noted already.
        """


class Practice(Lesson, Protocol):
    """The argument of an agent's `learn`: a `Lesson` that also lets it use the browser again."""

    def retry(self, agent: Agent, /) -> Feedback:
        """Play the same instance from its start, in a fresh world and without a score.

        Args:
            agent: Chooses the actions. It need not be the learner itself.
        """

    def visit(self, site: str, /) -> AbstractContextManager[Callable[[str], Observation]]:
        """Open a browser with no task. The `with` block gets a function from an action to the next observation.

        Args:
            site: The name of an installed site, such as `wiki`.
        """


class ModelError(Exception):
    """The model gave no reply. The episode gets no grade, and is run again when the run is resumed."""


class ModelSetupError(ModelError):
    """The model cannot be used at all, as with a wrong key, so the run halts. The message says what to do."""


@dataclass(frozen=True, kw_only=True)
class TokenCounts:
    """Numbers of tokens. None is unknown, which is not the same as 0.

    Args:
        input: All that were sent.
        cached: The part of `input` that was read from the provider's cache.
        cache_write: The part of `input` that was written to that cache.
        output: All that were generated.
        reasoning: The part of `output` that was spent on hidden reasoning.
    """

    input: int | None = None
    cached: int | None = None
    cache_write: int | None = None
    output: int | None = None
    reasoning: int | None = None


@dataclass(frozen=True, kw_only=True)
class ModelCall(TokenCounts):
    """The `TokenCounts` of one request to a model.

    Args:
        model: The model whose price they have. By default the run's own, at the run's endpoint.
        base_url: The endpoint of `model`.
    """

    model: str = ""
    base_url: str = ""


@dataclass(frozen=True, kw_only=True)
class Usage(TokenCounts):
    """The `TokenCounts` of a turn.

    Args:
        calls: The requests that they are the sum of. Without any, they are priced as one request to the run's model.
    """

    calls: Sequence[ModelCall] = field(default=(), compare=False)


@dataclass(frozen=True, kw_only=True)
class Turn:
    """What an agent sent to its model and got back, in choosing one action.

    Args:
        prompt: Text, or chat messages with a `role` and a `content`.
        reply: The model's whole reply.
        thought: The agent's reasoning, for the report to show.
        usage: The tokens that it took, from which its cost follows.
        details: Anything else worth keeping, as JSON values.
    """

    prompt: str | Sequence[Mapping[str, Any]] = ""
    reply: str = ""
    thought: str = ""
    usage: Usage | None = None
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def asked_a_model(self) -> bool:
        """Whether a model was asked. If none was, the turn cost nothing, although its usage is unknown."""
        return bool(self.usage or self.prompt or self.reply)
