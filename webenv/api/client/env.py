"""`webenv/Remote-v0`: the Gymnasium env over the episode API. It needs no browser, sites or tasks on its side."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import gymnasium
from gymnasium.utils import EzPickle

from webenv import actions
from webenv._support.textfiles import well_formed
from webenv.agent import Turn
from webenv.api.client import Client
from webenv.api.encoding import decode_observation
from webenv.api.messages import OVER, EpisodeMessage, Status
from webenv.env.options import Options
from webenv.env.spaces import action_space, observation_space
from webenv.env.task_pool import DRAWN_SEEDS, chosen_task, listed_tasks
from webenv.errors import EnvError, EvaluatorError, UsageError
from webenv.observation import Observation
from webenv.run.errors import is_outage

Info = dict[str, Any]
_EMPTY = vars(actions.parse(""))["reason"]


class RemoteEnv(gymnasium.Env[Observation, str], EzPickle):
    """A Gymnasium env whose episodes run on a server.

    Without `task` or `suite` the server chooses, and `info` names its choice only on the last step.

    Args:
        url: The server's address, as for `Client`.
        token: The server's token, as for `Client`.
        task: A template's id, or several to draw from.
        suite: The name of a suite that the server has, to draw from.
        **options: Those of `webenv/Task-v0`, except `world_seed` and `headless`, which are the server's.
    """

    metadata: dict[str, Any] = {"render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        task: str | Sequence[str] | None = None,
        suite: str | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, url, token, task, suite, **options)
        if options.pop("headless", True) is not True or "world_seed" in options:
            raise UsageError("world_seed and headless belong to the server. Leave them out here.")
        self._tasks = listed_tasks(task, suite)
        self._suite = suite
        self.options = Options.read(options)
        self.observation_space = observation_space(self.options)
        self.action_space = action_space()
        # The observation space depends on the last three, so they are never left to the server.
        named = {*options, "image", "pictures", *(["viewport"] if self.options.image else [])} - {"render_mode"}
        self._asked = {name: _plain(getattr(self.options, name)) for name in named}
        self._client = Client(url, token)
        self._server: Status | None = None
        self._episode: EpisodeMessage | None = None
        self._info: Info = {}
        self._turn: Turn | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        """Stop and grade any open episode, and start another. Raises `RunOver` after a run's last episode."""
        super().reset(seed=seed)
        task = chosen_task(options)
        self._server = self._server or self._client.status()
        if self._server.own_browser:
            raise UsageError(f"{self._client.url} serves agents with their own browser. Start it without that flag.")
        # In the order of `TaskPool.draw`, so that both envs meet the same instances.
        if seed is None and self._server.mode == "training":
            seed = int(self.np_random.integers(DRAWN_SEEDS))
        if task is None and self._tasks:
            task = self._tasks[int(self.np_random.integers(len(self._tasks)))]
        self._leave()
        episode = self._client.create(task=task, suite=None if task else self._suite, seed=seed, options=self._asked)
        self._info = {"task": task, "seed": seed} if task else {}
        return decode_observation(self._keep(episode).observation), self._info | {"steps_left": episode.steps_left}

    def note(self, turn: Turn) -> None:
        """Send the agent's prompt, reply and tokens along with the next action, for a run's trace and costs."""
        self._turn = turn

    def step(self, action: str | Sequence[str]) -> tuple[Observation, float, bool, bool, Info]:
        if self._episode is None:
            raise EnvError("There is no episode under way. Call reset.")
        if self._episode.ending:
            observation, _, terminated, truncated, info = self._transition(self._episode)
            return observation | {"error": f"{OVER} Call reset."}, 0.0, terminated, truncated, info
        turn, self._turn = self._turn, None
        given: list[Any] = list(action) if isinstance(action, list | tuple) else [action]
        # JSON cannot carry every bad action, but all of them do the same: nothing.
        sent = [each if _can_be_sent(each) else "" for each in given]
        before = self._episode
        episode = self._keep(self._client.step(before, sent if isinstance(action, list | tuple) else sent[0], turn))
        last = given[: episode.steps - before.steps][-1:]
        if last and not _can_be_sent(last[0]) and isinstance(unsent := actions.parse(last[0]), actions.Invalid):
            episode.observation.error = episode.observation.error.replace(_EMPTY, unsent.reason)
        return self._transition(episode)

    def close(self) -> None:
        self._leave()
        self._client.close()

    def _leave(self) -> None:
        episode = self._episode
        self._episode = None
        self._turn = None
        if episode is None or episode.ending:
            return
        # A `with`, `except` or `finally` of the caller's may be handling an outage, which must not be graded.
        cause = sys.exception()
        with suppress(EnvError):  # It expires anyway.
            if isinstance(cause, Exception) and is_outage(cause):
                self._client.abort(episode, cause)
            else:
                self._client.finish(episode)

    def _keep(self, episode: EpisodeMessage) -> EpisodeMessage:
        if (ending := episode.ending) and ending.is_fault:
            self._episode = None
            kind = EvaluatorError if ending.end == "evaluator_error" else EnvError
            raise kind(ending.error or "The episode ended in a fault, and has no grade. The server's output says why.")
        self._episode = episode
        return episode

    def _transition(self, episode: EpisodeMessage) -> tuple[Observation, float, bool, bool, Info]:
        observation = decode_observation(episode.observation)
        ending = episode.ending
        info = self._info | {"steps_left": episode.steps_left}
        # A run tells no reward but that of the whole episode.
        reward = (ending and ending.reward) if episode.reward is None else episode.reward
        if ending is None:
            return observation, reward or 0.0, False, False, info
        info |= ending.model_dump(include={"task", "seed", "end", "verdict"}, exclude_none=True)
        return observation, reward or 0.0, ending.end == "stopped", ending.end != "stopped", info


def _plain(value: Any) -> Any:
    """Turn a NumPy number into Python's."""
    return value.item() if hasattr(value, "item") else value


def _can_be_sent(action: object) -> bool:
    return isinstance(action, str) and len(action) <= actions.MAX_ACTION_CHARS and well_formed(action) == action
