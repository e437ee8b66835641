"""Spreads episodes over processes, each with its own browser."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path

import psutil

from webenv.errors import EnvError, UsageError
from webenv.run.attempt import Attempts, Finished
from webenv.run.plan import Job
from webenv.run.result import Result
from webenv.run.settings import Settings
from webenv.run.signals import handling, terminate

_GRACE_SECONDS = 4
"""How long a worker may take to close its browser before it is killed."""
Episodes = Generator[Finished, None, None]


def in_this_process(settings: Settings, folder: Path, jobs: Sequence[Job]) -> Episodes:
    with closing(Attempts(settings, folder)) as attempts:
        yield from map(attempts.run, jobs)


def in_workers(settings: Settings, folder: Path, jobs: Sequence[Job], count: int) -> Episodes:
    """Yields episodes as they finish. A worker that dies is replaced. Closing the generator ends them all."""
    waiting = deque(jobs)
    workers: list[_Worker] = []
    try:
        while waiting or any(worker.job for worker in workers):
            while len(workers) < count and len(waiting) > sum(not worker.job for worker in workers):
                workers.append(_Worker(settings, folder))
            for worker in workers:
                if waiting and not worker.job:
                    worker.give(waiting.popleft())
            ready = wait([worker.pipe for worker in workers if worker.job])
            for worker in [worker for worker in workers if worker.pipe in ready]:
                yield worker.take()
                if not worker.process.is_alive():
                    workers.remove(worker)
    finally:
        _end(workers)


class _Worker:
    def __init__(self, settings: Settings, folder: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.job: Job | None = None
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, settings, folder))
        with handling(signal.SIGINT, signal.SIG_IGN):  # Inherited: Ctrl-C is for the parent, which ends its workers.
            self.process.start()
        theirs.close()

    def descendants(self) -> list[psutil.Process]:
        # A dead worker's id may be another process's by now.
        return _descendants(self.process.pid) if self.process.pid and self.process.is_alive() else []

    def give(self, job: Job) -> None:
        self.job = job
        with suppress(OSError):  # `take` reports a dead worker.
            self.pipe.send(job)

    def take(self) -> Finished:
        job, self.job = self.job, None
        assert job
        try:
            answer: Finished | Exception = self.pipe.recv()
        except (EOFError, OSError):
            self.process.join()
            error = f"The worker process died with status {self.process.exitcode}."
            return Finished(job, Result.of(job, success=None, end="environment_error", steps=0, error=error))
        if isinstance(answer, Exception):
            raise answer
        return answer


def _work(pipe: Connection, settings: Settings, folder: Path) -> None:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with (
        suppress(KeyboardInterrupt, EOFError, ConnectionError),
        closing(Attempts(settings, folder)) as attempts,
        handling(signal.SIGTERM, terminate),
    ):
        while True:
            job = pipe.recv()
            try:
                pipe.send(attempts.run(job))
            except (UsageError, EnvError) as error:
                pipe.send(error)


def _die_with_parent() -> None:
    """After a SIGKILL of the run, a worker must not go on writing to a folder that another run may resume."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _kill(_descendants(os.getpid()))
    os._exit(1)


def _end(workers: Sequence[_Worker]) -> None:
    with handling(signal.SIGINT, signal.SIG_IGN), handling(signal.SIGTERM, signal.SIG_IGN):
        browsers = [process for worker in workers for process in worker.descendants()]
        for worker in workers:
            worker.process.terminate()
        deadline = time.monotonic() + _GRACE_SECONDS
        for worker in workers:
            worker.process.join(max(0, deadline - time.monotonic()))
            worker.process.kill()
            worker.process.join()
            worker.pipe.close()
        _kill(browsers)


def _descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def _kill(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
