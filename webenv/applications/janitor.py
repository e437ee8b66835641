"""A program that clears up after a Python process, however that ends. It is run by its path, without webenv.

It reads lines such as `session 123`, `container NAME` and `done session 123`. When its input closes, it ends whatever
is not done, and deletes the folder that is its argument.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress

import psutil


def kill_session(leader: int) -> None:
    """A session, and not a process group, since a server may give each of its children a group of its own."""
    while members := [pid for pid in psutil.pids() if _lives_in(pid, leader)]:
        for pid in members:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def _lives_in(pid: int, session: int) -> bool:
    try:
        return os.getsid(pid) == session and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except (OSError, psutil.Error):
        return False


def remove_container(name: str) -> None:
    import docker

    with suppress(docker.errors.NotFound):
        docker.from_env().api.remove_container(name, v=True, force=True)


def _clear_up_after_input(folder: str) -> None:
    left: set[str] = set()
    for line in map(str.strip, sys.stdin):
        if line.startswith("done "):
            left.discard(line.removeprefix("done "))
        else:
            left.add(line)
    for kind, name in map(str.split, left):
        with suppress(Exception):  # The others must go all the same.
            kill_session(int(name)) if kind == "session" else remove_container(name)
    shutil.rmtree(folder, ignore_errors=True)


# It forks so as to be nobody's descendant: a run that gives up on a worker kills all of those.
if __name__ == "__main__" and not os.fork():
    _clear_up_after_input(sys.argv[1])
