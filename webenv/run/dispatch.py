"""Hands episodes to workers as they have room, wherever those are, and replaces a worker that dies."""

import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Protocol

from webenv import registry
from webenv._support.processes import handling
from webenv.env.episode import step_budget
from webenv.errors import EnvError
from webenv.run.attempt import GRACE_SECONDS, Finished
from webenv.run.plan import Job
from webenv.run.result import Result
from webenv.run.settings import LONG_STEPS, Settings
from webenv.task.instance import instantiate

_START_SECONDS = 180
_MOST_FAILED_STARTS = 3
_SECONDS_PAST_DEADLINE = 600
"""A worker ends an overdue episode itself, unless the agent holds the interpreter. A first reset builds the world."""
_SECONDS_PER_REFERENCE_STEP = 1


@dataclass(frozen=True)
class Ready:
    """A worker's message that it can take episodes."""


@dataclass(frozen=True)
class Died:
    """The message that a worker is gone."""

    cause: str


Message = Ready | Finished | Died | BaseException
"""What a worker sends to the dispatcher. An exception ends the run."""
Send = Callable[[Message], None]


class Worker(Protocol):
    """Runs the jobs that it is given. It is made with a `Send`, which it calls from any thread."""

    def submit(self, job: Job) -> None: ...

    def begin_close(self) -> None:
        """Begin to end, without waiting."""

    def close(self, seconds: float) -> None:
        """End within this time, by force if need be."""


@dataclass(eq=False)
class _Slot:
    """A worker, and what the dispatcher knows of it."""

    worker: Worker = field(init=False)
    ready: bool = False
    jobs: dict[Job, float] = field(default_factory=dict)
    """The open ones, each with the time at which the worker is given up for lost."""
    extended: set[Job] = field(default_factory=set)
    """Those whose time has been fitted to their step budget."""


class Dispatcher:
    def __init__(
        self, start_worker: Callable[[Send], Worker], workers: int, per_worker: int, settings: Settings
    ) -> None:
        self._start_worker = start_worker
        self._workers = workers
        self._per_worker = per_worker
        self._settings = settings
        self._slots: list[_Slot] = []
        self._messages: SimpleQueue[tuple[_Slot, Message]] = SimpleQueue()
        self._suspects: set[Job] = set()
        """Jobs that were open when a worker died. They run alone, so that one cannot take others with it twice."""
        self._failed_starts = 0

    def episodes(self, waiting: deque[Job]) -> Generator[Finished, None, None]:
        """Yield episodes as they finish. The caller may change `waiting` meanwhile. Closing this ends the workers."""
        try:
            while unfinished := len(waiting) + sum(len(slot.jobs) for slot in self._slots):
                while len(self._slots) < min(self._workers, unfinished):
                    self._open_slot()
                while waiting and (slot := self._room_for(waiting[0])):
                    job = waiting.popleft()
                    slot.jobs[job] = time.monotonic() + self._seconds_for(0)
                    slot.extended.discard(job)
                    slot.worker.submit(job)
                yield from self._handle(*self._next_message())
        finally:
            self._end()

    def _open_slot(self) -> None:
        slot = _Slot()
        slot.worker = self._start_worker(lambda message: self._messages.put((slot, message)))
        self._slots.append(slot)

    def _room_for(self, job: Job) -> _Slot | None:
        room = 1 if job in self._suspects else self._per_worker
        free = [slot for slot in self._slots if slot.ready and self._suspects.isdisjoint(slot.jobs)]
        return min((slot for slot in free if len(slot.jobs) < room), key=lambda slot: len(slot.jobs), default=None)

    def _seconds_for(self, budget: int) -> float:
        """How long a worker may take over an episode with this many steps."""
        deadlines = self._settings.limits.seconds_for(budget) * (2 if self._settings.learn else 1)  # Learning has one.
        return deadlines + _SECONDS_PAST_DEADLINE + _SECONDS_PER_REFERENCE_STEP * max(0, budget - LONG_STEPS)

    def _next_message(self) -> tuple[_Slot, Message]:
        while True:
            due = {(slot, job): moment for slot in self._slots for job, moment in slot.jobs.items()}
            seconds = min(due.values()) - time.monotonic() if due else _START_SECONDS
            with suppress(Empty):
                return self._messages.get(timeout=min(max(seconds, 0), 10**8))
            if not due:
                raise EnvError(f"No worker had started after {_START_SECONDS} s.")
            slot, job = min(due, key=due.__getitem__)
            if job in slot.extended:
                return slot, Died("The worker no longer answered, and was killed.")
            # Only now, since finding the budget takes drawing the instance.
            slot.jobs[job] += self._seconds_for(_budget_of(job, self._settings)) - self._seconds_for(0)
            slot.extended.add(job)

    def _handle(self, slot: _Slot, message: Message) -> Iterator[Finished]:
        if slot not in self._slots:
            return
        if isinstance(message, BaseException):
            raise message
        if isinstance(message, Ready):
            slot.ready = True
            self._failed_starts = 0
        elif isinstance(message, Finished):
            del slot.jobs[message.job]
            yield message
        else:
            self._slots.remove(slot)
            slot.worker.close(0)
            self._failed_starts += not slot.ready
            if self._failed_starts >= _MOST_FAILED_STARTS * self._workers:
                raise EnvError(f"The workers do not start. {message.cause}")
            self._suspects.update(slot.jobs)
            for job in slot.jobs:
                yield Finished(job, Result.of(job, success=None, end="environment_error", steps=0, error=message.cause))

    def _end(self) -> None:
        with handling(signal.SIGINT, signal.SIG_IGN), handling(signal.SIGTERM, signal.SIG_IGN):
            for slot in self._slots:
                slot.worker.begin_close()
            deadline = time.monotonic() + GRACE_SECONDS
            for slot in self._slots:
                slot.worker.close(max(0, deadline - time.monotonic()))


def _budget_of(job: Job, settings: Settings) -> int:
    try:
        instance = instantiate(registry.template(job.source), job.seed, settings.world_seed)
    except Exception:  # Then no worker has begun the episode either.
        return 0
    with instance.world:
        return step_budget(settings.options, instance.task.max_steps) or 0
