"""ReAct: at each step the model writes a thought, and then one action."""

from typing import Literal, Unpack

from webenv import UsageError
from webenv.actions import help_text, tool_schemas
from webenv.agent import Turn
from webenv.observation import Observation
from webenv_agents.dialogue import Dialogue
from webenv_agents.model import Model, ModelOptions
from webenv_agents.prompting import prompt_folder, render


class ReactOptions(ModelOptions, total=False):
    """The arguments of `ReactAgent`, for a subclass that takes `**options: Unpack[ReactOptions]`."""

    actions: Literal["text", "tools"]
    history: int
    examples: bool
    impossible_hint: bool
    prompts: str | None


class ReactAgent:
    instructions_file = "react.md"

    def __init__(
        self,
        *,
        actions: Literal["text", "tools"] = "text",
        history: int = 15,
        examples: bool = True,
        impossible_hint: bool = True,
        prompts: str | None = None,
        **options: Unpack[ModelOptions],
    ) -> None:
        folder = prompt_folder(prompts)
        if history < 0:
            raise UsageError(f"history is a number of steps, and cannot be {history}.")
        values = {"tools": actions == "tools", "impossible_hint": impossible_hint, "action_help": help_text()}
        self.dialogue = Dialogue(
            model=Model(**options),
            instructions=render(self.instructions_file, folder, **values),
            examples=render("react_examples.md", folder, **values) if examples else "",
            tools=tool_schemas() if actions == "tools" else (),
            remembered_steps=history,
            folder=folder,
        )

    @property
    def last_turn(self) -> Turn | None:
        return self.dialogue.last_turn

    def act(self, observation: Observation) -> str:
        return self.dialogue.next_action(observation)
