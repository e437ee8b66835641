"""ReAct: at each step the model writes a thought, and then one action."""

from pathlib import Path
from typing import Literal

from webenv import UsageError
from webenv.actions import help_text, tool_schemas
from webenv.agent import Turn
from webenv.observation import Observation
from webenv_agents.dialogue import Dialogue
from webenv_agents.model import Model
from webenv_agents.model.client import RETRIES, TIMEOUT_SECONDS
from webenv_agents.prompting import render


class ReactAgent:
    def __init__(
        self,
        model: str = "",
        base_url: str | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
        *,
        actions: Literal["text", "tools"] = "text",
        history: int = 15,
        examples: bool = True,
        impossible_hint: bool = True,
        prompts: str | None = None,
        retries: int = RETRIES,
        timeout: float = TIMEOUT_SECONDS,
    ) -> None:
        folder = Path(prompts) if prompts else None
        if folder and not folder.is_dir():
            raise UsageError(f"There is no folder of prompts at {folder}.")
        if history < 0:
            raise UsageError(f"history is a number of steps, and cannot be {history}.")
        values = {"tools": actions == "tools", "impossible_hint": impossible_hint, "action_help": help_text()}
        self._dialogue = Dialogue(
            model=Model(
                model, base_url, temperature=temperature, max_tokens=max_tokens, retries=retries, timeout=timeout
            ),
            instructions=render("react.md", folder, **values),
            examples=render("react_examples.md", folder, **values) if examples else "",
            tools=tool_schemas() if actions == "tools" else (),
            remembered_steps=history,
            folder=folder,
        )

    @property
    def last_turn(self) -> Turn | None:
        return self._dialogue.last_turn

    def act(self, observation: Observation) -> str:
        return self._dialogue.next_action(observation)
