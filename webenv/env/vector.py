"""What `gym.make_vec("webenv/Task-v0")` makes: many episodes on one Chromium, stepped together."""

import asyncio
from collections.abc import Coroutine, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array
from numpy.typing import NDArray

from webenv._support import loop
from webenv.env.async_env import AsyncEnv
from webenv.env.batch import Actions
from webenv.env.host import Info, Transition
from webenv.env.spaces import blank_observation
from webenv.errors import EnvError, EvaluatorError, UsageError, unknown
from webenv.observation import Observation

Result = TypeVar("Result")
Batch = dict[str, Any]


class TaskVectorEnv(VectorEnv[Batch, Sequence[str], NDArray[Any]]):
    """Several task envs that are stepped together. A fault truncates its slot alone, and sets `info["fault"]` there.

    Args:
        num_envs: The number of slots, each of which has its own episode.
        autoreset_mode: When a slot whose episode has ended is reset: `next_step`, `same_step` or `disabled`.
        **arguments: Those of `AsyncEnv`: `task`, `suite`, `world_seed` and the fields of `webenv.env.options.Options`.
    """

    metadata: dict[str, Any] = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self, num_envs: int = 1, autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, **arguments: Any
    ) -> None:
        if not hasattr(num_envs, "__index__") or num_envs < 1:
            raise UsageError(f"num_envs must be a whole number of at least 1, not {num_envs!r}.")
        self.num_envs = num_envs
        self.autoreset_mode = _mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.envs = [AsyncEnv(**arguments) for _ in range(num_envs)]
        self._slots = [_Slot(env, self.autoreset_mode) for env in self.envs]
        self.single_observation_space = self.envs[0].observation_space
        self.single_action_space = self.envs[0].action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Batch, Info]:
        """Slot i gets `seed + i`, or the i-th of a list. `options["reset_mask"]` resets only some."""
        if seed is None or isinstance(seed, int | np.integer):
            seed = [None if seed is None else int(seed) + index for index in range(self.num_envs)]
        seeds = [None if each is None else int(each) for each in self._one_each(seed, "seeds")]
        options = dict(options or {})
        chosen = np.flatnonzero(self._one_each(options.pop("reset_mask", [True] * self.num_envs), "reset_mask"))
        infos = _together(self._slots[index].reset(seeds[index], options) for index in chosen)
        # With no episode in any slot there is nothing to go on with, as when Chromium is missing.
        if all(faults := [slot.reset_error for slot in self._slots]) and faults[0]:
            raise faults[0]
        return self._observations(), self._batched(zip(chosen, infos, strict=True))

    def step(self, actions: Sequence[Actions]) -> tuple[Batch, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        pairs = list(zip(self._slots, self._one_each(actions, "actions"), strict=True))
        if not all(slot.was_reset for slot in self._slots):
            raise UsageError("Call reset before step.")
        ended = [index for index, slot in enumerate(self._slots) if slot.ended]
        if ended and self.autoreset_mode is AutoresetMode.DISABLED:
            raise UsageError(f"The episodes of the slots {ended} are over. Reset them with options['reset_mask'].")
        _, rewards, terminated, truncated, infos = zip(*_together(s.step(action) for s, action in pairs), strict=True)
        flags = np.array(terminated, bool), np.array(truncated, bool)
        return self._observations(), np.array(rewards, np.float64), *flags, self._batched(enumerate(infos))

    def close_extras(self, **_: Any) -> None:
        for env in getattr(self, "envs", ()):
            loop.finish(env.close())

    def _one_each(self, given: Any, name: str) -> list[Any]:
        if isinstance(given, str) or not hasattr(given, "__len__") or len(given) != self.num_envs:
            raise UsageError(f"Give {name} as a sequence of {self.num_envs}, one for each slot.")
        return list(given)

    def _observations(self) -> Batch:
        space = self.single_observation_space
        observations = [slot.observation for slot in self._slots]
        return dict(concatenate(space, observations, create_empty_array(space, self.num_envs)))  # type: ignore[arg-type]

    def _batched(self, infos: Iterable[tuple[Any, Info]]) -> Info:
        batch: Info = {}
        for index, info in infos:
            batch = self._add_info(batch, info, index)
        return batch


class _Slot:
    """One env of the vector, with its autoreset and its faults."""

    def __init__(self, env: AsyncEnv, mode: AutoresetMode) -> None:
        self._env = env
        self._mode = mode
        self.observation: Observation = blank_observation(env.options)
        self.was_reset = self.ended = False
        self.reset_error: EnvError | None = None
        """Why the last reset failed, if it did. The next step then truncates."""
        self._info: Info = {}

    async def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Info:
        try:
            self.observation, self._info = await self._env.reset(seed=seed, options=options)
            self.reset_error = None
        except EnvError as error:
            self.observation = blank_observation(self._env.options) | {"error": str(error)}
            self.reset_error = error
            self._info = {}
        self.was_reset = True
        self.ended = False
        return self._info | {"fault": self.reset_error is not None}

    async def step(self, action: Actions) -> Transition:
        if self.ended:
            info = await self.reset()
            return self.observation, 0.0, False, False, info
        self.observation, reward, terminated, truncated, info = await self._try(action)
        self.ended = terminated or truncated
        if self.ended and self._mode is AutoresetMode.SAME_STEP:
            ending = {"final_obs": self.observation, "final_info": info, "fault": info["fault"]}
            info = await self.reset() | ending
        return self.observation, reward, terminated, truncated, info

    async def _try(self, action: Actions) -> Transition:
        try:
            if self.reset_error:
                raise self.reset_error
            *transition, info = await self._env.step(action)
        except EnvError as error:
            end = "evaluator_error" if isinstance(error, EvaluatorError) else "environment_error"
            return self.observation | {"error": str(error)}, 0.0, False, True, self._info | {"end": end, "fault": True}
        return *transition, info | {"fault": False}  # type: ignore[return-value]


def _together(coroutines: Iterable[Coroutine[Any, Any, Result]]) -> list[Result]:
    """Run them at once, and wait for all even if one raises, so that none is still at work afterwards."""

    async def gather() -> list[Result]:
        tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
        await asyncio.gather(*tasks, return_exceptions=True)
        return [task.result() for task in tasks]

    return loop.run(gather())


def _mode(given: AutoresetMode | str) -> AutoresetMode:
    names = {mode.value.lower(): mode for mode in AutoresetMode}
    name = str(given.value if isinstance(given, AutoresetMode) else given).lower().replace("_", "")
    if name not in names:
        raise unknown("autoreset_mode", str(given), (mode.value for mode in AutoresetMode))
    return names[name]
