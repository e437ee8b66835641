"""Endless episodes for training, of which nothing is stored."""

import math
from collections.abc import Sequence
from dataclasses import replace

from gymnasium.utils import seeding

from webenv import registry
from webenv.agent import Turn
from webenv.api.http import unprocessable
from webenv.api.messages import Create, Ending
from webenv.api.server.private_world import NOT_GRADABLE, is_gradable
from webenv.api.server.source import EnvFactory
from webenv.env.batch import Actions
from webenv.env.host import Info
from webenv.env.options import Options
from webenv.env.protocol import GradedEnv
from webenv.env.task_pool import TaskPool
from webenv.errors import UsageError, unknown
from webenv.observation import Observation
from webenv.run.errors import EpisodeAborted, attribute_errors
from webenv.suites import suite_names
from webenv.task import Template

DEFAULT_SUITE = "train"
_MOST_DRAWS = 50


class TrainingSource:
    """Draws from the tasks or the suite that it is given, unless the client names its own."""

    waiting = None

    def __init__(
        self, tasks: Sequence[str], suite: str | None, world_seed: int, options: Options, own_browser: bool = False
    ) -> None:
        self.world_seed = world_seed
        self.own_browser = own_browser
        self._options = options
        self._given = {template.id: template for template in map(registry.template, tasks)}
        self._pool = TaskPool(tasks or None, suite or (None if tasks else DEFAULT_SUITE), world_seed)
        self._suites: dict[str, TaskPool] = {}

    def next_episode(self, request: Create, get_env: EnvFactory) -> "TrainingEpisode":
        try:
            options = replace(self._options, **request.options.model_dump(exclude_unset=True))
            template, seed = self._draw(request)
        except UsageError as error:
            raise unprocessable(str(error)) from None
        return TrainingEpisode(get_env(template, options), template, seed)

    def _draw(self, request: Create) -> tuple[Template, int]:
        if request.task and request.suite:
            raise UsageError("Give either task or suite, not both.")
        pool = self._suite(request.suite) if request.suite else self._pool
        chosen = {"task": self._template(request.task)} if request.task else None
        rng, _ = seeding.np_random(request.seed)
        for _ in range(_MOST_DRAWS if request.seed is None else 1):
            template, seed, _ = pool.draw(rng, request.seed, chosen)
            if not self.own_browser or is_gradable(template, seed, self.world_seed):
                return template, seed
        raise UsageError(f"What was asked for {NOT_GRADABLE}.")

    def _template(self, name: str) -> Template:
        if ":" in name:  # The registry would import it.
            raise UsageError("Name the task by its id. The server loads no module or file for a client.")
        return self._given.get(name) or registry.template(name)

    def _suite(self, name: str) -> TaskPool:
        name = name.strip().lower()
        if name not in self._suites:
            if name not in suite_names():  # Or it would be read as a path.
                raise unknown("suite", name, suite_names())
            self._suites[name] = TaskPool(None, name, self.world_seed)
        return self._suites[name]


class TrainingEpisode:
    """A `LiveEpisode` that leaves no trace."""

    deadline = math.inf

    def __init__(self, env: GradedEnv, template: Template, seed: int) -> None:
        self.env = env
        self._template = template
        self._seed = seed
        self._info: Info = {}
        self.steps = 0
        self.reward: float | None = 0.0
        self._paid = 0.0

    @property
    def is_over(self) -> bool:
        return "end" in self._info

    @property
    def steps_left(self) -> int | None:
        return self._info.get("steps_left")

    def start(self) -> Observation:
        with attribute_errors("environment_error"):
            observation, self._info = self.env.reset(seed=self._seed, options={"task": self._template})
        return observation

    def note(self, turn: Turn) -> None:
        """Do nothing, since there is no trace."""

    def step(self, action: Actions) -> Observation:
        before = self.steps_left
        with attribute_errors("environment_error"):
            observation, reward, _, _, self._info = self.env.step(action)
        self.reward = reward
        self._paid += reward
        self.steps += 1 if before is None else before - (self.steps_left or 0)
        return observation

    def end(self, aborted: EpisodeAborted | None, hurried: bool) -> Ending:
        verdict = self._info.get("verdict")
        if aborted and aborted.end == "out_of_budget":
            try:
                with attribute_errors("environment_error"):
                    verdict = self.env.evaluate()
            except EpisodeAborted as fault:
                aborted = fault
        total = verdict.get("credit", float(verdict["success"])) if verdict else None
        if aborted:  # It ends between two steps, so the rest is settled now.
            self.reward = (total or 0.0) - self._paid
        return Ending(
            end=aborted.end if aborted else self._info["end"],
            task=self._template.id,
            seed=self._seed,
            reward=total,
            verdict=verdict,
            error=str(aborted.cause) if aborted else None,
        )
