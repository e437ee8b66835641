"""The subroutines that ask the model, for what a program cannot know before it has seen the page."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

import pydantic

from webenv import actions
from webenv.agent import Turn
from webenv.grading import IMPOSSIBLE
from webenv_agents.consulting import Consultant
from webenv_agents.dialogue import Dialogue
from webenv_agents.errors import ProgramError
from webenv_agents.pal.browser import Browser, Steps
from webenv_agents.parsing import parse_expression
from webenv_agents.prompting import Prompt, render

_TRIES = 2
_MOST_TURNS_IN_A_STEP = 30
"""The step budget does not end a loop that only extracts."""
_PLAIN_TYPES = {"str": str, "int": int, "float": float, "bool": bool, "date": date, "datetime.date": date, "None": None}
_CONTAINERS = {"list": list, "dict": dict, "tuple": tuple}
_FENCED = re.compile(r"```(?:json)?(.*?)(?:```|\Z)", re.DOTALL)


class Reactive:
    def __init__(self, browser: Browser, dialogue: Dialogue, consultant: Consultant, do_steps: int) -> None:
        """`dialogue` is `react`'s. Each `do` has a fresh copy of it."""
        self._browser, self._dialogue, self._consultant, self._do_steps = browser, dialogue, consultant, do_steps
        self._without_tools = replace(dialogue, tools=())
        self._do_note = render("pal_do.md", dialogue.folder)
        self._extract_instructions = render("pal_extract.md", dialogue.folder)
        self.turns: list[Turn] = []
        """The exchanges with the model since the last step."""
        self._uncounted: list[Turn] = []

    def record(self, turn: Turn) -> None:
        """Add an exchange between two errands. The limit on exchanges in one step starts anew after it."""
        self._uncounted += [*self.turns, turn]
        self.turns.clear()

    def take_turns(self) -> list[Turn]:
        """All exchanges since the last step, which are then forgotten."""
        turns = [*self._uncounted, *self.turns]
        self._uncounted.clear()
        self.turns.clear()
        return turns

    def ask(
        self, instructions: str, examples: str = "", notes: str = "", details: Mapping[str, Any] = {}, **shown: str
    ) -> tuple[str, bool]:
        """The reply to the current page, and whether it was cut off. `shown` replaces parts of the observation."""
        observation = {**self._browser.page.observation, "error": "", **shown}
        prompt = Prompt(
            instructions=instructions,
            examples=examples,
            observation=observation,
            history=(),
            notes=notes,
            folder=self._dialogue.folder,
        )
        reply, turn = self._without_tools.ask(prompt, **details)
        self.turns.append(turn)
        return reply.text, reply.finish_reason == "length"

    def do(self, instruction: str) -> Steps[str]:
        """`react` with the instruction as its goal. Its `stop` ends only this call."""
        instructions = f"{self._dialogue.instructions}\n\n{self._do_note}"
        dialogue = self._dialogue.anew(instructions)
        for taken in range(self._do_steps + 1):
            self._count_turns()
            observation = {**self._browser.page.observation, "goal": instruction, **({} if taken else {"error": ""})}
            notes, details = self._consultant.notes_on(observation)
            action = dialogue.next_action(observation, notes, **details)
            self.turns += filter(None, [dialogue.last_turn])
            if isinstance(stop := actions.parse(action), actions.Stop):
                if stop.answer.strip().upper() == IMPOSSIBLE:
                    raise LookupError(f"The model found no way to do this: {instruction}")
                return stop.answer
            if taken < self._do_steps:
                yield action
        raise RuntimeError(f"This was not done within {self._do_steps} steps: {instruction}")

    def extract(self, what: str, kind: Any = str) -> Any:
        adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(_type(kind), config={"coerce_numbers_to_str": True})
        goal = render("pal_extract_goal.md", self._dialogue.folder, what=what, schema=adapter.json_schema())
        problem = ""
        for _ in range(_TRIES):
            self._count_turns()
            reply, cut_off = self.ask(self._extract_instructions, goal=goal, error=problem)
            text = (fenced[1] if (fenced := _FENCED.search(reply)) else reply).strip()
            try:
                return adapter.validate_json("" if cut_off else text)
            except pydantic.ValidationError as error:
                if text == "null":
                    raise LookupError(f"The page does not show {what}.") from None
                reason = "it was cut off" if cut_off else error.errors()[0]["msg"]
                problem = f"The reply {text[:200]!r} is not JSON of the type asked for: {reason}."
        raise ValueError(problem)

    def _count_turns(self) -> None:
        if len(self.turns) >= _MOST_TURNS_IN_A_STEP:
            raise ProgramError(f"The model was asked {len(self.turns)} times on one page. Extract all in one call.")


def _type(kind: Any) -> Any:
    """A plain type leaves the sandbox as itself, and one such as `list[float]` as text."""
    try:
        return _type_of(parse_expression(kind.__name__ if isinstance(kind, type) else str(kind)))
    except (SyntaxError, KeyError, RecursionError, MemoryError):
        raise TypeError("The type must be made of str, int, float, bool, date, None, list, dict and tuple.") from None


def _type_of(node: ast.expr) -> Any:
    match node:
        case ast.Subscript(ast.Name(container), inner):
            parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            generic: Any = _CONTAINERS[container]
            return generic[tuple(map(_type_of, parts))]
        case ast.BinOp(left, ast.BitOr(), right):
            return _type_of(left) | _type_of(right)
    return {**_PLAIN_TYPES, **_CONTAINERS}[ast.unparse(node)]
