"""The folder that holds a run."""

import json
import shutil
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from webenv.errors import UsageError
from webenv.run.plan import Job, Key, describe
from webenv.run.result import Result
from webenv.run.storage import FORMAT, append_line, iter_lines, read_lines, read_object, replace_file, writing

_FREE_TO_CHANGE = (
    *("screenshots", "reference_steps", "options.headless", "suite.source", "webenv_version"),
    *("episodes", "episodes_of_all_shards", "price"),
)
"""These change no grade, or follow from other settings."""
_MADE_BY_A_RUN = ("results.jsonl", "summary.json", "report.html", "traces", "report")


class RunFolder:
    """Reads and writes the settings, results and traces of the run at `path`."""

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

    def changed_settings(self, settings: Mapping[str, Any]) -> str:
        """Describe how these settings differ from the stored ones in what could change a grade."""
        return differences(self.settings(), {"format": FORMAT, **settings})

    def results(self) -> dict[Key, Result]:
        lines = read_lines(self._results_file) if self._results_file.exists() else []
        try:
            return {result.key: result for result in map(Result.read, lines)}
        except TypeError as error:
            raise UsageError(f"A line of {self._results_file} lacks a field ({error}). Delete that line.") from error

    def stored_summary(self) -> dict[str, Any]:
        """The content of `summary.json`. It is empty if that is missing or damaged."""
        try:
            return read_object(self.path / "summary.json")
        except UsageError:
            return {}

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

    def store(self, result: Result, results: dict[Key, Result]) -> Result:
        """Add a result here and to `results`, which is all that is here. A retry takes the place of its fault."""
        if earlier := results.get(result.key):
            result = replace(
                result,
                retries=earlier.retries + 1,
                retried_after=dict(Counter(earlier.retried_after) + Counter([earlier.end])),
                retry_cost=earlier.retry_cost + (earlier.cost or 0),
            )
        results[result.key] = result
        if earlier:
            self.rewrite(results.values())
        else:
            append_line(self._results_file, _line(result), durable=True)
        return result

    def owns(self, path: Path) -> bool:
        """Whether a run keeps something of its own there."""
        return any(
            path.resolve().is_relative_to((self.path / name).resolve()) for name in ("run.json", *_MADE_BY_A_RUN)
        )

    def trace_of(self, result: Result) -> list[dict[str, Any]]:
        return list(self.lines_of(result))

    def lines_of(self, result: Result) -> Iterator[dict[str, Any]]:
        """The lines of a trace one at a time, since that of a long episode can have hundreds of megabytes."""
        return iter_lines(self._within(result.trace))

    def last_line_of(self, result: Result) -> dict[str, Any]:
        return deque(self.lines_of(result), maxlen=1)[0]

    def explain(self, result: Result) -> str:
        """How an episode ended, with its goal and each check's expected and found."""
        end: Mapping[str, Any] = {}
        with suppress(UsageError, IndexError):
            end = self.last_line_of(result)
        goal = (end.get("observation") or {}).get("goal")
        verdict = (end.get("verdict") or {}).get("explanation")
        parts = [f"{describe(result.key)}: {result.end}", goal, verdict, end.get("traceback") or result.error]
        return "\n".join(filter(None, parts))

    def files_of(self, result: Result) -> dict[str, bytes]:
        """An episode's trace and pictures, by their paths here."""
        trace = self._within(result.trace)
        paths = [path for path in (trace, *trace.with_suffix("").glob("*")) if path.is_file() and not path.is_symlink()]
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in paths}

    def receive(self, episode: Job | Result, files: Mapping[str, bytes]) -> None:
        """Write the `files_of` an episode that was run elsewhere."""
        if files:
            shutil.rmtree(self._within(episode.trace).with_suffix(""), ignore_errors=True)
        for name, content in files.items():
            with writing(path := self._within(name)):
                path.write_bytes(content)

    def rewrite(self, results: Iterable[Result]) -> None:
        replace_file(self._results_file, "".join(json.dumps(_line(result)) + "\n" for result in results))

    def _within(self, name: str) -> Path:
        path = self.path / name
        if not path.resolve().parent.is_relative_to((self.path / "traces").resolve()):
            raise UsageError(f"{self._results_file} names a trace outside its folder: {name!r}.")
        return path

    def _adopt(self, settings: Mapping[str, Any]) -> None:
        if not self._settings_file.exists():
            if taken := [name for name in _MADE_BY_A_RUN if (self.path / name).exists()]:
                raise UsageError(f"{self.path} is not a run folder, yet holds {taken[0]}. Choose another --out.")
        elif named := self.changed_settings(settings):
            if any(result.graded for result in self.results().values()):
                raise UsageError(f"{self.path} holds a run with other settings: {named}. Choose another --out.")
            # Nothing was graded, as after a misspelt --model, so nothing is lost by starting again.
            self.rewrite([])
            for name in ("traces", "report"):
                shutil.rmtree(self.path / name, ignore_errors=True)
        replace_file(self._settings_file, json.dumps({"format": FORMAT, **settings}, indent=2) + "\n")
        self.rewrite(self.results().values())  # Drops a torn line, which the next would be joined to.


def merge_shards(shards: Sequence[RunFolder], out: RunFolder) -> None:
    """Join a run's shards in one folder. If some are missing or unfinished, `webenv run` on `out` does the rest."""
    first = shards[0].settings()
    seen: dict[int, RunFolder] = {}
    for shard in shards:
        settings = shard.settings()
        if not settings.get("shard"):
            raise UsageError(f"{shard.path} is not a shard: it was run without --shard.")
        if shard.path.resolve() == out.path.resolve():
            raise UsageError(f"{out.path} is one of the shards. Choose another --out.")
        index, count = settings["shard"]
        if (other := seen.setdefault(index, shard)) is not shard:
            raise UsageError(f"{other.path} and {shard.path} are both shard {index}/{count}.")
        if found := differences(first | {"shard": first["shard"][1]}, settings | {"shard": count}):
            raise UsageError(f"{shards[0].path} and {shard.path} are not shards of one run: {found}.")
    with out.claim(first | {"shard": None, "episodes": first["episodes_of_all_shards"]}):
        results = out.results()
        for shard in shards:
            for key, result in shard.results().items():
                if key not in results or not results[key].graded:
                    out.receive(result, shard.files_of(result))
                    results[key] = result
        out.rewrite(sorted(results.values(), key=lambda result: (result.trial, result.task, result.seed)))


def _line(result: Result) -> dict[str, Any]:
    return asdict(result) | {"format": FORMAT}


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """Describe the differences between two runs' settings that could change a grade."""
    found = list(_differences(old, new))
    return "; ".join(found[:4]) + ("; and more" if len(found) > 4 else "")


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            yield from _differences(old.get(key), new.get(key), f"{name}.{key}" if name else key)
    elif old != new and name not in _FREE_TO_CHANGE:
        yield f"{name} was {_brief(old)} and is now {_brief(new)}"


def _brief(value: Any) -> str:
    text = "not set" if value is None else json.dumps(value)
    return text if len(text) <= 70 else f"{text[:45]} … {text[-20:]}"
