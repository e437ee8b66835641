"""What every env wraps: one browser session, in which episodes follow each other."""

import asyncio
import os
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from dataclasses import fields, replace
from typing import Any, Generic, TypeVar

from gymnasium.error import ResetNeeded

from webenv import actions
from webenv._support import loop
from webenv.browser.session import BrowserSession
from webenv.browser.settings import BrowserSettings
from webenv.env.batch import Actions, Batch
from webenv.env.episode import Episode, Step
from webenv.env.options import Options
from webenv.env.snapshot import RestoredEpisode, Snapshot
from webenv.env.task_episode import TaskEpisode
from webenv.env.task_session import TaskSession
from webenv.env.user_model import UserModel
from webenv.errors import EnvError, UsageError
from webenv.observation import Observation
from webenv.task.instance import Instance

Result = TypeVar("Result")
EpisodeType = TypeVar("EpisodeType", bound=Episode)
Info = dict[str, Any]
Transition = tuple[Observation, float, bool, bool, Info]


class NoEpisode(EnvError, ResetNeeded):
    """No episode is under way. It is also the `ResetNeeded` that Gymnasium's own wrapper would raise."""


class EpisodeHost(Generic[EpisodeType]):
    """Owns one browser session and runs episodes in it, one call at a time.

    Its coroutines must run on webenv's own loop. From elsewhere, hand them to `run` or `wait_for`.

    Args:
        options: The env's options.
        fixed_clock: Whether pages see the logical clock of our own sites, and not the real time.
    """

    _browser: BrowserSession | None
    _episode: EpisodeType | None
    _unclosed: EpisodeType | None
    """The last episode to begin. It outlasts a fault, so that its world is closed all the same, and on the loop."""
    _running_call: asyncio.Timeout | None

    def __init__(self, options: Options, *, fixed_clock: bool = False) -> None:
        self.options = options
        self._fixed_clock = fixed_clock
        self._forget()

    def run(self, coroutine: Coroutine[Any, Any, Result]) -> Result:
        """Run one of the host's coroutines from synchronous code. Ctrl-C ends the episode."""
        try:
            return loop.run(coroutine)
        except KeyboardInterrupt:
            self._episode = None
            raise

    async def wait_for(self, coroutine: Coroutine[Any, Any, Result]) -> Result:
        """Run one of the host's coroutines from another event loop. Cancelling it ends the episode."""
        try:
            return await asyncio.wrap_future(loop.submit(coroutine))
        except asyncio.CancelledError:
            self._episode = None
            raise

    @property
    def episode(self) -> EpisodeType:
        self._disown_if_forked()
        if self._episode is None:
            raise NoEpisode("There is no episode under way. Call reset.")
        return self._episode

    @property
    def is_open(self) -> bool:
        return self._browser is not None and self._owner == os.getpid()

    async def begin(self, make: Callable[[BrowserSession], EpisodeType]) -> tuple[Observation, Info]:
        """Replace the episode with a new one, and start that."""
        async with self._exclusive():
            if self._browser is None:
                self._browser = BrowserSession(_browser_settings(self.options), self._fixed_clock)
                self._finalizer = weakref.finalize(self, _close, self._browser, self._owner)
            episode = make(self._browser)
            previous = self._unclosed
            self._episode = self._unclosed = episode
            try:
                observation, *_, info = _transition(await episode.start(), episode.info)
                return observation, info
            finally:
                if previous:
                    previous.close()

    async def step(self, action: Actions) -> Transition:
        async with self._exclusive():
            episode = self.episode
            if episode.last.end:
                observation, _, terminated, truncated, info = _transition(episode.last, episode.info)
                over = {"error": "The episode is over, so nothing was done. Call reset."}
                return episode.unchanged(observation) | over, 0.0, terminated, truncated, info
            paid = episode.last.paid
            batch = Batch(action, self.options)
            batch.begin(await episode.browser.identify(batch.ids))
            for text in batch:
                if not batch.refuses(await episode.browser.identify(batch.next_ids)):
                    step = await episode.step(actions.parse(text))
                    batch.add(step.observation, is_over=bool(step.end))
            whole = replace(episode.last, observation=batch.observation, reward=episode.last.paid - paid)
            return _transition(whole, episode.info)

    async def call(self, function: Callable[[EpisodeType], Awaitable[Result]]) -> Result:
        """Call a function with the episode, between its steps."""
        async with self._exclusive():
            return await function(self.episode)

    async def close(self) -> None:
        """Close the browser and the episode. A call that is under way elsewhere ends with `EnvError`."""
        self._disown_if_forked()
        if self._running_call and not self._running_call.expired():
            self._running_call.reschedule(0)
        async with self._exclusive(interruptible=False):
            episode = self._unclosed
            browser = self._browser
            self._episode = self._unclosed = self._browser = None
            if browser:
                self._finalizer.detach()
                await browser.close()
            if episode:
                episode.close()

    @asynccontextmanager
    async def _exclusive(self, interruptible: bool = True) -> AsyncIterator[None]:
        self._disown_if_forked()
        async with self._lock:
            try:
                async with (call := asyncio.timeout(None)):
                    self._running_call = call if interruptible else None
                    yield
            except UsageError:
                raise
            except BaseException as error:
                # Nobody knows how far it got, so the episode can no longer be graded.
                self._episode = None
                if isinstance(error, TimeoutError) and call.expired():
                    raise EnvError("The env was closed meanwhile.") from None
                raise
            finally:
                self._running_call = None

    def _disown_if_forked(self) -> None:
        if self._owner != os.getpid():
            self._forget()

    def _forget(self) -> None:
        self._owner = os.getpid()
        self._lock = asyncio.Lock()
        self._browser = self._episode = self._unclosed = self._running_call = None


class TaskHost(EpisodeHost[TaskEpisode]):
    """The host of graded episodes, which begin from an instance or from a snapshot."""

    def __init__(self, options: Options) -> None:
        super().__init__(options, fixed_clock=True)
        self.user_model = UserModel(options.user_model) if options.user_model else None

    def use_recorded_replies(self, replies: Iterable[str]) -> None:
        if self.options.user_model:
            self.user_model = UserModel(self.options.user_model, replies)

    async def begin_task(self, instance: Instance) -> tuple[Observation, Info]:
        def make(browser: BrowserSession) -> TaskEpisode:
            return TaskEpisode(browser, self.options, TaskSession(instance, self.options, self.user_model))

        return await self.begin(make)

    async def restore(self, snapshot: Snapshot) -> Observation:
        if not isinstance(snapshot, Snapshot):
            raise UsageError(f"restore takes what snapshot() returned, not {type(snapshot).__name__}.")
        snapshot.check_fits(self.options)
        await self.begin(lambda browser: RestoredEpisode(browser, snapshot, self.user_model))
        return self.episode.whole_observation()


def _transition(step: Step, episode_info: Info) -> Transition:
    info = episode_info | {"steps_left": step.steps_left}
    if step.end:
        info["end"] = step.end
    if step.model_reply is not None:
        info["reply"] = step.model_reply
    if step.verdict:
        info["verdict"] = step.verdict.as_dict()
    return dict(step.observation), step.reward, step.end == "stopped", step.end == "out_of_steps", info


def _browser_settings(options: Options) -> BrowserSettings:
    return BrowserSettings(**{field.name: getattr(options, field.name) for field in fields(BrowserSettings)})


def _close(browser: BrowserSession, owner: int) -> None:
    if owner == os.getpid():
        loop.finish(browser.close())
