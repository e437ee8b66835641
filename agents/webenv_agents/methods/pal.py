"""PAL: the model reasons by writing a program, and an interpreter computes the answer."""

from typing import Unpack

from webenv import UsageError
from webenv.method import Answer
from webenv_agents.answers import answer_in, as_text
from webenv_agents.errors import ProgramError
from webenv_agents.methods.cot import ChainOfThought, MethodOptions, prose_answer
from webenv_agents.methods.examples import Example
from webenv_agents.prompting import render
from webenv_agents.sandbox import program_in, run_program
from webenv_agents.sandbox.program import MODULES


class Pal(ChainOfThought):
    def __init__(self, *, repairs: int = 1, **options: Unpack[MethodOptions]) -> None:
        if repairs < 0:
            raise UsageError(f"repairs cannot be {repairs}.")
        super().__init__(**options)
        self._repairs = repairs

    def instructions(self) -> str:
        return render("pal.md", self.folder, modules=MODULES)

    def shown(self, example: Example) -> list[str]:
        return [f"```python\n{example.program}\n```"] if example.program else []

    def is_prose(self, reply: str) -> bool:
        return False

    def solve(self, question: str) -> Answer:
        messages, details = self.prompt(question)
        turns, problem = [], ""
        for _ in range(1 + self._repairs):
            reply = self.model.complete(messages)
            turns.append(reply.turn(messages, **details))
            if self.is_prose(reply.text):
                return prose_answer(reply, turns)
            try:
                return Answer(_computed(reply.text, cut_off=reply.is_cut_off), turns)
            except ProgramError as error:
                problem = str(error)
            feedback = render("program_failed.md", self.folder, error=problem)
            messages = [*messages, {"role": "assistant", "content": reply.text}, {"role": "user", "content": feedback}]
        return Answer("", turns, problem)


class Auto(Pal):
    """The model chooses between prose and a program."""

    def instructions(self) -> str:
        return render("auto.md", self.folder, modules=MODULES)

    def shown(self, example: Example) -> list[str]:
        as_program = example.program and example.prefer == "program"
        return super().shown(example) if as_program else ChainOfThought.shown(self, example)

    def is_prose(self, reply: str) -> bool:
        return "def solution" not in reply and bool(answer_in(reply) or not program_in(reply))


def _computed(reply: str, *, cut_off: bool) -> str:
    if text := as_text(run_program(program_in(reply, cut_off=cut_off))):
        return text
    raise ProgramError("solution() returned nothing. It must return the answer, not print it.")
