"""The Gymnasium environments: synchronous fronts on an episode. Making one starts nothing."""

import os
import weakref
from collections.abc import Coroutine, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle

from webenv import loop, registry
from webenv.browser.session import Session
from webenv.episode import Episode, Step, TaskEpisode
from webenv.errors import EnvError, UsageError, unknown
from webenv.instance import Instance, instantiate
from webenv.observation import Observation
from webenv.options import Options
from webenv.outcome import Outcome
from webenv.proxy import Origin, RemoteSites
from webenv.spaces import AnyText
from webenv.suites import load_suite
from webenv.task import Template

Result = TypeVar("Result")
Info = dict[str, Any]

DEFAULT_SUITE = "smoke"
MAX_FILE_BYTES = 50 * 2**20
_HARMLESS_ACTIONS = ("scroll [down]", "scroll [up]", "tab_focus [0]", "press [Escape]")
_DRAWN_SEEDS = 10**6


class BrowserEnv(gymnasium.Env[Observation, str]):
    """What the two envs share."""

    metadata: dict[str, Any] = {"render_modes": []}  # noqa: RUF012
    _FIXED_CLOCK: bool

    def __init__(self, options: dict[str, Any]) -> None:
        if options.pop("render_mode", None) is not None:
            raise UsageError('There are no render modes. Pass image="screenshot", or headless=False to watch.')
        self.options = Options.read(options)
        spaces: dict[str, gymnasium.Space[Any]] = {key: AnyText() for key in ("goal", "url", "tabs", "text", "error")}
        if self.options.image:
            width, height = self.options.viewport
            spaces["image"] = gymnasium.spaces.Box(0, 255, (height, width, 3), np.uint8)
        self.observation_space = gymnasium.spaces.Dict(spaces)
        self.action_space = AnyText(_HARMLESS_ACTIONS)
        self._session: Session | None = None
        self._owner = os.getpid()
        self._episode: Episode | None = None
        self._info: Info = {}

    def step(self, action: str) -> tuple[Observation, float, bool, bool, Info]:
        episode = self._current()
        if episode.last.end:
            over = {**episode.last.observation, "error": "The episode is over, so nothing was done. Call reset."}
            _, _, terminated, truncated, info = self._result(episode.last)
            return over, 0.0, terminated, truncated, info
        return self._result(self._run(episode.step(action)))

    def screenshot(self) -> bytes:
        """The viewport as a JPEG."""
        return self._run(self._current().session.screenshot())

    @property
    def browser_version(self) -> str:
        return self._current().session.browser_version

    def close(self) -> None:
        self._disown_if_forked()
        episode, self._episode = self._episode, None
        if self._session:
            self._session = None
            self._finalizer()
        if episode:
            episode.close()

    def _begin(
        self, episode: Episode, opening: Coroutine[Any, Any, Observation], info: Info
    ) -> tuple[Observation, Info]:
        previous, self._episode, self._info = self._episode, episode, info
        try:
            return dict(self._run(opening)), dict(info)
        finally:
            if previous:
                previous.close()

    def _open_session(self) -> Session:
        self._disown_if_forked()
        if self._session is None:
            self._session = Session(self.options, self._FIXED_CLOCK)
            self._finalizer = weakref.finalize(self, _close, self._session, self._owner)
        return self._session

    def _disown_if_forked(self) -> None:
        if self._owner != os.getpid():
            self._owner, self._session, self._episode = os.getpid(), None, None

    def _current(self) -> Episode:
        self._disown_if_forked()
        if self._episode is None:
            raise EnvError("There is no episode under way. Call reset.")
        return self._episode

    def _run(self, coroutine: Coroutine[Any, Any, Result]) -> Result:
        try:
            return loop.run(coroutine)
        except BaseException:
            # Nobody knows how far it got, so the episode can no longer be graded.
            self._episode = None
            raise

    def _result(self, step: Step) -> tuple[Observation, float, bool, bool, Info]:
        info = dict(self._info)
        if step.end:
            info["end"] = step.end
        if step.verdict:
            info["verdict"] = step.verdict.as_dict()
        reward = float(bool(step.verdict and step.verdict.success))
        return dict(step.observation), reward, step.end == "stopped", step.end == "out_of_steps", info


