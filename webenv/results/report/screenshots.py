"""Makes the screenshots that a run did not record, by replaying its actions. No grade is read or written."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from typing import Any

from webenv import actions, registry
from webenv.env.gym_envs import TaskEnv
from webenv.env.options import Options
from webenv.errors import EnvError, UsageError
from webenv.results.report.viewer import (
    errand_by_line,
    errands_of,
    replayed_file,
    save_views,
    trace_with_replayed_views,
)
from webenv.results.shifts import size_of
from webenv.run import Job, Result, RunFolder, Settings, observation_hash
from webenv.run.errors import EpisodeAborted
from webenv.run.recording import Recording
from webenv.run.replay import replay
from webenv.run.storage import StorageError, writing
from webenv.site import refuse_if_real
from webenv.task import Template

Line = Mapping[str, Any]
_SETTINGS = Settings(agent="replay", screenshots=False)
MOST_OF_A_SHIFT = 300
"""A shift of more steps gets at most this many screenshots, of its failed errands, unless others are asked for."""
_STEPS_PER_REPORT = 250
OnProgress = Callable[[Result, int, int], None]
"""Is told the episode, the step that its replay has reached, and the step to which it must go."""


@dataclass
class ScreenshotsMade:
    """How far a replay got with one episode's missing screenshots."""

    result: Result
    made: int = 0
    left_out: int = 0
    """How many were not made because the shift is long."""
    problem: str = ""
    """Why some screenshots are still missing."""


def make_screenshots(
    folder: RunFolder,
    tasks: Sequence[str] = (),
    seeds: Collection[int] = (),
    steps: range | None = None,
    on_progress: OnProgress = lambda result, step, last: None,
) -> Iterator[ScreenshotsMade]:
    """Replay each episode that lacks a screenshot, as far as the last that is wanted.

    Args:
        folder: The run.
        tasks, seeds: If given, the only templates and seeds to do it for.
        steps: The steps whose screenshots are wanted. The page at the end counts as one more step.
        on_progress: Called now and then during a long replay.
    """
    if folder.settings().get("track") == "own-browser":
        raise UsageError(f"The agent of {folder.path} used its own browser, so there are no actions to replay.")
    results = folder.results().values()
    named = {registry.template(source).id: source for source in tasks}
    if unknown := sorted(named.keys() - {result.task for result in results}):
        raise UsageError(f"{folder.path} has no episode of {unknown[0]}.")
    chosen = [result for result in results if not named or result.task in named]
    if absent := sorted(set(seeds) - {result.seed for result in chosen}):
        raise UsageError(f"{folder.path} has no episode{' of these tasks' if named else ''} with seed {absent[0]}.")
    with _Replayer(folder, named, on_progress) as replayer:
        for result in chosen:
            if (not seeds or result.seed in seeds) and (outcome := replayer.fill_in(result, steps)):
                yield outcome


def _wanted(result: Result, lines: Sequence[dict[str, Any]], steps: range | None) -> Collection[int]:
    """The indexes of the lines that should have a screenshot."""
    if steps is not None:
        return {index for index, line in enumerate(lines) if line.get("step", result.steps + 1) in steps}
    if not size_of(result.task) or result.steps <= MOST_OF_A_SHIFT:
        return range(len(lines))
    errands = errands_of(lines)
    failed = sorted(index for index, errand in errand_by_line(lines).items() if not errands[errand]["success"])
    return set(failed[:MOST_OF_A_SHIFT])


