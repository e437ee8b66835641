"""What a user asks of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from webenv.options import Options


@dataclass(frozen=True, kw_only=True)
class Settings:
    agent: str
    """An entry point's name, `module:Class` or `file.py:Class`."""
    agent_args: Mapping[str, Any] = field(default_factory=dict)
    """Keyword arguments of the agent's class. `model`, `base_url`, `temperature` and `max_tokens` are among them."""
    suite: str | None = None
    tasks: tuple[str, ...] = ()
    seeds: tuple[int, ...] | None = None
    """By default a suite's own, or else 0."""
    trials: int = 1
    world_seed: int = 0
    options: Options = field(default_factory=Options)
    screenshots: bool = True
