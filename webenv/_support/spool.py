"""Keeps ever more values without ever more memory."""

import pickle
import threading
import weakref
import zlib
from tempfile import SpooledTemporaryFile
from typing import Any

from webenv.errors import EnvError

MEMORY_BYTES = 2**20

Place = tuple[int, int]
"""The offset and the length of a value."""


class Spool:
    """Values that are added and read back, from any thread.

    Beyond `MEMORY_BYTES` they go to a temporary file that has no name, and that ends with this object.
    """

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
        self._size = 0
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def add(self, value: object) -> Place:
        packed = zlib.compress(pickle.dumps(value), 1)
        with self._lock:
            offset = self._size
            try:
                self._file.seek(offset)
                self._file.write(packed)
                self._file.flush()
            except OSError as error:
                raise EnvError(f"Cannot write a temporary file ({error.strerror}). Set TMPDIR.") from error
            self._size += len(packed)
        return offset, len(packed)

    def read(self, place: Place) -> Any:
        with self._lock:
            self._file.seek(place[0])
            packed = self._file.read(place[1])
        return pickle.loads(zlib.decompress(packed))
