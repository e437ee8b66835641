"""`webenv.AsyncEnv`: graded tasks for code that has an event loop."""

import asyncio
from typing import Any, Self

from gymnasium.utils import seeding

from webenv.env.batch import Actions
from webenv.env.host import Info, TaskHost, Transition
from webenv.env.options import Options
from webenv.env.snapshot import Snapshot
from webenv.env.spaces import action_space, observation_space
from webenv.env.task_episode import TaskEpisode
from webenv.env.task_pool import TaskPool, Tasks
from webenv.observation import Observation
from webenv.task.instance import Instance, instantiate


class AsyncEnv:
    """`webenv/Task-v0` for code that has an event loop. Its methods are those of `TaskEnv`, as coroutines.

    Make one for each episode that is to be open at once. They share a Chromium, and none waits for another.
    A call that is cancelled ends its episode.

    Args:
        task: A template or its id, or a list of them from which each reset draws one.
        suite: A suite's name or file, in place of `task`. With neither, it is `smoke`.
        world_seed: The seed from which every site's data is built.
        **options: The fields of `webenv.env.options.Options`, which describes each.
    """

    def __init__(self, task: Tasks = None, suite: str | None = None, world_seed: int = 0, **options: Any) -> None:
        self.options = Options.read(options)
        self.observation_space = observation_space(self.options)
        self.action_space = action_space()
        self._pool = TaskPool(task, suite, world_seed)
        self._rng, _ = seeding.np_random()
        self.host = TaskHost(self.options)

    async def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        if seed is not None:
            self._rng, _ = seeding.np_random(seed)
        # A world's first use takes seconds, which the loop's other episodes must not lose.
        instance = await asyncio.to_thread(instantiate, *self._pool.draw(self._rng, seed, options))
        return await self.host.wait_for(self.host.begin_task(instance))

    async def step(self, action: Actions) -> Transition:
        return await self.host.wait_for(self.host.step(action))

    async def screenshot(self) -> bytes:
        return await self.host.wait_for(self.host.call(lambda episode: episode.browser.screenshot()))

    async def evaluate(self) -> dict[str, Any]:
        return (await self.host.wait_for(self.host.call(TaskEpisode.evaluate))).as_dict()

    async def snapshot(self) -> Snapshot:
        return await self.host.wait_for(self.host.call(Snapshot.of))

    async def restore(self, snapshot: Snapshot) -> Observation:
        return await self.host.wait_for(self.host.restore(snapshot))

    @property
    def instance(self) -> Instance:
        """The task and its world. It holds the answers, so it is not for an agent's eyes."""
        return self.host.episode.session.instance

    async def close(self) -> None:
        await asyncio.shield(self.host.wait_for(self.host.close()))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
