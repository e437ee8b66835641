"""SIGTERM ends a run as Ctrl-C does: by an exception, so that every clean-up runs."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn


class Terminated(KeyboardInterrupt):
    pass


def terminate(*_: object) -> NoReturn:
    raise Terminated


@contextmanager
def handling(number: signal.Signals, handler: Any) -> Iterator[None]:
    """Only the main thread can set a handler; on another this does nothing."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)
