"""A graded episode: a task session, played in our browser."""

from collections.abc import Sequence
from dataclasses import replace
from operator import gt

from webenv import actions
from webenv.browser.proxy import Downloads, WorldSites
from webenv.browser.session import BrowserSession, Cookie, Opening, View
from webenv.env.episode import Episode, Move, Step, question_in
from webenv.env.journal import Journal, JournalEntry
from webenv.env.options import Options
from webenv.env.task_session import TaskSession
from webenv.errors import UsageError
from webenv.grading import Verdict
from webenv.observation import Observation
from webenv.outcome import Outcome, TabState
from webenv.task import Task


class TaskEpisode(Episode):
    """An episode on the sites of a task session, which grades it. It keeps a journal, for snapshots."""

    def __init__(self, browser: BrowserSession, options: Options, session: TaskSession) -> None:
        instance = session.instance
        task = instance.task
        self.session = session
        self.journal = Journal()
        self._sites = WorldSites(instance.sites, instance.world)
        viewport = _viewport(task, options)
        opening = Opening(self._sites, task.start, Downloads(task.files), _cookies(session), viewport=viewport)
        info = {"task": instance.template.id, "seed": instance.seed}
        super().__init__(browser, options, opening, info, session.goal, task.goal_images, task.max_steps)

    async def start(self) -> Step:
        view = await self.browser.start(self._opening)
        if grader := self.session.instance.task.page_grader:
            self._goal = self.session.goal = str(await self.browser.evaluate(grader.goal))
        if self.options.partial_credit or self.options.step_rewards:
            self.session.start_partial_credit(*await self._browser_state())
        self._write_journal(None, view, ())
        self.last = Step(0, await self._observer.observe(self._goal, view), view, self._max_steps)
        return self.last

    async def step(self, action: Move) -> Step:
        is_stop = isinstance(action, actions.Stop)
        turn = await self.session.begin_step(question_in(action), seen=self._seen(), is_last=is_stop)
        step = await self._act(action, turn.notices)
        self.session.end_step(turn)
        if not is_stop:
            self._write_journal(action, step.view, turn.notices)
        grader = self.session.instance.task.page_grader
        end = "stopped" if grader and await self.browser.evaluate(grader.done) else step.end
        verdict = self.session.grade(step.answer, *await self._browser_state()) if end else None
        paid = await self._paid(step.number, verdict)
        step = replace(step, reward=paid - self.last.paid, paid=paid)
        self.last = replace(step, end=end, verdict=verdict, model_reply=turn.reply.model_text)
        return self.last

    def check_replayable(self) -> None:
        """Raise `UsageError` if the journal cannot lead another browser to this state."""
        if self._sites.has_streamed:
            raise UsageError("An episode has no snapshot once a page has opened a WebSocket or an event stream.")

    async def outcome(self, answer: str | None) -> Outcome:
        """What the checks would see if the agent stopped now with this answer."""
        return self.session.outcome(answer, *await self._browser_state())

    async def evaluate(self) -> Verdict:
        """The verdict on the present state. After the last step it no longer changes."""
        return self.last.verdict or self.session.grade(None, *await self._browser_state())

    def close(self) -> None:
        self.session.world.close()

    async def _paid(self, number: int, verdict: Verdict | None) -> float:
        """What the rewards add up to after this step."""
        if verdict:
            return verdict.reward
        if not self.options.step_rewards:
            return self.last.paid
        # A shift is graded on rows alone, and takes longer to grade than a step takes.
        if self.session.instance.task.shift and self.session.last_change < number:
            return self.last.paid
        return self.session.grade(None, *await self._browser_state()).reward

    def _seen(self) -> Observation:
        """The last observation. If it has no text, the words that are on its screenshot take the place of that."""
        if self.options.text is not None or not self.options.image:
            return self.last.observation
        return self.last.observation | {"text": " ".join(line.name for line in self.last.view.lines if line.box)}

    async def _browser_state(self) -> tuple[tuple[TabState, ...], object]:
        """What grading needs from the browser: the tabs, and the result of a page that grades itself."""
        grader = self.session.instance.task.page_grader
        tabs = await self.browser.tabs_to_grade()
        return tabs, await self.browser.evaluate(grader.result) if grader else None

    def _write_journal(self, action: Move | None, view: View, notices: Sequence[str]) -> None:
        requests, answers = self._sites.tape.cut()
        entry = JournalEntry(action, answers, view, self.browser.downloads, self.browser.clipboard, notices, requests)
        self.journal = self.journal.plus(entry)


def _viewport(task: Task, options: Options) -> tuple[int, int] | None:
    if task.viewport and options.image and any(map(gt, task.viewport, options.viewport)):
        ours, theirs = ("x".join(map(str, size)) for size in (options.viewport, task.viewport))
        raise UsageError(f"This task is shown at {theirs}, which does not fit in an image of {ours}. Raise viewport.")
    return task.viewport


def _cookies(session: TaskSession) -> list[Cookie]:
    return [
        {"url": f"http://{host}/", "name": name, "value": value, "httpOnly": True, "sameSite": "Lax"}
        for host, values in session.logins.items()
        for name, value in values.items()
    ]
