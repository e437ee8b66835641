"""Reads and writes a run's files, so that a crash at any moment loses nothing that was finished."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from webenv.errors import EnvError, UsageError

FORMAT = 1
"""The version of every stored format. New fields do not raise it, so readers ignore those they do not know."""


class StorageError(EnvError):
    """A run's file cannot be written. No episode is to blame, so the run halts."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}. Finished episodes are kept.") from error


def replace_file(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Open a file to replace it at once: readers see the old content or the new, never a part."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with writing(path):
        try:
            with draft.open("w", encoding="utf-8") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def append_line(path: Path, value: Any, *, durable: bool = False) -> None:
    with writing(path), path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(value) + "\n")
        if durable:
            file.flush()
            os.fsync(file.fileno())


def read_object(path: Path) -> dict[str, Any]:
    with _reading(path) as file:
        found = _object(file.read(), path)
    if found is None:
        raise UsageError(f"{path} is damaged: it is not a JSON object.")
    return found


def read_lines(path: Path) -> list[dict[str, Any]]:
    return list(iter_lines(path))


def iter_lines(path: Path) -> Iterator[dict[str, Any]]:
    """The objects of a JSON Lines file, one at a time. A torn last line, which a crash leaves, is passed over."""
    damaged = None
    with _reading(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            if damaged:
                raise UsageError(f"Line {damaged} of {path} is damaged. Mend or delete that line.")
            if (found := _object(line, path)) is None:
                damaged = number
            else:
                yield found


@contextmanager
def _reading(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            yield file
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error


def _object(text: str, path: Path) -> dict[str, Any] | None:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(found, dict):
        return None
    if found.get("format", FORMAT) != FORMAT:
        raise UsageError(f"{path} has format {found['format']!r}, and this webenv reads {FORMAT}. Upgrade webenv-gym.")
    return found
