"""One agent's attempt at one episode, and who is to blame if it breaks off."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from webenv import registry
from webenv.agent import Agent, ModelError, ModelSetupError, Turn
from webenv.envs import TaskEnv
from webenv.errors import EnvError, EvaluatorError, UsageError
from webenv.observation import Observation
from webenv.run.agents import agent_class, needs_solution, needs_template
from webenv.run.plan import Job
from webenv.run.redaction import Redactor
from webenv.run.result import FAULTS, End, Result, Tokens, total_usage
from webenv.run.settings import Settings
from webenv.run.storage import StorageError
from webenv.run.trace import Trace


@dataclass(frozen=True)
class Finished:
    job: Job
    result: Result
    halts: bool = False
    """Whether its error would befall every other episode too."""


@dataclass
class _BrokenOff(Exception):
    end: End
    cause: BaseException


@contextmanager
def _blaming(end: End) -> Iterator[None]:
    """An agent's code can only fail as the agent or its model, so it cannot turn a failure into a fault by a bug."""
    try:
        yield
    except StorageError:
        raise
    except (Exception, SystemExit) as error:
        if end == "agent_error" and isinstance(error, ModelError):
            end = "model_error"
        elif end == "environment_error" and isinstance(error, EvaluatorError):
            end = "evaluator_error"
        raise _BrokenOff(end, error) from error


class Attempts:
    """Runs episodes one after another on one environment."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._redactor = Redactor(settings.agent_args)
        self._env: TaskEnv | None = None

    def run(self, job: Job) -> Finished:
        if self._env is None:
            options, world_seed = asdict(self._settings.options), self._settings.world_seed
            self._env = TaskEnv(task=registry.template(job.source), world_seed=world_seed, **options)
        trace = Trace(self._folder, job.trace, self._redactor)
        return _Attempt(self._env, job, self._settings, trace, self._redactor).run()

    def close(self) -> None:
        if self._env:
            self._env.close()


@dataclass
class _Attempt:
    env: TaskEnv
    job: Job
    settings: Settings
    trace: Trace
    redactor: Redactor
    steps: int = 0
    invalid_actions: int = 0
    usages: list[Tokens | None] = field(default_factory=list)
    unwritten: dict[str, Any] = field(default_factory=dict)
    """The latest view and turn, until the line that they belong to is written."""

    def run(self) -> Finished:
        started = time.monotonic()
        verdict, error, stack, halts = None, "", "", False
        try:
            info = self._play()
            end, verdict = info["end"], info["verdict"]
        except _BrokenOff as broken:
            end, error, halts = broken.end, _described(broken.cause), isinstance(broken.cause, ModelSetupError)
            stack = "".join(traceback.format_exception(broken.cause))
        ending: dict[str, Any] = {
            "success": None if end in FAULTS else bool(verdict and verdict["success"]),
            "end": end,
            "steps": self.steps,
            "error": self.redactor.clean(error),
        }
        self.trace.write("end", **ending, verdict=verdict, traceback=stack, **self.unwritten)
        seconds, usage = round(time.monotonic() - started, 3), total_usage(self.usages)
        result = Result.of(self.job, **ending, invalid_actions=self.invalid_actions, seconds=seconds, usage=usage)
        return Finished(self.job, result, halts)

    def _play(self) -> dict[str, Any]:
        observation = self._start()
        agent = self._make_agent()
        while True:
            action = self._ask(agent, observation)
            self.steps += 1
            error = ""
            try:
                with _blaming("environment_error"):
                    observation, _, terminated, truncated, info = self.env.step(action)
                error = observation["error"]
            finally:
                self.trace.write("step", step=self.steps, action=action, error=error, **self.unwritten)
                self.unwritten = {}
            self.invalid_actions += bool(error)
            self._look(observation, graded=terminated or truncated)
            if terminated or truncated:
                return info

    def _start(self) -> Observation:
        template = registry.template(self.job.source)
        browser = None
        try:
            with _blaming("environment_error"):
                observation, _ = self.env.reset(seed=self.job.seed, options={"task": template})
                browser = self.env.browser_version
        finally:
            place = {"task": template.id, "version": template.version, "seed": self.job.seed, "trial": self.job.trial}
            setting = {"world_seed": self.settings.world_seed, "options": asdict(self.settings.options)}
            self.trace.write("start", **place, **setting, agent=self.settings.agent, browser=browser)
        self._look(observation)
        return observation

    def _make_agent(self) -> Agent:
        arguments = dict(self.settings.agent_args)
        if needs_solution(self.settings.agent):
            arguments["solution"] = self.env.instance.task.solution
        if needs_template(self.settings.agent):
            arguments["template"] = self.job.task
        try:
            with _blaming("agent_error"):
                return agent_class(self.settings.agent)(**arguments)
        except _BrokenOff as broken:
            if isinstance(broken.cause, UsageError):
                raise UsageError(self.redactor.clean(str(broken.cause))) from None
            raise

    def _ask(self, agent: Agent, observation: Observation) -> str:
        earlier = getattr(agent, "last_turn", None)
        with _blaming("agent_error"):
            try:
                action: object = agent.act(observation)
                return "" if action is None else str(action)
            finally:
                turn = getattr(agent, "last_turn", None)
                if isinstance(turn, Turn) and turn is not earlier:
                    self.unwritten["turn"] = asdict(turn)
                    self.usages.append(self.unwritten["turn"]["usage"])

    def _look(self, observation: Observation, *, graded: bool = False) -> None:
        screenshot = None
        try:
            with _blaming("environment_error"):
                screenshot = self.env.screenshot() if self.settings.screenshots else None
        except _BrokenOff:
            if not graded:  # A picture for the report must not cost an episode its grade.
                raise
        finally:
            self.unwritten = self.trace.view(self.steps, observation, screenshot)


def _described(error: BaseException) -> str:
    return str(error) if isinstance(error, ModelError | EnvError) else f"{type(error).__name__}: {error}"
