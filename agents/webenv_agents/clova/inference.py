"""One attempt at a goal: a plan, a program, and the result of each call that the program makes."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

from webenv.agent import Turn
from webenv_agents.answers import as_text
from webenv_agents.clova.memory import Example, Part
from webenv_agents.clova.settings import Settings
from webenv_agents.clova.tools import TOOLS, Tools
from webenv_agents.clova.values import Picture, Values, in_words
from webenv_agents.clova.vision import EMOJIS, Toolbox, ToolError
from webenv_agents.errors import ProgramError
from webenv_agents.pal import plan
from webenv_agents.pal.browser import Steps
from webenv_agents.pal.subroutines import EXACT
from webenv_agents.prompting import chat, render
from webenv_agents.sandbox import Call, Interpreter, Program, program_in
from webenv_agents.sandbox.interpreter import resumed, started
from webenv_agents.sandbox.program import MODULES

_MOST_LISTS = 10
"""Nothing else ends a loop that only calls LIST."""


@dataclass(frozen=True)
class Step:
    number: int
    call: Call
    result: Any
    """The value, or the exception."""

    def words(self, *, with_result: bool = True) -> str:
        given = [*map(in_words, self.call.args), *(f"{k}={in_words(v)}" for k, v in self.call.kwargs.items())]
        result = f"failed: {self.result}" if isinstance(self.result, Exception) else f"gave {in_words(self.result)}"
        return f"{self.number}. {self.call.name}({', '.join(given)})" + (f" {result}" if with_result else "")


@dataclass
class Attempt:
    goal: str = ""
    plan: str = ""
    program: str = ""
    steps: list[Step] = field(default_factory=list)
    values: Values = field(default_factory=Values)
    answer: str = ""
    picture: Picture | None = None
    error: str = "The episode ended before the program did."
    shown: list[Example] = field(default_factory=list)
    """The examples that the prompts had."""
    revision: int = 0
    """Of the memory."""

    def details(self, first_step: int = 0) -> dict[str, Any]:
        """For the trace."""
        return {"results": [step.words() for step in self.steps[first_step:]]}

    def origin(self) -> dict[str, Any]:
        examples = [f"{each.kind} {each.part}: {each.goal}" for each in self.shown]
        return {"plan": self.plan, "program": self.program, "examples": examples, "memory_revision": self.revision}


@dataclass(frozen=True, kw_only=True)
class Amendment:
    """What sets a retry apart. A plan or a program that it has is not written anew."""

    plan: str = ""
    program: str = ""
    lesson: Example | None = None
    toolbox: Toolbox | None = None


class Stage(Protocol):
    """Where a program runs: in the browser, or on pictures alone."""

    subroutines: Sequence[str]
    turns: list[Turn]

    @property
    def goal(self) -> str: ...

    @property
    def now(self) -> datetime | None: ...

    def ask(self, part: Part, notes: str) -> tuple[str, bool]:
        """The model's plan or program, and whether it was cut off."""

    def perform(self, call: Call, values: Values) -> Steps[Any]:
        """Returns the value of one of `subroutines`, or its exception."""


class Inference:
    def __init__(self, settings: Settings, stage: Stage, amendment: Amendment) -> None:
        self._settings, self._stage, self._amendment = settings, stage, amendment
        self.attempt = Attempt()

    def run(self) -> Steps[None]:
        """Yields the actions, and fills in `attempt` as it goes."""
        attempt, amendment, remembered = self.attempt, self._amendment, self._settings.remembered()
        attempt.goal, attempt.revision = self._stage.goal, remembered.revision
        try:
            attempt.plan, attempt.program = amendment.plan, amendment.program
            if not (attempt.plan or attempt.program or "plan" in self._settings.without):
                attempt.plan = self._ask("plan", remembered.examples)[0].strip()
            if not attempt.program:
                reply, cut_off = self._ask("program", remembered.examples)
                attempt.program = program_in(reply, cut_off=cut_off)
            self._conclude((yield from self._execute(Program(attempt.program))))
        except ProgramError as error:
            attempt.error = str(error)

    def _ask(self, part: Part, examples: Sequence[Example]) -> tuple[str, bool]:
        shown, lesson = self._settings.similar(examples, self.attempt.goal, part), self._amendment.lesson
        shown += [lesson] if lesson and lesson.part == part and lesson not in shown else []
        self.attempt.shown += shown
        notes = render("clova_notes.md", self._settings.folder, plan=self.attempt.plan, examples=shown)
        return self._stage.ask(part, notes)

    def _execute(self, program: Program) -> Steps[Any]:
        attempt, stage = self.attempt, self._stage
        interpreter = Interpreter((*TOOLS, *stage.subroutines), stage.now)
        plan.check_subgoal(program, plan.LAST, ())
        interpreter.check(program)
        plan.refuse_eager_actions(program, (*EXACT, "do", "RESULT") if "do" in stage.subroutines else ["RESULT"])
        plan.drop_own_start(program, [plan.LAST])
        tools = Tools(self._amendment.toolbox or self._settings.toolbox, attempt.values, self._ask_for_list)
        interpreter.compute(program, "None")
        running, call = started(interpreter.run(None, f"RESULT(_exported({plan.LAST}()))"))
        with closing(running):
            while call:
                result = tools.call(call) if call.name in TOOLS else (yield from stage.perform(call, attempt.values))
                attempt.steps.append(Step(len(attempt.steps) + 1, call, result))
                if call.name == "RESULT" and not isinstance(result, Exception):
                    return result
                call = resumed(running, result)
        raise ProgramError("RESULT is a tool. Give your own function or variable another name.")

    def _conclude(self, value: Any) -> None:
        attempt = self.attempt
        if picture := attempt.values.picture_of(value):
            if isinstance(picture.content, ToolError):
                raise ProgramError(str(picture.content))
            value = picture.tags or "a picture"
        attempt.answer, attempt.picture, attempt.error = as_text(value), picture, ""

    def _ask_for_list(self, request: str, most: int) -> str:
        if sum(step.call.name == "LIST" for step in self.attempt.steps) >= _MOST_LISTS:
            raise ProgramError(f"LIST was called {_MOST_LISTS} times. Ask for all in one call.")
        messages = chat(render("clova_list.md", self._settings.folder, most=most), request)
        reply = self._settings.model.complete(messages)
        self._stage.turns.append(reply.turn(messages))
        return reply.text


def instructions(settings: Settings, **values: Any) -> Mapping[Part, str]:
    values |= {"browser": settings.setting == "browser", "modules": MODULES, "emojis": EMOJIS}
    parts: tuple[Part, ...] = ("plan", "program")
    return {part: render("clova.md", settings.folder, part=part, **values) for part in parts}