def _close(session: Session, owner: int) -> None:
    if owner == os.getpid():
        loop.finish(session.close())


class TaskEnv(BrowserEnv, EzPickle):
    """`webenv/Task-v0`: graded tasks, each in a private world. Give `task` (one or several) or `suite`."""

    _FIXED_CLOCK = True

    def __init__(
        self,
        task: str | Template | Sequence[str | Template] | None = None,
        suite: str | None = None,
        world_seed: int = 0,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, task, suite, world_seed, **options)
        super().__init__(options)
        if task is not None and suite is not None:
            raise UsageError("Give either task or suite, not both.")
        self.world_seed = world_seed
        names = [task] if isinstance(task, str | Template) else task
        if names is not None and not names:
            raise UsageError("The list of tasks is empty.")
        self._templates = [registry.template(name) for name in names or ()]
        self._suite = None if names else load_suite(suite or DEFAULT_SUITE, world_seed=world_seed)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        """Start instance `seed` of the task, or with a suite its episode number `seed`."""
        super().reset(seed=seed)
        for name in options or {}:
            if name != "task":
                raise unknown("reset option", name, ["task"])
        template, seed = self._draw(seed, (options or {}).get("task"))
        episode = TaskEpisode(self._open_session(), self.options, instantiate(template, seed, self.world_seed))
        return self._begin(episode, episode.start(), {"task": template.id, "seed": seed})

    @property
    def instance(self) -> Instance:
        """The task and its world. It holds the answers, so it is not for an agent's eyes."""
        return self._task_episode().instance

    def outcome(self, answer: str | None = None) -> Outcome:
        """What the checks would see if the agent stopped now with this answer."""
        return self._run(self._task_episode().outcome(answer))

    def evaluate(self) -> dict[str, Any]:
        """The verdict, for a wrapper that ends episodes itself. After the last step it no longer changes."""
        episode = self._task_episode()
        return (episode.last.verdict or self._run(episode.evaluate())).as_dict()

    def _draw(self, seed: int | None, chosen: str | Template | None) -> tuple[Template, int]:
        number = int(self.np_random.integers(_DRAWN_SEEDS)) if seed is None else seed
        if chosen is not None:
            return registry.template(chosen), number
        if self._suite:
            name, number = self._suite.draw(number)
            return registry.template(name), number
        return self._templates[int(self.np_random.integers(len(self._templates)))], number

    def _task_episode(self) -> TaskEpisode:
        episode = self._current()
        assert isinstance(episode, TaskEpisode)
        return episode


class OpenEnv(BrowserEnv, EzPickle):
    """`webenv/Open-v0`: any site, ungraded. It reaches the start URL's origin and those in `allow`."""

    _FIXED_CLOCK = False

    def __init__(
        self,
        start_url: str = "about:blank",
        goal: str = "",
        allow: Iterable[str] | str = (),
        files: Iterable[str | Path] | str | Path = (),
        **options: Any,
    ) -> None:
        urls = [allow] if isinstance(allow, str) else list(allow)
        paths = [files] if isinstance(files, str | Path) else list(files)
        EzPickle.__init__(self, start_url, goal, urls, paths, **options)
        super().__init__(options)
        self.start_url, self.goal = start_url, goal
        self._origins = [_origin(url) for url in (*urls, start_url) if url != "about:blank"]
        self._files = _read_files(paths)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        if options:
            raise UsageError("Open-v0 takes no reset options.")
        episode = Episode(self._open_session(), self.options, self.goal, self.options.max_steps)
        opening = episode.open(RemoteSites(self._origins), [self.start_url], self._files)
        return self._begin(episode, opening, {"task": "open", "seed": seed or 0})


def _origin(url: str) -> Origin:
    origin = Origin.of(url)
    if origin is None:
        raise UsageError(f"{url!r} is not an http or https URL, such as http://localhost:8000.")
    return origin


def _read_files(paths: Iterable[str | Path]) -> dict[str, bytes]:
    files = {}
    for path in map(Path, paths):
        if not path.is_file():
            raise UsageError(f"There is no file {path} to upload.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is over the limit of {MAX_FILE_BYTES // 2**20} MB for an upload.")
        if path.name in files:
            raise UsageError(f"Two files to upload are named {path.name}. `upload` tells them apart by name.")
        files[path.name] = path.read_bytes()
    return files
