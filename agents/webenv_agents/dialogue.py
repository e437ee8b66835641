"""The loop that model-driven agents share: show the situation, get a reply, remember what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from webenv.agent import ModelError, Turn
from webenv.observation import Observation
from webenv.observation.diffs import expand_diff
from webenv_agents.model import Completer, PromptTooLong, Reply
from webenv_agents.prompting import Prompt, Step
from webenv_agents.replies import read_choice

_LONGEST_REMEMBERED = 600
_MARGIN = 0.85
"""Characters only roughly follow tokens, and the reply needs room too."""
_BLIND_SHARE = 0.7


@dataclass(kw_only=True)
class Dialogue:
    """One episode's exchanges with a model."""

    model: Completer
    instructions: str
    examples: str = ""
    tools: Sequence[Mapping[str, Any]] = ()
    remembered_steps: int
    folder: Path | None = None
    last_turn: Turn | None = None
    _steps: list[Step] = field(default_factory=list)
    _size_limit: int | None = None
    _tree: str = ""

    def __post_init__(self) -> None:
        # A broken prompt file halts the run here, instead of failing each episode at its first step.
        blank = dict.fromkeys(("goal", "url", "tabs", "text", "error"), "")
        Prompt(instructions="", examples="", observation=blank, history=(), folder=self.folder).messages()

    def anew(self, instructions: str) -> "Dialogue":
        """The same model and settings, with no history."""
        return replace(self, instructions=instructions, last_turn=None, _steps=[])

    def next_action(self, observation: Observation, notes: str = "", **details: Any) -> str:
        """`notes` are shown above the page at this step only. `details` go into the trace."""
        self._tree, text = expand_diff(self._tree, observation["text"])  # A prompt has no earlier page.
        observation = {**observation, "text": text}
        if self._steps:
            # If the reply was unreadable, our own reason says more than the environment's.
            self._steps[-1] = last = replace(self._steps[-1], error=self._steps[-1].error or observation["error"])
            observation = {**observation, "error": last.error}
        history = self._steps[-self.remembered_steps :] if self.remembered_steps else []
        prompt = Prompt(
            instructions=self.instructions,
            examples=self.examples,
            observation=observation,
            history=history,
            notes=notes,
            folder=self.folder,
        )
        reply, turn = self.ask(prompt, **details)
        choice = read_choice(reply)
        self.last_turn = replace(turn, thought=choice.thought or reply.reasoning)
        remembered = (_brief(choice.thought), _brief(choice.action))
        self._steps.append(Step(len(self._steps) + 1, observation["url"], *remembered, choice.problem))
        return choice.action

    def ask(self, whole: Prompt, **details: Any) -> tuple[Reply, Turn]:
        """A prompt that is too long is shortened and sent again, and later ones start at that size."""
        prompt = whole if self._size_limit is None else whole.within(self._size_limit)
        while True:
            recorded = prompt.messages(with_image=False)
            self.last_turn = Turn(prompt=recorded, details=details)
            try:
                reply = self.model.complete(prompt.messages(), self.tools)
                return reply, reply.turn(recorded, shortened=prompt is not whole, **details)
            except PromptTooLong as error:
                self._size_limit = int(prompt.size * (error.share or _BLIND_SHARE) * _MARGIN)
                shorter = whole.within(self._size_limit)
                if shorter.size >= prompt.size:
                    advice = "It cannot be cut further: give the model a larger context, or lower --max-tokens."
                    raise ModelError(f"{error} {advice}") from None
                prompt = shorter


def _brief(text: str) -> str:
    """On one line. A long thought loses its middle, since its conclusion is at the end."""
    text, half = " ".join(text.split()), _LONGEST_REMEMBERED // 2
    return text if len(text) <= _LONGEST_REMEMBERED else f"{text[:half]} … {text[-half:]}"
