"""The loop that model-driven agents share: show the situation, get a reply, remember what came of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from webenv.agent import ModelError, Turn
from webenv.observation import Observation
from webenv.observation.diffs import expand_diff
from webenv_agents.model import Completer, PromptTooLong, Reply
from webenv_agents.notebook import NOTE_TOOLS, Edited, Notebook, take_edits
from webenv_agents.prompting import Prompt, Step, render
from webenv_agents.replies import Choice, read_choice
from webenv_agents.turns import combined

_LONGEST_REMEMBERED = 600
_MARGIN = 0.85
"""Characters only roughly follow tokens, and the reply needs room too."""
_BLIND_SHARE = 0.7
_MOST_ASKS_IN_A_STEP = 4
_ASKED_AGAIN = "Your notes are now as shown above. No step was taken and the page is the same, so give your action."


@dataclass(kw_only=True)
class Dialogue:
    """One episode's exchanges with a model."""

    model: Completer
    instructions: str
    examples: str = ""
    tools: Sequence[Mapping[str, Any]] = ()
    remembered_steps: int
    folder: Path | None = None
    read: Callable[[Reply], Choice] = read_choice
    notebook: Notebook | None = None
    last_turn: Turn | None = None
    _steps: list[Step] = field(default_factory=list)
    """Those that are shown, and at least the last, whose error is."""
    _remark: str = ""
    _size_limit: int | None = None
    _tree: str = ""

    def __post_init__(self) -> None:
        # A broken prompt file halts the run here, instead of failing each episode at its first step.
        blank = dict.fromkeys(("goal", "url", "tabs", "text", "error"), "")
        Prompt(instructions="", examples="", observation=blank, history=(), folder=self.folder).messages()

    def anew(self, instructions: str) -> "Dialogue":
        """The same model and settings, with no history and no notebook."""
        return replace(self, instructions=instructions, last_turn=None, notebook=None, _steps=[], _remark="")

    def keep_notes(self, limit: int) -> None:
        """Give the model a notebook of so many characters, and tell it how to use that. With 0 it has none."""
        notebook = Notebook(limit)
        if limit:
            self.notebook = notebook
            values = {"limit": limit, "history": self.remembered_steps, "tools": bool(self.tools)}
            self.instructions += "\n\n" + render("notes.md", self.folder, **values)

    def report(self, outcome: str) -> None:
        """Tell the model what came of its last choice, if the agent carried that out by itself."""
        self._steps[-1] = replace(self._steps[-1], outcome=_brief(outcome))
        self._remark = f"{outcome}\n{self._remark}".strip()

    def next_action(self, observation: Observation, notes: str = "", **details: Any) -> str:
        """`notes` are shown above the page at this step only. `details` go into the trace."""
        return self.choose(observation, notes, **details).action

    def choose(self, observation: Observation, notes: str = "", **details: Any) -> Choice:
        """As `next_action`, with the thought and any problem."""
        self._tree, text = expand_diff(self._tree, observation["text"])  # A prompt has no earlier page.
        observation = {**observation, "text": text}
        if self._steps:
            # If the reply was unreadable, our own reason says more than the environment's.
            self._steps[-1] = last = replace(self._steps[-1], error=self._steps[-1].error or observation["error"])
            observation = {**observation, "error": last.error}
        prompt = Prompt(
            instructions=self.instructions,
            examples=self.examples,
            observation=observation,
            history=self._steps if self.remembered_steps else [],
            notes=notes,
            remark=self._remark,
            folder=self.folder,
        )
        choice = self._ask_for_choice(prompt, details)
        number = self._steps[-1].number + 1 if self._steps else 1
        step = Step(number, observation["url"], _brief(choice.thought), _brief(choice.action), choice.problem)
        self._steps = [*self._steps, step][-max(1, self.remembered_steps) :]
        return choice

    def ask(self, whole: Prompt, **details: Any) -> tuple[Reply, Turn]:
        """A prompt that is too long is shortened and sent again, and later ones start at that size."""
        prompt = whole if self._size_limit is None else whole.within(self._size_limit)
        tools = [*self.tools, *NOTE_TOOLS] if self.tools and self.notebook else self.tools
        while True:
            recorded = prompt.messages(with_image=False)
            self.last_turn = Turn(prompt=recorded, details=details)
            try:
                reply = self.model.complete(prompt.messages(), tools)
                return reply, reply.turn(recorded, shortened=prompt is not whole, **details)
            except PromptTooLong as error:
                self._size_limit = int(prompt.size * (error.share or _BLIND_SHARE) * _MARGIN)
                shorter = whole.within(self._size_limit)
                if shorter.size >= prompt.size:
                    advice = "It cannot be cut further: give the model a larger context, or lower --max-tokens."
                    raise ModelError(f"{error} {advice}") from None
                prompt = shorter

    def _ask_for_choice(self, prompt: Prompt, details: Mapping[str, Any]) -> Choice:
        """If a reply has only notes, or one that is refused, the model is asked again on the same page."""
        turns: list[Turn] = []
        remark = prompt.remark
        for _ in range(_MOST_ASKS_IN_A_STEP):
            try:
                reply, turn = self.ask(replace(prompt, notebook=str(self.notebook or ""), remark=remark), **details)
            except ModelError:
                if turns and self.last_turn:  # The replies so far have a cost.
                    self.last_turn = combined([*turns, self.last_turn])
                raise
            edits, rest = take_edits(reply) if self.notebook else ([], reply)
            edited = self.notebook.edit(edits) if self.notebook else Edited()
            choice = self.read(rest)
            thought = choice.thought or reply.reasoning
            turns.append(replace(turn, thought=thought, details={**turn.details, **edited.details()}))
            self._remark = "\n".join(edited.problems)
            if not (edited.is_text_lost or (edits and choice.problem)):
                break
            reasons = [*edited.problems, choice.problem, _ASKED_AGAIN]
            remark = "\n".join(filter(None, [prompt.remark, *reasons]))
        self.last_turn = combined(turns) if len(turns) > 1 else turns[0]
        return choice


def _brief(text: str) -> str:
    """On one line. A long thought loses its middle, since its conclusion is at the end."""
    text, half = " ".join(text.split()), _LONGEST_REMEMBERED // 2
    return text if len(text) <= _LONGEST_REMEMBERED else f"{text[:half]} … {text[-half:]}"
