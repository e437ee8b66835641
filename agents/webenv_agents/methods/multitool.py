"""MultiTool-CoT: a chain of thought that calls tools as it goes."""

import re
from dataclasses import replace
from typing import Unpack

from webenv.method import Answer
from webenv_agents.methods.cot import TOOL_CALL, ChainOfThought, MethodOptions
from webenv_agents.methods.examples import Example
from webenv_agents.model import Model
from webenv_agents.prompting import render
from webenv_agents.tool_use import MOST_CALLS, RESULT, ToolUser, make_toolbox


class MultiTool(ChainOfThought):
    def __init__(self, *, without: str = "", most_calls: int = MOST_CALLS, **options: Unpack[MethodOptions]) -> None:
        # Here the model searches the docs itself, so none are put before the question.
        self._toolbox = make_toolbox(without, options.pop("docs", None), options.get("retriever", "bm25"))
        super().__init__(**options)
        assert isinstance(self.model, Model)
        self.model = ToolUser(self.model, self._toolbox, most_calls)

    def instructions(self) -> str:
        return render("multitool.md", self.folder, toolbox=self._toolbox.descriptions)

    def shown(self, example: Example) -> list[str]:
        prose = TOOL_CALL.sub(lambda call: call[0] if call[1] in self._toolbox else "", example.prose)
        return re.split(f"\n({RESULT}.*)\n", f"{prose}\nAnswer: {example.answer}")

    def solve(self, question: str) -> Answer:
        """The whole chain, results and all, is recorded as the reply."""
        answer = super().solve(question)
        details = dict(answer.turns[0].details)
        chain = f"{details.pop('reasoning', '')}\n{answer.turns[0].reply}".strip()
        return replace(answer, turns=[replace(answer.turns[0], reply=chain, details=details)])
