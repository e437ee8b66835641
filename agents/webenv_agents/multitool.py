"""MultiTool-CoT on the web: `react`, whose thoughts may call tools. A tool costs no step."""

from typing import Unpack

from webenv_agents.model import Model
from webenv_agents.prompting import render
from webenv_agents.react import ReactAgent, ReactOptions
from webenv_agents.tool_use import MOST_CALLS, ToolUser, make_toolbox


class MultiToolAgent(ReactAgent):
    def __init__(
        self,
        *,
        without: str = "",
        most_calls: int = MOST_CALLS,
        docs: str | None = None,
        retriever: str = "bm25",
        **options: Unpack[ReactOptions],
    ) -> None:
        super().__init__(**options)
        toolbox, dialogue = make_toolbox(without, docs, retriever), self.dialogue
        assert isinstance(dialogue.model, Model)
        dialogue.model = ToolUser(dialogue.model, toolbox, most_calls)
        values = {"toolbox": toolbox.descriptions, "examples": bool(dialogue.examples)}
        dialogue.instructions += "\n\n" + render("multitool_agent.md", dialogue.folder, **values)
