"""A plan's episodes, each served once and recorded in an ordinary run folder."""

import signal
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from http import HTTPStatus
from random import SystemRandom
from typing import Any

from webenv import registry
from webenv._support.processes import handling, terminate
from webenv.api.http import RequestError, unprocessable
from webenv.api.messages import Create, Ending
from webenv.api.server.episode_server import EpisodeServer
from webenv.api.server.private_world import NOT_GRADABLE, is_gradable
from webenv.api.server.source import EnvFactory
from webenv.env.protocol import GradedEnv
from webenv.errors import UsageError
from webenv.run import Job, Plan, Result, RunFolder, pending
from webenv.run.errors import EpisodeAborted
from webenv.run.recording import Recording
from webenv.run.replay import reference_steps
from webenv.run.runner import OnResult
from webenv.run.settings import RETRIES
from webenv.run.storage import StorageError, iter_lines, writing


class RunSource:
    """The episodes of a run, in a folder that the caller has claimed. `on_result` gets each stored result."""

    def __init__(self, plan: Plan, folder: RunFolder, on_result: OnResult, retries: int = RETRIES) -> None:
        self.plan = plan
        self.folder = folder
        self._on_result = on_result
        self._retries = retries
        self.world_seed = plan.settings.world_seed
        self.own_browser = plan.record["track"] == "own-browser"
        self._lock = threading.Lock()
        self._results = folder.results()
        self._waiting = list(pending(plan, folder))
        self._ungraded_trials = Counter((job.task, job.seed) for job in self._waiting)
        self._faults = Counter[Job]()
        self.model_was_down = False
        """Whether the agent has said so of any episode."""
        for job in self._waiting:
            self._count_lost_attempt(job)

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def next_episode(self, request: Create, get_env: EnvFactory) -> "RecordedEpisode":
        options = self.plan.settings.options
        if (request.task, request.suite, request.seed) != (None, None, None):
            raise unprocessable("This server serves the episodes of a run. Name no task, suite or seed.")
        for name, value in request.options.model_dump(exclude_unset=True).items():
            if value != getattr(options, name):
                raise unprocessable(f"This server's run has {name}={getattr(options, name)!r}, not {value!r}.")
        with self._lock:
            if not self._waiting:
                raise RequestError(HTTPStatus.GONE, "Every episode of the run has been served.")
            # Suites are public, so any order that could be foreseen would name the task.
            job = self._waiting.pop(SystemRandom().randrange(len(self._waiting)))
        return RecordedEpisode(self, job, get_env(registry.template(job.source), options))

    def store(self, job: Job, result: Result) -> bool:
        """Store a result. Return whether its instance has no trial left, so that the verdict can be revealed."""
        with self._lock:
            result = self.folder.store(result, self._results)
            if result.graded:
                self._ungraded_trials[job.task, job.seed] -= 1
            elif result.end == "model_error":
                # We have only the agent's word for it. Were it served again now, an agent could help itself to tries.
                self.model_was_down = True
            elif self._faults[job] < self._retries:
                self._faults[job] += 1
                self._waiting.append(job)
            self._on_result(job, result)
            return not self._ungraded_trials[job.task, job.seed]

    def add_reference_steps(self, job: Job, steps: int | None) -> None:
        """Add the reference's step count to a result. It reaches the folder with `sort_results`."""
        with self._lock:
            self._results[job.key] = replace(self._results[job.key], reference_steps=steps)

    def sort_results(self) -> None:
        """Put the results in the plan's order, as any run leaves them."""
        with self._lock:
            self.folder.rewrite(self._results[job.key] for job in self.plan.jobs if job.key in self._results)

    def _count_lost_attempt(self, job: Job) -> None:
        """Store a fault for an episode that the agent had seen when an earlier server was killed."""
        trace = self.folder.path / job.trace
        kinds = [line.get("kind") for line in iter_lines(trace)] if trace.is_file() else []
        if kinds and not (job.key in self._results and kinds[-1] == "end"):
            error = "The server ended while the episode was open."
            lost = Result.of(job, success=None, end="environment_error", steps=kinds.count("step"), error=error)
            self.folder.store(lost, self._results)
            with writing(trace):
                trace.unlink()  # Or the next resumption would count it again.


@contextmanager
def serving_run(source: RunSource, max_open: int, idle_seconds: float) -> Iterator[EpisodeServer]:
    """Serve a run for as long as the block lasts. However that ends, the results are left in the plan's order."""
    try:
        with handling(signal.SIGTERM, terminate), EpisodeServer(source, max_open, idle_seconds) as server:
            yield server
    finally:
        with suppress(StorageError):  # Every result is stored already.
            source.sort_results()


class RecordedEpisode(Recording):
    """A `LiveEpisode` whose trace and result go into the run's folder."""

    reward: float | None = None

    def __init__(self, source: RunSource, job: Job, env: GradedEnv) -> None:
        super().__init__(env, job, source.plan.settings, source.folder.path)
        self._source = source

    def end(self, aborted: EpisodeAborted | None, hurried: bool) -> Ending:
        result = self.finish(aborted)
        may_reveal = self._source.store(self._job, result)  # First, since what follows takes a whole episode's time.
        # The agent waits for this call, so a shift's solution, which takes minutes, is not played.
        if result.success and self._source.plan.record["reference"]:
            self._source.add_reference_steps(self._job, result.steps)
        elif result.success and self._settings.reference_steps and not (hurried or result.errands):
            self._source.add_reference_steps(self._job, reference_steps(self.env, self._job.seed))
        if not may_reveal:
            return Ending(end=result.end)
        return Ending(
            end=result.end,
            task=result.task,
            seed=result.seed,
            reward=float(bool(result.success)) if result.credit is None else result.credit,
            verdict=self._source.folder.last_line_of(result)["verdict"],
            error=result.error or None,
        )


def for_own_browser(plan: Plan) -> Plan:
    """Drop the episodes that cannot be graded in an agent's own browser. If any go, there is no headline score."""
    instances = {(job.source, job.seed) for job in plan.jobs}
    gradable = {
        (source, seed)
        for source, seed in instances
        if is_gradable(registry.template(source), seed, plan.settings.world_seed)
    }
    jobs = tuple(job for job in plan.jobs if (job.source, job.seed) in gradable)
    if not jobs:
        raise UsageError(f"Each of these episodes {NOT_GRADABLE}.")
    left_out = len(plan.jobs) - len(jobs)
    record: dict[str, Any] = {**plan.record, "left_out": left_out}
    record["episodes"] = record["episodes_of_all_shards"] = len(jobs)
    if left_out and record["suite"]:
        record["suite"] = record["suite"] | {"whole": False}
    return replace(plan, jobs=jobs, record=record)
