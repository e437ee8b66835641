"""The folder that holds a run."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from webenv.errors import UsageError
from webenv.run.plan import Key
from webenv.run.result import Result
from webenv.run.storage import FORMAT, append_line, read_lines, read_object, replace_file, writing

_FREE_TO_CHANGE = ("screenshots", "options.headless", "suite.source", "webenv_version", "episodes")
"""These change no grade, or follow from other settings."""
_MADE_BY_A_RUN = ("results.jsonl", "summary.json", "report.html", "traces", "report")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._settings_file = path / "run.json"
        self._results_file = path / "results.jsonl"

    def settings(self) -> dict[str, Any]:
        if not self._settings_file.is_file():
            raise UsageError(f"{self.path} is not a run folder: it has no run.json.")
        settings = read_object(self._settings_file)
        if missing := {"agent", "reference", "suite", "trials", "world_seed", "episodes"} - set(settings):
            raise UsageError(f"{self._settings_file} is damaged: it lacks {', '.join(sorted(missing))}.")
        return settings

    def results(self) -> dict[Key, Result]:
        lines = read_lines(self._results_file) if self._results_file.exists() else []
        try:
            return {result.key: result for result in map(Result.read, lines)}
        except TypeError as error:
            raise UsageError(f"A line of {self._results_file} lacks a field ({error}). Delete that line.") from error

    @contextmanager
    def claim(self, settings: Mapping[str, Any]) -> Iterator[None]:
        """Start or resume a run here, and keep other runs out meanwhile."""
        if self.path.is_file():
            raise UsageError(f"{self.path} is a file. Give --out a folder.")
        lock = FileLock(self.path / ".lock", blocking=False)
        with writing(self._settings_file):
            try:
                lock.acquire()
            except Timeout:
                raise UsageError(f"Another run is using {self.path}. Wait for it, or choose another --out.") from None
        try:
            self._adopt(settings)
            yield
        finally:
            lock.release()

    def append(self, result: Result) -> None:
        append_line(self._results_file, _line(result), durable=True)

    def rewrite(self, results: Iterable[Result]) -> None:
        replace_file(self._results_file, "".join(json.dumps(_line(result)) + "\n" for result in results))

    def _adopt(self, settings: Mapping[str, Any]) -> None:
        if not self._settings_file.exists():
            if taken := [name for name in _MADE_BY_A_RUN if (self.path / name).exists()]:
                raise UsageError(f"{self.path} is not a run folder, yet holds {taken[0]}. Choose another --out.")
        elif differences := list(_differences(self.settings(), {"format": FORMAT, **settings})):
            if any(result.graded for result in self.results().values()):
                named = "; ".join(differences[:4]) + ("; and more" if len(differences) > 4 else "")
                raise UsageError(f"{self.path} holds a run with other settings: {named}. Choose another --out.")
            # Nothing was graded, as after a misspelt --model, so nothing is lost by starting again.
            self.rewrite([])
            for name in ("traces", "report"):
                shutil.rmtree(self.path / name, ignore_errors=True)
        replace_file(self._settings_file, json.dumps({"format": FORMAT, **settings}, indent=2) + "\n")
        self.rewrite(self.results().values())  # Drops a torn line, which the next would be joined to.


def _line(result: Result) -> dict[str, Any]:
    return asdict(result) | {"format": FORMAT}


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            yield from _differences(old.get(key), new.get(key), f"{name}.{key}" if name else key)
    elif old != new and name not in _FREE_TO_CHANGE:
        yield f"{name} was {_brief(old)} and is now {_brief(new)}"


def _brief(value: Any) -> str:
    text = "not set" if value is None else json.dumps(value)
    return text if len(text) <= 70 else f"{text[:45]} … {text[-20:]}"
