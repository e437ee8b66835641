"""This process's folder for running applications, and its line to the janitor that clears up after it."""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from webenv.applications import janitor


class Scratch:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="webenv-applications-")).resolve()
        self.folder.chmod(0o711)  # An unprivileged user has to pass through it.
        reading, self.line = os.pipe()
        with os.fdopen(reading) as orders:
            quiet, program = subprocess.DEVNULL, [sys.executable, "-P", janitor.__file__, str(self.folder)]
            subprocess.run(program, stdin=orders, stdout=quiet, stderr=quiet, start_new_session=True, check=True)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def tell(self, *words: object) -> None:
        os.write(self.line, f"{' '.join(map(str, words))}\n".encode())


_ours: list[Scratch] = []
_making = threading.Lock()


def scratch() -> Scratch:
    with _making:
        if not _ours:
            _ours.append(Scratch())
        return _ours[0]


def _disown() -> None:
    """A forked child must not hold its parent's line open."""
    global _making
    _making = threading.Lock()
    while _ours:
        os.close(_ours.pop().line)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)
