"""Ask for a program, run it, and on an error ask for the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Unpack

from webenv import UsageError, actions
from webenv.agent import Turn
from webenv.observation import Observation
from webenv_agents.consulting import Consultant
from webenv_agents.errors import ProgramError
from webenv_agents.pal.browser import Browser, Steps
from webenv_agents.pal.execution import Execution
from webenv_agents.pal.reactive import Reactive
from webenv_agents.pal.subroutines import present
from webenv_agents.prompting import render
from webenv_agents.react import ReactAgent, ReactOptions
from webenv_agents.sandbox import Program, program_in
from webenv_agents.sandbox.program import MODULES
from webenv_agents.turns import combined


class PalAgent:
    def __init__(
        self,
        *,
        plan: Literal["program", "graph"] = "program",
        repairs: int = 3,
        do_steps: int = 8,
        docs: str | None = None,
        retriever: str = "bm25",
        **options: Unpack[ReactOptions],
    ) -> None:
        if repairs < 0 or do_steps < 1:
            raise UsageError("repairs must be at least 0, and do_steps at least 1.")
        dialogue = ReactAgent(**options).dialogue
        folder, as_graph = dialogue.folder, plan == "graph"
        values = {"graph": as_graph, "impossible_hint": options.get("impossible_hint", True), "modules": MODULES}
        self._browser, consultant = Browser(), Consultant(docs, retriever, folder)
        self._reactive = Reactive(self._browser, dialogue, consultant, do_steps)
        instructions = render("pal_agent.md", folder, **values, action_help=actions.help_text())
        examples = render("pal_agent_examples.md", folder, **values) if dialogue.examples else ""
        planner = _Planner(self._browser, self._reactive, consultant, instructions, examples, folder, as_graph)
        self._actions: Iterator[str] = planner.actions(repairs)
        self.last_turn: Turn | None = None

    def act(self, observation: Observation) -> str:
        self._browser.show(observation)
        try:
            return next(self._actions, str(actions.Stop()))
        finally:
            self.last_turn = combined(self._reactive.turns, self._browser.thought)
            self._reactive.turns.clear()


@dataclass
class _Planner:
    """Apart from the agent, so that no cycle of references keeps a paused program alive after its episode."""

    browser: Browser
    reactive: Reactive
    consultant: Consultant
    instructions: str
    examples: str
    folder: Path | None
    as_graph: bool

    def actions(self, repairs: int) -> Steps[None]:
        execution = Execution(self.browser, self.reactive, present(self.browser), as_graph=self.as_graph)
        source, error = "", ""
        for _ in range(1 + repairs):
            reply, cut_off = self._ask(execution, source, error)
            try:
                source = program_in(reply, cut_off=cut_off)
                answer = yield from execution.run(Program(source))
                self.browser.thought = "The program has finished."
                yield str(actions.Stop(answer))
                return
            except ProgramError as fault:
                error = str(fault)
        self.browser.thought = f"No repairs are left. The last program failed:\n{error}"

    def _ask(self, execution: Execution, source: str, error: str) -> tuple[str, bool]:
        notes, details = self.consultant.notes_on(self.browser.page.observation)
        if error:
            progress = {"done": execution.done, "variables": execution.variables(), "results": execution.results()}
            error = render("pal_repair.md", self.folder, error=error, source=source, graph=self.as_graph, **progress)
        return self.reactive.ask(self.instructions, self.examples, notes, details, error=error)
