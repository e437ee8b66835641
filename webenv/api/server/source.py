"""What an `EpisodeServer` needs of the source of its episodes."""

from collections.abc import Callable
from typing import Protocol

from webenv.agent import Turn
from webenv.api.messages import Create, Ending
from webenv.env.batch import Actions
from webenv.env.options import Options
from webenv.env.protocol import GradedEnv
from webenv.observation import Observation
from webenv.run.errors import EpisodeAborted
from webenv.task import Template

EnvFactory = Callable[[Template, Options], GradedEnv]
"""Gives an env that has these options, and is not in use."""


class LiveEpisode(Protocol):
    """An env at work on one episode. Call `start`, then `step` until it `is_over`, then `end`.

    A fault raises `EpisodeAborted`.
    """

    env: GradedEnv
    deadline: float
    """The seconds that it may take, once it has started."""
    reward: float | None
    """That of the last step or batch. None if the agent must not know."""

    @property
    def is_over(self) -> bool: ...

    @property
    def steps(self) -> int:
        """How many steps have been taken."""

    @property
    def steps_left(self) -> int | None: ...

    def start(self) -> Observation: ...

    def note(self, turn: Turn) -> None: ...

    def step(self, action: Actions) -> Observation: ...

    def end(self, aborted: EpisodeAborted | None, hurried: bool) -> Ending:
        """Grade and store the episode. If `hurried`, skip all else, such as counting the reference's steps."""


class EpisodeSource(Protocol):
    """Chooses the episodes to serve: `RunSource` for a run, and `TrainingSource` for endless ones."""

    world_seed: int
    own_browser: bool

    @property
    def waiting(self) -> int | None:
        """The number of episodes that are yet to be served, or None if they are endless."""

    def next_episode(self, request: Create, get_env: EnvFactory) -> LiveEpisode:
        """Choose an episode. Raises `RequestError` if none fits the request."""
