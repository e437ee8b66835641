"""Ask for a program, run it, and on an error ask for the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from webenv_agents.consulting import Consultant
from webenv_agents.errors import ProgramError
from webenv_agents.pal.browser import Browser, Steps
from webenv_agents.pal.execution import Execution
from webenv_agents.pal.reactive import Reactive
from webenv_agents.prompting import render
from webenv_agents.sandbox import Program, program_in


@dataclass(frozen=True, kw_only=True)
class Planner:
    """Has the browser's present goal reached by a program."""

    browser: Browser
    reactive: Reactive
    consultant: Consultant
    instructions: str
    examples: str
    folder: Path | None
    as_graph: bool
    repairs: int

    def new_execution(self, now: datetime | None) -> Execution:
        """An interpreter in which nothing has run, and whose programs take `now` for the present."""
        return Execution(self.browser, self.reactive, now, as_graph=self.as_graph)

    def solve(
        self, execution: Execution, background: str = "", declines: Callable[[str], bool] = lambda reply: False
    ) -> Steps[str | None]:
        """Returns the answer, or None if the model declined. Raises the last `ProgramError` once no repair is left.

        Args:
            execution: Where the programs run.
            background: Shown under the goal.
            declines: Whether a reply says that the goal is not one for a program.
        """
        source = ""
        error = ""
        for _ in range(1 + self.repairs):
            reply, cut_off = self._ask(execution, background, source, error)
            if declines(reply):
                return None
            try:
                source = program_in(reply, cut_off=cut_off)
                return (yield from execution.run(Program(source)))
            except ProgramError as fault:
                error = str(fault)
        raise ProgramError(f"No repairs are left. The last program failed:\n{error}")

    def _ask(self, execution: Execution, background: str, source: str, error: str) -> tuple[str, bool]:
        passages, details = self.consultant.notes_on(self.browser.page.observation)
        if error:
            progress = {"done": execution.done, "variables": execution.variables(), "results": execution.results()}
            error = render("pal_repair.md", self.folder, error=error, source=source, graph=self.as_graph, **progress)
        notes = f"{background}\n\n{passages}".strip()
        return self.reactive.ask(self.instructions, self.examples, notes, details, error=error)
