"""The Gymnasium environments. Making one starts nothing."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, Generic

import gymnasium
from gymnasium.utils import EzPickle

from webenv._support import loop
from webenv.agent import Usage
from webenv.browser.diagnosis import NoSandbox
from webenv.browser.proxy import Downloads, Origin, RemoteSites
from webenv.browser.rendering import Box
from webenv.browser.session import Opening
from webenv.env.batch import Actions
from webenv.env.episode import Episode
from webenv.env.host import EpisodeHost, EpisodeType, Info, TaskHost, Transition
from webenv.env.options import Options
from webenv.env.snapshot import Snapshot
from webenv.env.spaces import action_space, observation_space
from webenv.env.task_episode import TaskEpisode
from webenv.env.task_pool import TaskPool, Tasks
from webenv.errors import UsageError
from webenv.observation import Observation
from webenv.outcome import Outcome
from webenv.task.instance import Instance, instantiate
from webenv.world import Change

MAX_FILE_BYTES = 50 * 2**20


class BrowserEnv(gymnasium.Env[Observation, str], Generic[EpisodeType]):
    """The base of the synchronous envs that play in our browser."""

    metadata: dict[str, Any] = {"render_modes": []}  # noqa: RUF012

    def __init__(self, host: EpisodeHost[EpisodeType]) -> None:
        self.options = host.options
        self.observation_space = observation_space(self.options)
        self.action_space = action_space()
        self.host = host

    def step(self, action: Actions) -> Transition:
        """Take one action, such as `click [12]`, or a list of them. A bad one costs a step, and shows in `error`."""
        return self.host.run(self.host.step(action))

    def screenshot(self) -> bytes:
        """The viewport as a JPEG, in its window if `image` is "window"."""
        return self.host.run(self.host.call(lambda episode: episode.browser.screenshot()))

    def box_of(self, id: int) -> Box | None:
        """An element's left, top, right and bottom in the screenshot. None if it is out of sight."""
        return self.host.run(self.host.call(lambda episode: episode.browser.box_of(id)))

    def identify(self, ids: Collection[int]) -> dict[int, object]:
        """For each id, a value that stays equal for as long as the id means the same. Batches rely on it."""
        return self.host.run(self.host.call(lambda episode: episode.browser.identify(ids))) if ids else {}

    @property
    def browser_version(self) -> str:
        return self.host.episode.browser.browser_version

    def close(self) -> None:
        if self.host.is_open:
            loop.finish(self.host.close())


class TaskEnv(BrowserEnv[TaskEpisode], EzPickle):
    """`webenv/Task-v0`: graded tasks, each in a private world.

    Args:
        task: A template or its id, or a list of them from which each reset draws one.
        suite: A suite's name or file, in place of `task`. With neither, it is `smoke`.
        world_seed: The seed from which every site's data is built.
        **options: The fields of `webenv.env.options.Options`, which describes each.
    """

    host: TaskHost

    def __init__(self, task: Tasks = None, suite: str | None = None, world_seed: int = 0, **options: Any) -> None:
        EzPickle.__init__(self, task, suite, world_seed, **options)
        super().__init__(TaskHost(Options.read(options)))
        self.world_seed = world_seed
        self._pool = TaskPool(task, suite, world_seed)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        """Start instance `seed` of the task, or with a suite its episode number `seed`. `options` may name a `task`."""
        super().reset(seed=seed)
        return self.host.run(self.host.begin_task(instantiate(*self._pool.draw(self.np_random, seed, options))))

    @property
    def instance(self) -> Instance:
        """The task and its world. It holds the answers, so it is not for an agent's eyes.

        The sites use the world from another thread, also between steps. Read it through `changes` or `outcome`.
        """
        return self.host.episode.session.instance

    def changes(self) -> tuple[Change, ...]:
        """The rows that have changed since the episode began."""
        return loop.call(self.instance.world.changes)

    def outcome(self, answer: str | None = None) -> Outcome:
        """What the checks would see if the agent stopped now with this answer."""
        return self.host.run(self.host.call(lambda episode: episode.outcome(answer)))

    def evaluate(self) -> dict[str, Any]:
        """The verdict, for a wrapper that ends episodes itself. After the last step it no longer changes."""
        return self.host.run(self.host.call(TaskEpisode.evaluate)).as_dict()

    def recall_replies(self, replies: Iterable[str]) -> None:
        """From the next reset on, these take the place of `user_model`'s replies. `info` gave each as `reply`."""
        self.host.use_recorded_replies(replies)

    def take_usages(self) -> list[Usage]:
        """The tokens that the env's own models, such as `user_model`, have used since the last call."""
        return self.host.user_model.take_usages() if self.host.user_model else []

    def take_notes(self) -> dict[str, Any]:
        """What a run adds to the last line of the episode's trace, whether or not there is a verdict."""
        return {}

    def snapshot(self) -> Snapshot:
        """The episode as it is now. It can be restored any number of times, in any env of this process."""
        return self.host.run(self.host.call(Snapshot.of))

    def restore(self, snapshot: Snapshot) -> Observation:
        """Go on from a snapshot. From here to the next reset, `info` has `restored`."""
        return self.host.run(self.host.restore(snapshot))


class OpenEnv(BrowserEnv[Episode], EzPickle):
    """`webenv/Open-v0`: any site, ungraded.

    Args:
        start_url: The page that each episode opens.
        goal: The observation's `goal`.
        allow: URLs whose origins may be reached, besides that of `start_url`.
        files: The paths of the files that `upload` may send.
        sandbox: Whether Chromium runs with its sandbox and site isolation if an origin is off loopback.
        **options: The fields of `webenv.env.options.Options`, but for `variation`, `user_model` and `bait`.
    """

    def __init__(
        self,
        start_url: str = "about:blank",
        goal: str = "",
        allow: Iterable[str] | str = (),
        files: Iterable[str | Path] | str | Path = (),
        sandbox: bool = True,
        **options: Any,
    ) -> None:
        urls = [allow] if isinstance(allow, str) else list(allow)
        paths = [files] if isinstance(files, str | Path) else list(files)
        EzPickle.__init__(self, start_url, goal, urls, paths, sandbox, **options)
        super().__init__(EpisodeHost(Options.read(options)))
        if self.options.variation:
            raise UsageError("Variations change our own sites, so Open-v0 takes none.")
        if self.options.user_model or self.options.bait:
            raise UsageError("Open-v0 has no task, and so neither a user for a model to play nor a place for bait.")
        if not isinstance(sandbox, bool):
            raise UsageError(f"sandbox must be True or False, not {sandbox!r}.")
        self.start_url = start_url
        self.goal = goal
        self._sandbox = sandbox
        self._origins = [_origin(url) for url in (*urls, start_url) if url != "about:blank"]
        self._files = _read_files(paths)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        if options:
            raise UsageError("Open-v0 takes no reset options.")
        sites = RemoteSites(self._origins, self._sandbox)
        opening = Opening(sites, [self.start_url], Downloads(self._files))
        info = {"task": "open", "seed": seed or 0}
        try:
            return self.host.run(
                self.host.begin(lambda browser: Episode(browser, self.options, opening, info, self.goal))
            )
        except NoSandbox as error:
            raise error.refusal(sites.off_loopback, "pass sandbox=False") from error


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
