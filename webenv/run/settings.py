"""The settings, limits and resources of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from webenv.env.options import Options
from webenv.run.prices import Price, Pricing

DEADLINE_SECONDS = 3600.0
LONG_STEPS = 120
"""An episode is long if its budget is more. Its default deadline then grows in proportion."""
RETRIES = 2


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits that end an episode before its steps run out."""

    deadline: float | None = None
    """In seconds. By default it follows from the step budget."""
    max_episode_cost: float | None = None
    max_repeats: int | None = None
    max_unparsable: int | None = None

    def seconds_for(self, budget: int | None) -> float:
        """The deadline of an episode that has this many steps."""
        return DEADLINE_SECONDS * max(1, (budget or 0) / LONG_STEPS) if self.deadline is None else self.deadline


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings that decide a run's episodes and how they are played. `run.json` stores them."""

    agent: str
    """An entry point's name, `module:Class` or `file.py:Class`."""
    agent_args: Mapping[str, Any] = field(default_factory=dict)
    """Keyword arguments of the agent's class. `model`, `base_url`, `temperature` and `max_tokens` are among them."""
    suite: str | None = None
    tasks: tuple[str, ...] = ()
    seeds: tuple[int, ...] | None = None
    """The seeds of each task. The default is a suite's own, or else 0."""
    trials: int = 1
    shard: tuple[int, int] | None = None
    """The part to run, counted from 1, and the number of parts."""
    world_seed: int = 0
    options: Options = field(default_factory=Options)
    limits: Limits = field(default_factory=Limits)
    prices: Mapping[str, Price] | None = None
    """The user's own prices, by model. They override the list prices."""
    screenshots: bool = True
    reference_steps: bool = True
    """Whether the solution is played after each episode that passed, to count its steps."""
    learn: bool = False
    """Whether the agent gets feedback after each episode, and may try it again off the record."""

    @property
    def pricing(self) -> Pricing:
        return Pricing(self.prices, str(self.agent_args.get("model") or ""), str(self.agent_args.get("base_url") or ""))


@dataclass(frozen=True, kw_only=True)
class Resources:
    """The processes, retries and money that one invocation of a run may use. None of them changes a grade."""

    workers: int | None = None
    """The number of worker processes. None means this process, or on Ray one for each core."""
    per_worker: int = 1
    """The number of episodes that each worker has open at once."""
    ray: str | None = None
    retries: int = RETRIES
    max_cost: float | None = None