class _Replayer(ExitStack):
    def __init__(self, folder: RunFolder, sources: Mapping[str, str], on_progress: OnProgress) -> None:
        super().__init__()
        self._folder = folder
        self._sources = sources
        self._on_progress = on_progress
        self._envs: dict[str, TaskEnv] = {}

    def fill_in(self, result: Result, steps: range | None) -> ScreenshotsMade | None:
        """Make an episode's missing screenshots. None if it lacks none."""
        outcome = ScreenshotsMade(result)
        views: dict[int, Line] = {}
        try:
            lines = trace_with_replayed_views(self._folder, result)
            lacking = {index for index, line in enumerate(lines) if self._lacks_picture(line)}
            missing = lacking.intersection(_wanted(result, lines, steps))
            outcome.left_out = len(lacking - missing) if steps is None else 0
            if not missing:
                return outcome if outcome.left_out else None
            views = {index: _kept(line) for index, line in enumerate(lines) if line.get("replayed")}
            self._play(outcome, lines[: max(missing) + 1], missing, views)
        except StorageError:
            raise
        except EpisodeAborted as fault:
            outcome.problem = str(fault.cause)
        except (UsageError, EnvError) as error:
            outcome.problem = str(error)
        except KeyError as error:
            outcome.problem = f"Its trace is damaged: it lacks {error}."
        finally:  # After Ctrl-C too, since a long replay has much to lose.
            if views:
                save_views(self._folder, result, views)
        return outcome

    def _play(self, outcome: ScreenshotsMade, lines: Sequence[Line], missing: set[int], views: dict[int, Line]) -> None:
        """Add to `views` up to the first page that is not the recorded one."""
        start = lines[0]
        result = outcome.result
        source = self._source(result)
        env = self._env(registry.template(source), start)
        recording = Recording(env, Job(source, result.task, start["seed"], result.trial), _SETTINGS, folder=None)
        for index, observation in replay(recording, lines):
            line = lines[index]
            if observation_hash(observation) != line["observation_hash"]:
                views[index] = {"observation_hash": line["observation_hash"], "drifted": True}
                outcome.problem = _drift(line, start["browser"], env.browser_version)
                return
            if recording.steps and recording.steps % _STEPS_PER_REPORT == 0:
                self._on_progress(result, recording.steps, lines[-1].get("step", result.steps))
            if index in missing:
                views[index] = self._view(recording, result, index, line)
                outcome.made += 1
            if line is lines[-1]:
                return

    def _view(self, recording: Recording, result: Result, index: int, line: Line) -> Line:
        path = replayed_file(self._folder, result).with_name(f"replayed-{index:03}.jpg")
        picture = recording.env.screenshot()
        with writing(path):
            path.write_bytes(picture)
        element = getattr(actions.parse(line.get("action", "")), "id", None)
        return {
            "observation_hash": line["observation_hash"],
            "screenshot": path.relative_to(self._folder.path).as_posix(),
            "target": None if element is None else recording.box_of(element),
        }

    def _lacks_picture(self, line: Line) -> bool:
        name = line.get("screenshot")
        return "observation_hash" in line and not (name and (self._folder.path / name).is_file())

    def _source(self, result: Result) -> str:
        # A folder may be a stranger's, so its task is only ever an id, and never the name of code to import.
        source = self._sources.get(result.task) or _installed(result.task).id
        template = registry.template(source)
        real = set(self._folder.settings().get("applications", ()))
        refuse_if_real(real.intersection(template.sites), "only the run itself can take screenshots")
        if template.version != result.version:
            raise UsageError(f"It ran version {result.version} of the task, and {template.version} is installed.")
        return source

    def _env(self, template: Template, start: Line) -> TaskEnv:
        """An env with a trace's options. Each stays open to the end, since Chromium stops with the last of them."""
        options = Options.read(start["options"])  # It refuses the env's other arguments, of which `suite` names code.
        arguments = {**asdict(options), "world_seed": start["world_seed"], "headless": True}
        if (key := repr(arguments)) not in self._envs:
            self._envs[key] = TaskEnv(template, **arguments)
            self.callback(self._envs[key].close)
        return self._envs[key]


def _installed(task: str) -> Template:
    if size_of(task):  # Shifts are made on demand, and so are not listed.
        return registry.template(task)
    for template in registry.templates(task.partition(".")[0]):
        if template.id == task:
            return template
    raise UsageError("Its template is not installed. If it is in a file, add --task FILE.py:NAME.")


def _kept(line: Line) -> Line:
    return {key: line[key] for key in ("observation_hash", "screenshot", "target", "drifted")}


def _drift(line: Line, recorded: str | None, current: str) -> str:
    where = f"before step {line['step']}" if line["kind"] == "step" else "at the end"
    browsers = "" if recorded == current else f" It was run in Chromium {recorded}, and this is {current}."
    return f"The replay drifted: the page {where} is not the one recorded.{browsers}"
