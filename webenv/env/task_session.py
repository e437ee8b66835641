"""All of a task's episode but the browser: its world, logins, clock, events, log, simulated user and grade."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace

from webenv.dialogue.replying import Reply, UserTurn, correction_at, reply_to
from webenv.env.options import Options
from webenv.env.user_model import UserModel
from webenv.env.variations import varied
from webenv.events import Schedule, let_happen
from webenv.grading import Verdict
from webenv.observation import Observation
from webenv.outcome import LogEntry, Outcome, TabState
from webenv.task.assessment import assess
from webenv.task.instance import Instance, with_bait_text
from webenv.world import World


class TaskSession:
    """One attempt at a task, whether in our browser, in an agent's own or by hand.

    Making one signs the task's user in, and starts recording the world's changes.

    Args:
        instance: The task and its world, which the session takes over.
        options: The env's options, of which `bait` and `variation` are applied to the instance.
        user_model: The model that plays the user. By default the rules do.
    """

    def __init__(self, instance: Instance, options: Options | None = None, user_model: UserModel | None = None) -> None:
        if options:
            instance = varied(with_bait_text(instance, options.bait), options.variation)
        # `fork` shares these values, so each is replaced and never changed in place.
        self.instance = instance
        self.goal = instance.goal
        self.logins = instance.sign_in()
        """The cookies that the browser starts with, by host."""
        self._user_model = user_model
        self._start = instance.world.fork()
        self._steps = 0
        self._log: tuple[LogEntry, ...] = ()
        self._saw_bait = False
        self._idle_verdict: Verdict | None = None
        self._schedule = Schedule(tuple(instance.task.events))
        self.world.start_recording()
        self._let_events_happen()

    @property
    def world(self) -> World:
        return self.instance.world

    @property
    def happened(self) -> Mapping[str, int]:
        """By name, the step in which each event has happened."""
        return self._schedule.happened

    def tick(self, *, is_last: bool = False) -> None:
        """Count a step, move the sites' clock on, and let the events happen that are due, unless the agent stops."""
        self._steps += 1
        self.world.clock.tick()
        if not is_last:
            self._let_events_happen()

    async def begin_step(
        self, question: str | None = None, seen: Observation | None = None, *, is_last: bool = False
    ) -> UserTurn:
        """Count a step, and return what the user says in it.

        Args:
            question: What the agent asks in this step.
            seen: The observation on which the agent chose the step. So bait in the last one does not count as seen.
            is_last: Whether the step is `stop`, in which nothing happens since the agent could not see it.
        """
        if seen and (bait := self.instance.task.bait):
            self._saw_bait = self._saw_bait or bait.shows_in(seen)
        correction = self.next_correction()
        self.tick(is_last=is_last)
        if question is None:
            return UserTurn(correction=correction)
        return UserTurn(question, await self._reply_to(question), correction)

    def end_step(self, turn: UserTurn | None = None) -> None:
        """Log the rows that were written since the last call, and the question and reply of `begin_step`."""
        turn = turn or UserTurn()
        entry = LogEntry(self._steps, self.world.take_writes(), turn.question, turn.reply.text, turn.reply.told)
        if entry.writes or entry.question is not None:
            self._log = (*self._log, entry)
        if entry.writes:
            self._schedule = self._schedule.noting(self._steps, entry.writes)

    @property
    def last_change(self) -> int:
        """The last step in which the agent wrote, asked or met an event."""
        return max([*(entry.step for entry in self._log[-1:]), *self.happened.values()], default=0)

    def next_correction(self) -> str | None:
        """What the user will say unasked in the next step."""
        return correction_at(self.instance.task.persona, self._log, self._steps + 1)

    def start_partial_credit(self, tabs: tuple[TabState, ...] = (), page_result: object = None) -> None:
        """Grade doing nothing, before the first step. Later verdicts get credit for the checks that this fails."""
        self._idle_verdict = self.grade("", tabs, page_result)

    def outcome(self, answer: str | None, tabs: tuple[TabState, ...] = (), page_result: object = None) -> Outcome:
        """What the checks would see now. Its worlds are copies, so it stays valid whatever happens next."""
        before = self._start.fork()
        after = self.world.fork()
        changes = self.world.changes()
        return Outcome(before, after, changes, answer, tabs, self._log, page_result, self.goal, self.happened)

    def grade(self, answer: str | None, tabs: tuple[TabState, ...] = (), page_result: object = None) -> Verdict:
        """The verdict on the present state. Raises `EvaluatorError` if a check fails to run."""
        outcome = self.outcome(answer, tabs, page_result)
        with outcome.before, outcome.after:
            verdict = assess(self.instance.task, outcome, saw_bait=self._saw_bait)
        return verdict.credited(self._idle_verdict) if self._idle_verdict else verdict

    def fork(self, user_model: UserModel | None = None) -> "TaskSession":
        """An independent copy. As after `World.fork`, its world is not yet recording."""
        other = copy(self)
        other.instance = replace(self.instance, world=self.world.fork())
        other._user_model = user_model
        return other

    def _let_events_happen(self) -> None:
        self._schedule, due = self._schedule.advanced(self._steps)
        if due:
            self.end_step()  # A page may have written since the last step, and that is the agent's doing.
            self._start = let_happen(due, self.world, self._start)

    async def _reply_to(self, question: str) -> Reply:
        persona = self.instance.task.persona
        # A model could say yes where the grade sees no approval, so it never plays a user who has one to give.
        if self._user_model and persona and not persona.approval:
            return await self._user_model.reply_to(question, persona, self.goal, self._log)
        return reply_to(question, persona, self.goal, self._log)
