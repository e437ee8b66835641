"""Chain of thought: the model reasons in prose, as worked examples do. The other methods change parts of this one."""

import re
from typing import Unpack

from webenv.agent import Turn
from webenv.method import Answer
from webenv_agents.answers import answer_in
from webenv_agents.consulting import Consultant
from webenv_agents.methods.examples import Choice, Example, Picker, read_examples
from webenv_agents.model import Completer, Message, Model, ModelOptions, Reply
from webenv_agents.prompting import prompt_folder, render

TOOL_CALL = re.compile(r"^<< (.+?) >>.*\n<< Result >>.*\n", re.MULTILINE)
"""As `examples.toml` writes one."""


class MethodOptions(ModelOptions, total=False):
    """The arguments of `ChainOfThought`, for a subclass that takes `**options: Unpack[MethodOptions]`."""

    examples: Choice
    shots: int
    prompts: str | None
    docs: str | None
    retriever: str


class ChainOfThought:
    def __init__(
        self,
        *,
        examples: Choice = "mixed",
        shots: int = 6,
        prompts: str | None = None,
        docs: str | None = None,
        retriever: str = "bm25",
        **options: Unpack[ModelOptions],
    ) -> None:
        self.model: Completer = Model(**options)
        self.folder = prompt_folder(prompts)
        self._picker = Picker([each for each in read_examples(self.folder) if self.shown(each)], examples, shots)
        self._consultant = Consultant(docs, retriever, self.folder)

    def instructions(self) -> str:
        return render("cot.md", self.folder)

    def shown(self, example: Example) -> list[str]:
        """The example's solution, as messages that start and end with the model's. Without any it is not used."""
        return [f"{TOOL_CALL.sub('', example.prose)}\nAnswer: {example.answer}"]

    def solve(self, question: str) -> Answer:
        messages, details = self.prompt(question)
        reply = self.model.complete(messages)
        return prose_answer(reply, [reply.turn(messages, **details)])

    def prompt(self, question: str) -> tuple[list[Message], dict[str, object]]:
        """The messages, and details for the record. Examples are earlier exchanges, which small models follow best."""
        notes, details = self._consultant.notes_on(question)
        texts = [text for example in self._picker.pick(question) for text in (example.question, *self.shown(example))]
        texts.append(f"{notes}\n\n{question}".strip())
        exchanges = [{"role": ("user", "assistant")[place % 2], "content": text} for place, text in enumerate(texts)]
        return [{"role": "system", "content": self.instructions()}, *exchanges], details


def prose_answer(reply: Reply, turns: list[Turn]) -> Answer:
    cut_off = reply.is_cut_off
    text = answer_in(reply.text.rpartition("\n")[0] if cut_off else reply.text)  # Half a number is another number.
    error = "The reply was cut off before its answer." if cut_off else "The reply held no answer."
    return Answer(text, turns, "" if text else error)
