"""A long goal in rounds: `react` reads what is new and keeps notes, and hands each errand to a program."""

import json
import re
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime

from webenv import actions
from webenv_agents.dialogue import Dialogue
from webenv_agents.errors import ProgramError
from webenv_agents.model import Reply
from webenv_agents.pal.browser import Steps
from webenv_agents.pal.planner import Planner
from webenv_agents.prompting import render
from webenv_agents.replies import Choice, read_choice, read_own_action, text_tool, thought_in
from webenv_agents.sandbox import program_in

_TOOL = text_tool("errand", "Hand one errand to the programmer. The text says all that is to be done.", "text")
_WISH = re.compile(r"^\W*ROUNDS\W*$|\bROUNDS\W*\Z|\A\W*(?:ROUNDS\b|(?i:rounds)\W*\Z)", re.MULTILINE)
_MOST_IDLE_ERRANDS = 5
"""After so many in a row that took no step, one is spent on waiting, so that the step budget ends a loop of them."""


def asks_for_rounds(reply: str) -> bool:
    """Whether the model, asked for a program, has instead said that the goal needs rounds."""
    return bool(_WISH.search(reply)) and "def " not in program_in(reply)


@dataclass(frozen=True)
class _Handover(Choice):
    errand: str = ""


class Rounds:
    """Works through a goal one errand at a time.

    Args:
        planner: Does each errand.
        dialogue: `react`'s, without notes.
        notes: The most characters in the notes.
        errand_steps: The most steps that the programs of one errand may take.
    """

    def __init__(self, planner: Planner, dialogue: Dialogue, notes: int, errand_steps: int) -> None:
        self._planner = planner
        self._browser = planner.browser
        self._errand_steps = errand_steps
        role = render("pal_rounds.md", planner.folder, tools=bool(dialogue.tools))
        # react's examples are of whole tasks, and would teach it to stop with an errand's answer.
        self._dialogue = replace(
            dialogue.anew(f"{dialogue.instructions}\n\n{role}"),
            examples="",
            tools=dialogue.tools and [*dialogue.tools, _TOOL],
            read=_read,
        )
        self._dialogue.keep_notes(notes)
        self._ask_again = render("pal_stop.md", planner.folder)

    def run(self, now: datetime | None) -> Steps[str]:
        """Yields the actions, and returns the answer to stop with. Programs take `now` for the present."""
        goal = self._browser.page.goal_text()
        outcome = ""
        idle_errands = 0
        while True:
            page = self._browser.page
            choice = self._choose(goal, outcome)
            if isinstance(choice, _Handover):
                outcome = yield from self._do(choice.errand, goal, now)
            elif isinstance(stop := actions.parse(choice.action), actions.Stop):
                if outcome == self._ask_again:
                    return stop.answer
                outcome = self._ask_again
                continue
            else:
                outcome = ""
                yield choice.action
            idle_errands = idle_errands + 1 if self._browser.page is page else 0
            if idle_errands == _MOST_IDLE_ERRANDS:
                idle_errands = 0
                yield str(actions.Wait())

    def _choose(self, goal: str, outcome: str) -> Choice:
        """`outcome` is what came of the last choice, unless that was a step."""
        observation = {**self._browser.page.observation, "goal": goal}
        passages, details = self._planner.consultant.notes_on(observation)
        if outcome:
            observation["error"] = ""  # It was the program's, and the outcome tells of it.
            details["outcome"] = outcome
            self._dialogue.report(outcome)
        choice = self._dialogue.choose(observation, passages, **details)
        assert self._dialogue.last_turn
        self._planner.reactive.record(self._dialogue.last_turn)
        return choice

    def _do(self, errand: str, goal: str, now: datetime | None) -> Steps[str]:
        """Returns what came of the errand, in words. Nothing that its programs do ends the episode."""
        planner = self._planner
        self._browser.take_up(errand)
        background = render("pal_errand.md", planner.folder, goal=goal, notebook=str(self._dialogue.notebook or ""))
        execution = planner.new_execution(now)
        try:
            answer = yield from self._contained(planner.solve(execution, background))
        except ProgramError as error:
            return render("pal_outcome.md", planner.folder, error=str(error), done=execution.done)
        return render("pal_outcome.md", planner.folder, error="", answer=answer)

    def _contained(self, steps: Steps[str | None]) -> Steps[str | None]:
        """The same steps, up to the limit. A `stop` among them ends only the errand."""
        taken = 0
        with closing(steps):
            while True:
                try:
                    action = next(steps)
                except StopIteration as finished:
                    answer: str | None = finished.value
                    return answer
                if isinstance(stop := actions.parse(action), actions.Stop):
                    return stop.answer
                if taken == self._errand_steps:
                    raise ProgramError(f"Its program was stopped after {taken} steps, the most for one errand.")
                taken += 1
                yield action


def _read(reply: Reply) -> Choice:
    """As `read_choice`, with `errand` as one more action."""
    if not reply.tool_calls:
        found = read_own_action(reply, "errand")
    elif reply.tool_calls[0].name == "errand":
        found = _errand_in(reply.tool_calls[0].arguments), thought_in(reply.text)
    else:
        found = None
    if found is None:
        return read_choice(reply)
    errand, thought = found
    if not errand:
        return Choice("errand []", thought, "The errand was empty or cut off. Say all that is to be done.")
    return _Handover(f"errand [{errand}]", thought, errand=errand)


def _errand_in(arguments: str) -> str:
    try:
        return str(json.loads(arguments)["text"] or "").strip()
    except (ValueError, RecursionError, KeyError, TypeError):
        return ""
