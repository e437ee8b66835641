"""The `pal` agent: one program for the goal, or, if the work keeps arriving, one for each errand."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, Unpack

from webenv import UsageError, actions
from webenv.agent import Turn
from webenv.observation import Observation
from webenv_agents.consulting import Consultant
from webenv_agents.errors import ProgramError
from webenv_agents.notebook import DEFAULT_SIZE
from webenv_agents.pal.browser import Browser, Steps
from webenv_agents.pal.planner import Planner
from webenv_agents.pal.reactive import Reactive
from webenv_agents.pal.rounds import Rounds, asks_for_rounds
from webenv_agents.pal.subroutines import present
from webenv_agents.prompting import render
from webenv_agents.react import ReactAgent, ReactOptions
from webenv_agents.sandbox.program import MODULES
from webenv_agents.turns import combined

WhenInRounds = Literal["auto", "always", "never"]


class PalAgent:
    """Has a model write programs that drive the browser.

    Args:
        plan: Whether a program is one function, or a graph of subgoals.
        repairs: How often the model may write the rest of a failed program. In rounds it counts for each errand.
        do_steps: The most steps in one `do`.
        rounds: When to take the goal one errand at a time. With `auto`, the model says so in place of a program.
        errand_steps: In rounds, the most steps that the programs of one errand may take.
        docs: The manuals to retrieve passages from, if any.
        retriever: How they are searched.
        options: As for `ReactAgent`.
    """

    def __init__(
        self,
        *,
        plan: Literal["program", "graph"] = "program",
        repairs: int = 3,
        do_steps: int = 8,
        rounds: WhenInRounds = "auto",
        errand_steps: int = 150,
        docs: str | None = None,
        retriever: str = "bm25",
        **options: Unpack[ReactOptions],
    ) -> None:
        if repairs < 0 or do_steps < 1 or errand_steps < 1:
            raise UsageError("repairs must be at least 0, and do_steps and errand_steps at least 1.")
        notes = options.get("notes", DEFAULT_SIZE)
        options["notes"] = 0  # A `do` is too short to need any.
        dialogue = ReactAgent(**options).dialogue
        folder = dialogue.folder
        as_graph = plan == "graph"
        values = {"graph": as_graph, "impossible_hint": options.get("impossible_hint", True), "modules": MODULES}
        consultant = Consultant(docs, retriever, folder)
        self._browser = Browser()
        self._reactive = Reactive(self._browser, dialogue, consultant, do_steps)
        planner = Planner(
            browser=self._browser,
            reactive=self._reactive,
            consultant=consultant,
            instructions=render("pal_agent.md", folder, **values, action_help=actions.help_text()),
            examples=render("pal_agent_examples.md", folder, **values) if dialogue.examples else "",
            folder=folder,
            as_graph=as_graph,
            repairs=repairs,
        )
        in_rounds = Rounds(planner, dialogue, notes, errand_steps)
        if rounds == "auto":
            planner = replace(planner, instructions=f"{planner.instructions}\n\n{render('pal_choice.md', folder)}")
        self._actions: Iterator[str] = _actions(planner, in_rounds, rounds)
        self.last_turn: Turn | None = None

    def act(self, observation: Observation) -> str:
        self._browser.show(observation)
        try:
            return next(self._actions, str(actions.Stop()))
        finally:
            self.last_turn = combined(self._reactive.take_turns(), self._browser.thought)


def _actions(planner: Planner, rounds: Rounds, when: WhenInRounds) -> Steps[None]:
    """Apart from the agent, so that no cycle of references keeps a paused program alive after its episode."""
    browser = planner.browser
    now = present(browser)
    answer = None
    if when != "always":
        try:
            answer = yield from planner.solve(
                planner.new_execution(now), declines=lambda reply: when == "auto" and asks_for_rounds(reply)
            )
        except ProgramError as error:
            browser.thought = str(error)
            return
        browser.thought = "The program has finished."
    if answer is None:
        browser.thought = ""
        answer = yield from rounds.run(now)
    yield str(actions.Stop(answer))
