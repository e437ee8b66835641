"""Snapshots of an episode. The task session is copied, and the browser is replayed from the journal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from webenv import actions
from webenv.browser.session import BrowserSession, Cookie, View
from webenv.browser.storage import filling_pages
from webenv.env.episode import Move, Step
from webenv.env.journal import Bookmark, Journal, JournalEntry
from webenv.env.observer import Observer
from webenv.env.options import Options
from webenv.env.task_episode import TaskEpisode
from webenv.env.task_session import TaskSession
from webenv.env.user_model import UserModel
from webenv.errors import EnvError, UsageError
from webenv.observation import TEXTS
from webenv.site import real_site_names, refuse_if_real
from webenv.world.recorder import Changeset

HISTORY_ENTRIES = 50
"""Chromium keeps so many in a tab."""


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
        await self._lead_browser(with_history=self.options.image == "window")
        return self.last

    async def step(self, action: Move) -> Step:
        # Chromium's history can be made only by going through it, so that waits until it is needed.
        if self._lacks_history and isinstance(action, actions.GoBack | actions.GoForward):
            self._opening = replace(self._opening, cookies=await self.browser.cookies())
            await self._lead_browser(with_history=True)
        return await super().step(action)

    async def _lead_browser(self, with_history: bool) -> None:
        for route in _routes(self.journal, 2 * HISTORY_ENTRIES if with_history else 1):
            if await self._replay(route) and not (with_history and self._lacks_history):
                return
        raise EnvError("The episode cannot be restored: the same actions led to another page this time.")

    async def _replay(self, route: Sequence[Bookmark]) -> bool:
        """Lead a clean browser through these entries of the journal. False if it ends up elsewhere."""
        self._observer = Observer(self.browser, self.options, self.session.instance.task.goal_images)
        self._lacks_history = is_shortcut = route[0].number > 0
        history: Sequence[int] = ()
        tape = self._sites.tape
        with tape.playing():
            entry = self.journal.read(route[0])
            view = replace(await self._open(entry, is_shortcut), notices=entry.view.notices, error=entry.view.error)
            step = Step(route[0].number, await self._observer.observe(self._goal, view, entry.notices), view, None)
            for entry in map(self.journal.read, route[1:]):
                assert entry.action
                tape.cue(entry.answers)
                step = await self._act(entry.action, entry.notices)
                # This is how a step shows that it went back further than the route does.
                if is_shortcut and (step.view.tabs, step.view.error) != (entry.view.tabs, entry.view.error):
                    return False
                if self._lacks_history and len(route) > HISTORY_ENTRIES:
                    # Once the route's first page has dropped out of a full history, so had all earlier ones.
                    before, history = history, await self.browser.history()
                    self._lacks_history = len(before) < HISTORY_ENTRIES or before[0] in history
        observation = step.observation if self.last.answer is None else self.unchanged(step.observation)
        if step.view.scroll != entry.view.scroll or any(observation[k] != self.last.observation[k] for k in TEXTS):
            return False
        if is_shortcut and step.view.storage != entry.view.storage:
            return False
        self.last = replace(self.last, observation=observation, view=step.view)
        self.journal = replace(self.journal, document=step.view.document or self.journal.document)
        return True

    async def _open(self, entry: JournalEntry, is_checkpoint: bool) -> View:
        if not is_checkpoint:
            self._sites.tape.cue(entry.answers)
            return await self.browser.start(self._opening)
        pages = filling_pages(entry.view.storage_at_load or {})
        self._sites.tape.cue([*pages, *entry.loading])
        opening = replace(self._opening, urls=[entry.url], downloads=entry.downloads, clipboard=entry.clipboard)
        return await self.browser.start(replace(opening, by_way_of=[url for url, _ in pages]))


def _routes(journal: Journal, checkpoints: int) -> Iterator[Sequence[Bookmark]]:
    """Ever longer ends of a journal. The first has this many checkpoints, and the last is the whole."""
    route: list[Bookmark] = []
    passed = 0
    for bookmark in journal.backwards():
        route.append(bookmark)
        passed += bookmark.is_checkpoint
        if passed == checkpoints or bookmark.number == 0:
            yield route[::-1]
            checkpoints *= 3
