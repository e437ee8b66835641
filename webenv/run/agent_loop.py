"""The loop in which an agent of this process plays an episode, and the thread that runs the agent's code."""

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from webenv.agent import Agent, Turn
from webenv.env.batch import Actions
from webenv.run.agents import next_action
from webenv.run.errors import attribute_errors
from webenv.run.recording import Recording

Result = TypeVar("Result")


def run_agent(
    agent: Agent,
    recording: Recording,
    check_cost: Callable[[], None],
    call: Callable[[Callable[[], Actions]], Actions] = lambda act: act(),
    guard: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> None:
    """Ask an agent for actions and take them, until the episode is over.

    Args:
        agent: Chooses the actions.
        recording: The episode, which has been started.
        check_cost: Is called before the agent is asked, and raises if it may spend no more.
        call: Runs the agent's code, for example on another thread and within a deadline.
        guard: Is entered around each use of the recording, for a loop that may lose its right to the env.
    """
    while not recording.is_over:
        with guard():
            check_cost()
        turns: list[Turn] = []
        try:
            action = call(partial(next_action, agent, recording.observation, recording.steps_left, turns))
        finally:  # A turn has a cost even if the agent then raised.
            with guard(), attribute_errors("agent_error"):
                for turn in turns:
                    recording.note(turn)
        with guard():
            recording.step(action)


class DeadlineExceeded(BaseException):
    """The deadline has passed. No `except Exception` in an agent catches this."""


class AgentThread:
    def __init__(self, deadline: float, halt: Future[None]) -> None:
        """`deadline` is on the monotonic clock. Once `halt` has an exception, every call raises it."""
        self._deadline = deadline
        self._halt = halt
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._answer: Future[Any] | None = None
        self._thread = threading.Thread(target=self._serve, name="webenv-agent", daemon=True)
        self._thread.start()

    def call(self, function: Callable[[], Result]) -> Result:
        answer = self._answer = Future[Result]()
        left = min(self._deadline - time.monotonic(), threading.TIMEOUT_MAX)
        if left > 0 and not self._halt.done():
            self._calls.put((function, answer))
            waited: list[Future[Any]] = [answer, self._halt]
            wait(waited, left, FIRST_COMPLETED)
        if self._halt.done():
            self._halt.result()
        if not answer.done():
            raise DeadlineExceeded
        return answer.result()

    def close(self) -> None:
        self._calls.put(None)
        if self._answer and not self._answer.cancel() and not self._answer.done():
            # A loop would otherwise slow every later episode. A blocked thread gets this only when it wakes.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(DeadlineExceeded)
            )

    def _serve(self) -> None:
        try:
            while call := self._calls.get():
                function, answer = call
                if answer.set_running_or_notify_cancel():
                    try:
                        answer.set_result(function())
                    except BaseException as error:
                        answer.set_exception(error)
        except DeadlineExceeded:
            pass
