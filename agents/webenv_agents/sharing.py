"""What a process's agents share. Each may be on a thread of its own."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def once(make: Callable[P, T]) -> Callable[P, T]:
    """As `functools.cache`, but threads that ask at the same time wait for one result, and do not each make one."""
    cached: Callable[..., T] = cache(make)
    lock = threading.RLock()

    @wraps(make)
    def shared(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return cached(*args, **kwargs)

    return shared
