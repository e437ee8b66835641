"""Runs episodes within a worker: lends each an env, makes its agent, and lets that play and learn."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from webenv import registry
from webenv.agent import Agent, ModelSetupError
from webenv.env.protocol import GradedEnv
from webenv.errors import UsageError
from webenv.observation import Observation
from webenv.run.agent_loop import AgentThread, DeadlineExceeded, run_agent
from webenv.run.agents import agent_class, needs
from webenv.run.errors import EpisodeAborted, attribute_errors
from webenv.run.learning import LearningLog, LearningSession
from webenv.run.limits import deadline_passed
from webenv.run.plan import Job
from webenv.run.recording import Recording, make_env
from webenv.run.replay import reference_steps
from webenv.run.result import Result
from webenv.run.settings import Settings

Answer = TypeVar("Answer")
GRACE_SECONDS = 4
"""How long episodes and their browsers get to end, when a run does."""


@dataclass(frozen=True)
class Finished:
    """A worker's message that an episode has its result."""

    job: Job
    result: Result
    halts: bool = False
    """Whether its error would end every other episode too, so that the run must halt."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The trace and its pictures, by path in the run's folder, from a machine that cannot write there."""


class Halted(BaseException):
    """The run is ending, so this episode gets no result."""


class EpisodeRunner:
    """Runs episodes, as many at once as there are threads that call `run`."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder
        self._envs: list[GradedEnv] = []
        self._busy: set[GradedEnv] = set()
        self._change = threading.Condition()
        self._halt = Future[None]()

    def run(self, job: Job) -> Finished:
        if self._settings.learn and (result := LearningLog(job, self._settings, self._folder).result()):
            return Finished(job, result)
        with self._env(job) as env:
            return _Attempt(env, job, self._settings, self._folder, self._halt).run()

    def close(self) -> None:
        self._halt.set_exception(Halted())
        with self._change:
            self._change.wait_for(lambda: not self._busy, GRACE_SECONDS / 2)
        for env in self._envs:
            env.close()

    @contextmanager
    def _env(self, job: Job) -> Iterator[GradedEnv]:
        with self._change:
            if self._halt.done():
                raise Halted
            # Under the lock, or two threads might each import a user's file.
            registry.template(job.source)
            agent_class(self._settings.agent)
            if len(self._busy) == len(self._envs):
                self._envs.append(make_env(self._settings, job))
            env = next(env for env in self._envs if env not in self._busy)
            self._busy.add(env)
        try:
            yield env
        finally:
            if self._halt.done():  # It may have started again after `close` gave up waiting for it.
                env.close()
            with self._change:
                self._busy.remove(env)
                self._change.notify_all()


class _Attempt:
    """One agent's scored attempt at one episode."""

    def __init__(self, env: GradedEnv, job: Job, settings: Settings, folder: Path, halt: Future[None]) -> None:
        self._env = env
        self._job = job
        self._settings = settings
        self._halt = halt
        self._folder = folder
        self._recording = Recording(env, job, settings, folder)
        self._forks = _Forks(self._recording)
        self._thread: AgentThread

    def run(self) -> Finished:
        aborted = agent = None
        try:
            self._recording.start()
            self._thread = AgentThread(time.monotonic() + self._recording.deadline, self._halt)
            with closing(self._thread), closing(self._forks):
                agent = self._make_agent()
                run_agent(agent, self._recording, self._recording.check_cost, call=self._call)
        except EpisodeAborted as error:
            aborted = error
        result = self._recording.finish(aborted)
        result = replace(result, learnt_from_test=getattr(agent, "learnt_from_test", False) is True)
        if result.success and needs(self._settings.agent, "solution"):
            result = replace(result, reference_steps=result.steps)
        elif result.success and self._settings.reference_steps and not self._halt.done():
            result = replace(result, reference_steps=reference_steps(self._env, self._job.seed))
        if self._settings.learn and not aborted:
            session = LearningSession(self._env, self._job, self._settings, self._folder, self._recording.info)
            return Finished(self._job, *session.run(agent, result, self._halt))
        return Finished(self._job, result, halts=bool(aborted and isinstance(aborted.cause, ModelSetupError)))

    def _make_agent(self) -> Agent:
        name = self._settings.agent
        offered = {"solution": self._env.instance.task.solution, "template": self._job.task, "forks": self._forks}
        arguments = {**self._settings.agent_args, **{key: offered[key] for key in offered if needs(name, key)}}
        arguments |= {"learning": True} if self._settings.learn else {}
        try:
            return self._call(partial(agent_class(name), **arguments))
        except EpisodeAborted as aborted:
            if isinstance(aborted.cause, UsageError):
                raise UsageError(self._recording.redactor.clean(str(aborted.cause))) from None
            raise

    def _call(self, function: Callable[[], Answer]) -> Answer:
        try:
            with attribute_errors("agent_error"):
                return self._thread.call(function)
        except DeadlineExceeded:
            raise deadline_passed(self._recording.deadline) from None
        finally:
            self._forks.raise_fault()


class _Forks:
    """The `webenv.agent.Forks` of one episode. An agent loses it at the deadline, since the env goes on to another."""

    def __init__(self, recording: Recording) -> None:
        self._recording: Recording | None = recording
        self._lock = threading.Lock()
        self._fault: EpisodeAborted | None = None

    def snapshot(self) -> int:
        return self._use(Recording.snapshot)

    def restore(self, snapshot: int) -> Observation:
        return self._use(Recording.restore, snapshot)

    def raise_fault(self) -> None:
        """A fault of the environment stays one, whatever the agent made of it."""
        if self._fault:
            raise self._fault

    def close(self) -> None:
        with self._lock:
            self._recording = None

    def _use(self, method: Callable[..., Answer], *arguments: Any) -> Answer:
        with self._lock:
            if self._recording is None:
                raise DeadlineExceeded
            try:
                return method(self._recording, *arguments)
            except EpisodeAborted as fault:
                self._fault = fault
                raise
