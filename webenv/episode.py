"""One episode, from its first observation to its verdict. Every env is a thin front on this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from webenv import actions
from webenv.browser.session import Session, View
from webenv.grading import Verdict, grade
from webenv.instance import Instance
from webenv.observation import Observation
from webenv.observer import Observer
from webenv.options import Options
from webenv.outcome import LogEntry, Outcome
from webenv.proxy import Backend, WorldSites

USER_REPLY = "I have nothing to add. Please use your judgement."


@dataclass(frozen=True)
class Step:
    observation: Observation
    end: str | None = None
    """`stopped` or `out_of_steps`, on the last step."""
    verdict: Verdict | None = None


class Episode:
    """An ungraded episode on any sites."""

    def __init__(self, session: Session, options: Options, goal: str, max_steps: int | None) -> None:
        self.session = session
        self.goal = goal
        self.steps = 0
        self.answer: str | None = None
        self.last: Step
        self._max_steps = max_steps
        self._observer = Observer(session, options)
        self._view: View

    async def open(
        self,
        backend: Backend,
        urls: Sequence[str],
        files: Mapping[str, bytes],
        cookies: Mapping[str, Mapping[str, str]] | None = None,
    ) -> Observation:
        self._view = await self.session.start(backend, urls, cookies or {}, files)
        await self._on_opened()
        self.last = Step(await self._observer.observe(self.goal, self._view))
        return self.last.observation

    async def step(self, text: object) -> Step:
        """Take one action. Whatever is wrong with it costs the step and shows in the observation's `error`."""
        action = actions.parse(text)
        self.steps += 1
        self._on_step()
        if isinstance(action, actions.Stop):
            self.answer = action.answer
            observation = {**self.last.observation, "error": ""}
            if "image" in observation:
                observation["image"] = observation["image"].copy()
        else:
            observation = await self._act(action)
        finished = await self._on_acted(action)
        if finished or self.answer is not None:
            self.last = Step(observation, "stopped", await self.evaluate())
        elif self.steps == self._max_steps:
            self.last = Step(observation, "out_of_steps", await self.evaluate())
        else:
            self.last = Step(observation)
        return self.last

    async def evaluate(self) -> Verdict | None:
        return None

    def close(self) -> None:
        """Free what the episode holds. The session lives on."""

    async def _act(self, action: actions.Action | actions.Invalid) -> Observation:
        notices, error = [], ""
        if isinstance(action, actions.Invalid):
            self._view, error = await self.session.step(None), action.reason
        elif isinstance(action, actions.Ask):
            self._view, notices = await self.session.step(None), [f"The user replies: {USER_REPLY!r}"]
        elif isinstance(action, actions.Scroll) and action.id is None and self._observer.turn(action.direction):
            self._view = await self.session.step(None, reveal=self._observer.first_id())
        else:
            self._view = await self.session.step(action)
        return await self._observer.observe(self.goal, self._view, notices, error)

    async def _on_opened(self) -> None: ...

    def _on_step(self) -> None: ...

    async def _on_acted(self, action: actions.Action | actions.Invalid) -> bool:
        """Whether the episode has ended by itself."""
        return False


class TaskEpisode(Episode):
    """An episode of a task, in the instance's private world."""

    def __init__(self, session: Session, options: Options, instance: Instance) -> None:
        super().__init__(session, options, instance.task.goal, options.max_steps or instance.task.max_steps)
        self.instance = instance
        self._log: list[LogEntry] = []
        self._cookies = instance.sign_in()
        self._before = instance.world.fork()
        instance.world.start_recording()

    async def start(self) -> Observation:
        instance = self.instance
        backend = WorldSites(instance.sites, instance.world)
        return await self.open(backend, instance.task.start, instance.task.files, self._cookies)

    async def outcome(self, answer: str | None) -> Outcome:
        """The state right now. It stays valid whatever the episode does next."""
        world, grader = self.instance.world, self.instance.task.page_grader
        tabs = await self.session.tabs_with_forms()
        result: Any = await self.session.evaluate(grader.result) if grader else None
        return Outcome(self._before.fork(), world.fork(), world.changes(), answer, tabs, tuple(self._log), result)

    async def evaluate(self) -> Verdict:
        outcome = await self.outcome(self.answer)
        with outcome.before, outcome.after:
            return grade(self.instance.task.checks, outcome, self.instance.task.permits)

    def close(self) -> None:
        self.instance.world.close()

    async def _on_opened(self) -> None:
        if grader := self.instance.task.page_grader:
            self.goal = str(await self.session.evaluate(grader.goal))

    def _on_step(self) -> None:
        self.instance.world.clock.tick()

    async def _on_acted(self, action: actions.Action | actions.Invalid) -> bool:
        question = action.question if isinstance(action, actions.Ask) else None
        if (writes := self.instance.world.take_writes()) or question is not None:
            self._log.append(LogEntry(self.steps, writes, question))
        grader = self.instance.task.page_grader
        return bool(grader and await self.session.evaluate(grader.done))
