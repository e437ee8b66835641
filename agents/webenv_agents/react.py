"""ReAct: at each step the model writes a thought, and then one action."""

from pathlib import Path
from typing import Any, Literal, Unpack

from webenv import UsageError
from webenv.actions import help_text, tool_schemas
from webenv.agent import Turn
from webenv.observation import Observation
from webenv.observation.diffs import split_notices
from webenv_agents.dialogue import Dialogue
from webenv_agents.model import Model, ModelOptions
from webenv_agents.notebook import DEFAULT_SIZE
from webenv_agents.prompting import prompt_folder, render


class ReactOptions(ModelOptions, total=False):
    """The arguments of `ReactAgent`, for a subclass that takes `**options: Unpack[ReactOptions]`."""

    actions: Literal["text", "tools"]
    history: int
    notes: int
    examples: bool
    impossible_hint: bool
    prompts: str | None


class ReactAgent:
    """Asks a model for each action.

    Args:
        actions: Whether the model writes actions as text, or calls them as tools.
        history: How many earlier steps it is shown.
        notes: The most characters in the notes that it keeps for itself. With 0 it has none.
        examples: Whether the prompt has examples.
        impossible_hint: Whether it is told that a task may be impossible.
        prompts: A folder of files that replace the prompts of the same name.
        options: As for `Model`.
    """

    instructions_file = "react.md"

    def __init__(
        self,
        *,
        actions: Literal["text", "tools"] = "text",
        history: int = 15,
        notes: int = DEFAULT_SIZE,
        examples: bool = True,
        impossible_hint: bool = True,
        prompts: str | None = None,
        **options: Unpack[ModelOptions],
    ) -> None:
        folder = prompt_folder(prompts)
        if history < 0:
            raise UsageError(f"history is a number of steps, and cannot be {history}.")
        self._values = {"tools": actions == "tools", "impossible_hint": impossible_hint}
        self.dialogue = Dialogue(
            model=Model(**options),
            instructions=self._render(self.instructions_file, folder),
            examples=self._render("react_examples.md", folder) if examples else "",
            tools=tool_schemas() if actions == "tools" else (),
            remembered_steps=history,
            folder=folder,
        )
        self.dialogue.keep_notes(notes)

    @property
    def last_turn(self) -> Turn | None:
        return self.dialogue.last_turn

    def act(self, observation: Observation) -> str:
        return self.next_action(observation)

    def next_action(self, observation: Observation, notes: str = "", **details: Any) -> str:
        """Ask the model, as `Dialogue.next_action` does."""
        dialogue = self.dialogue
        if dialogue.last_turn is None and "image" in observation and not split_notices(observation["text"])[1]:
            # With no page in the text there are no ids, so neither their verbs nor the examples are of use.
            usual, for_pixels = (self._render(self.instructions_file, dialogue.folder, each) for each in (False, True))
            dialogue.instructions = dialogue.instructions.replace(usual, for_pixels)
            dialogue.examples = ""
            dialogue.tools = dialogue.tools and tool_schemas(ids=False)
        return dialogue.next_action(observation, notes, **details)

    def _render(self, name: str, folder: Path | None, pixels_only: bool = False) -> str:
        return render(name, folder, **self._values, pixels_only=pixels_only, action_help=help_text(ids=not pixels_only))
