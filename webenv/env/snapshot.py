"""Snapshots of an episode. The task session is copied, and the browser is replayed from the journal."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from webenv import actions
from webenv.browser.session import BrowserSession, Cookie
from webenv.env.episode import Move, Step
from webenv.env.journal import Journal
from webenv.env.observer import Observer
from webenv.env.options import Options
from webenv.env.task_episode import TaskEpisode
from webenv.env.task_session import TaskSession
from webenv.env.user_model import UserModel
from webenv.errors import EnvError, UsageError
from webenv.observation import TEXTS
from webenv.site import real_site_names, refuse_if_real
from webenv.world.recorder import Changeset


@dataclass(frozen=True, kw_only=True, eq=False)
class Snapshot:
    """An episode at one moment. It holds the task's answers, so an agent must not look inside."""

    steps: int
    options: Options = field(repr=False)
    session: TaskSession = field(repr=False)
    changesets: Mapping[str, Changeset] = field(repr=False)
    cookies: Sequence[Cookie] = field(repr=False)
    journal: Journal = field(repr=False)
    last: Step = field(repr=False)

    @classmethod
    async def of(cls, episode: TaskEpisode) -> "Snapshot":
        refuse_if_real(real_site_names(episode.session.instance.sites), "its episodes have no snapshots")
        episode.check_replayable()
        cookies = await episode.browser.cookies()
        last = episode.last
        texts = {key: last.observation[key] for key in TEXTS}
        return cls(
            steps=last.number,
            options=episode.options,
            session=episode.session.fork(),
            changesets=episode.session.world.changesets(),
            cookies=cookies,
            journal=episode.journal,
            last=replace(last, observation=texts, view=replace(last.view, lines=()), model_reply=None),
        )

    def check_fits(self, options: Options) -> None:
        ours = asdict(self.options)
        theirs = asdict(options)
        for name in ours.keys() - {"headless"}:
            if ours[name] != theirs[name]:
                raise UsageError(f"The snapshot was taken with {name}={ours[name]!r}; this env has {theirs[name]!r}.")

    def __deepcopy__(self, memo: object) -> "Snapshot":
        return self  # Nothing changes it.

    def __reduce__(self) -> Any:
        raise UsageError("A snapshot cannot leave its process. There, reset with the same seed and repeat the actions.")


class RestoredEpisode(TaskEpisode):
    """An episode that goes on from a snapshot. Its browser is replayed on recorded answers, which changes no grade."""

    def __init__(self, browser: BrowserSession, snapshot: Snapshot, user_model: UserModel | None) -> None:
        session = snapshot.session.fork(user_model)
        session.world.start_recording(snapshot.changesets)
        super().__init__(browser, snapshot.options, session)
        self.info["restored"] = True
        self.journal = snapshot.journal
        self.last = snapshot.last
        self._opening = replace(self._opening, cookies=snapshot.cookies)
        self._lacks_history = False

    async def start(self) -> Step:
        # A window has more ways to go back than the two actions for which `step` makes up the history.
        shortcut = 0 if self.options.image == "window" else self.journal.shortcut
        if not (shortcut and await self._replay(shortcut)):
            await self._replay_all()
        return self.last

    async def step(self, action: Move) -> Step:
        # Chromium's history can be made only by going through it, so that waits until it is needed.
        if self._lacks_history and isinstance(action, actions.GoBack | actions.GoForward):
            self._opening = replace(self._opening, cookies=await self.browser.cookies())
            await self._replay_all()
        return await super().step(action)

    async def _replay_all(self) -> None:
        if not self.journal.entries or not await self._replay(0):
            raise EnvError("The episode cannot be restored: the same actions led to another page this time.")

    async def _replay(self, first: int) -> bool:
        """Lead a clean browser through the journal from this entry on. False if it ends up elsewhere."""
        entry, *rest = self.journal.entries[first:]
        opening = self._opening
        if first:
            opening = replace(opening, urls=[entry.url], downloads=entry.downloads, clipboard=entry.clipboard)
        self._observer = Observer(self.browser, self.options, self.session.instance.task.goal_images)
        self._lacks_history = first > 0
        tape = self._sites.tape
        with tape.playing():
            tape.cue(entry.loading if first else entry.answers)
            view = replace(await self.browser.start(opening), notices=entry.view.notices, error=entry.view.error)
            step = Step(first, await self._observer.observe(self._goal, view, entry.notices), view, None)
            for entry in rest:
                assert entry.action
                tape.cue(entry.answers)
                step = await self._act(entry.action, entry.notices)
        observation = step.observation if self.last.answer is None else self.unchanged(step.observation)
        if step.view.scroll != entry.view.scroll or any(observation[k] != self.last.observation[k] for k in TEXTS):
            return False
        self.last = replace(self.last, observation=observation, view=step.view)
        self.journal = replace(self.journal, document=step.view.document or self.journal.document)
        return True
