"""Runs programs against the browser, and knows what they have done, so that none of it is done again."""

from contextlib import closing
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from webenv_agents.answers import as_text
from webenv_agents.errors import ProgramError
from webenv_agents.pal import plan
from webenv_agents.pal.browser import Browser, Steps
from webenv_agents.pal.page import Page
from webenv_agents.pal.reactive import Reactive
from webenv_agents.pal.subroutines import EXACT, READING, SUBROUTINES, outcome, perform
from webenv_agents.sandbox import Call, Interpreter, Program
from webenv_agents.sandbox.interpreter import Running, resumed, started

_KEEP = """
for _name in list(_getters):
    try:
        _kept[_name] = _getters.pop(_name)()
    except NameError:
        pass
"""


@dataclass(frozen=True)
class Done:
    """A call that acts or asks the model."""

    call: Call
    before: Page
    result: Any

    @property
    def failed(self) -> bool:
        return isinstance(self.result, Exception)

    @property
    def acted(self) -> bool:
        return not self.failed and self.call.name != "extract"


class Execution:
    def __init__(self, browser: Browser, reactive: Reactive, now: datetime | None, *, as_graph: bool) -> None:
        self._browser, self._reactive = browser, reactive
        self._graph = None if as_graph else plan.PLAIN
        self._as_graph = as_graph
        self._interpreter = Interpreter(SUBROUTINES, now)
        self._interpreter.compute(None, "_kept, _getters, _results = {}, {}, {}")
        self._defined: set[str] = set()
        self.done: list[Done] = []
        """By the subgoal that is running, in all its attempts."""

    def variables(self) -> dict[str, str]:
        """What the failed subgoal left, each shortened."""
        self._interpreter.compute(None, _KEEP)
        kept = self._shown("_kept")
        return {name: value for name, value in kept.items() if name not in SUBROUTINES}

    def results(self) -> dict[str, str]:
        """Of the subgoals that are finished."""
        return self._shown("_results")

    def run(self, program: Program) -> Steps[str]:
        """Returns the answer. Raises `ProgramError`, after which the next program carries on."""
        for name, needs in self._load(program).items():
            start = f"_results[{name!r}] = {name}({', '.join(f'_results[{need!r}]' for need in needs)})"
            running, call = self._caught_up(start) or started(self._interpreter.run(None, start))
            with closing(running):
                while call:
                    call = resumed(running, (yield from self._perform(call)))
            if name != plan.LAST:
                self._interpreter.compute(None, "_kept, _getters = {}, {}")
                self.done = []
        return as_text(self._interpreter.compute(None, f"_exported(_results.pop({plan.LAST!r}))"))

    def _shown(self, table: str) -> dict[str, str]:
        try:
            return dict(self._interpreter.compute(None, f"{{name: repr({table}[name])[:200] for name in {table}}}"))
        except ProgramError:
            return dict.fromkeys(self._interpreter.compute(None, f"list({table})"), "(too large to show)")

    def _load(self, program: Program) -> plan.Graph:
        """Check all that can be checked before any step is taken. Returns the subgoals that are still to run."""
        graph = plan.require(plan.read_graph(program) or self._graph) if self._as_graph else plan.PLAIN
        finished = self.results()
        waiting = {name: needs for name, needs in graph.items() if name not in finished}
        for name, needs in waiting.items():
            if name in SUBROUTINES:
                raise ProgramError(f"{name} is a subroutine. Give that subgoal another name.")
            if name in program.functions or name not in self._defined or name == next(iter(waiting)):
                plan.check_subgoal(program, name, needs)
        kept = self.variables().keys() - program.functions.keys()
        self._interpreter.check(program, known=list(kept))
        plan.refuse_eager_actions(program, (*EXACT, "do"))
        plan.drop_own_start(program, graph)
        for name in waiting.keys() & program.functions.keys():
            plan.keep_variables(program, name, kept)
        self._interpreter.compute(program, "None")
        self._graph = graph
        self._defined |= program.functions.keys()
        return waiting

    def _caught_up(self, start: str) -> tuple[Running, Call | None] | None:
        """Asked for the rest, a model often sends the whole program again. So it is tried on the recorded pages.

        If it makes every step that was made, it goes on from there. If not, it is the rest, and this has no effect.
        """
        steps = [place for place, done in enumerate(self.done) if done.acted]
        if not steps:
            return None
        trial = copy(self._interpreter)
        try:
            running, call = started(trial.run(None, f"_kept.clear()\n{start}"))
            for done in self.done[: steps[-1] + 1]:
                while call and call.name in READING:
                    call = resumed(running, outcome(done.before, call))
                if call != done.call and not done.acted:
                    continue
                if call != done.call:
                    running.close()
                    return None
                if done is self.done[steps[-1]]:
                    self._interpreter = trial
                    del self.done[steps[-1] + 1 :]
                call = resumed(running, done.result)
        except ProgramError:
            if self._interpreter is trial:
                raise
            return None
        return running, call

    def _perform(self, call: Call) -> Steps[Any]:
        before = self._browser.page
        result = yield from perform(call, self._browser, self._reactive)
        if call.name not in READING:
            self.done.append(Done(call, before, result))
        return result
