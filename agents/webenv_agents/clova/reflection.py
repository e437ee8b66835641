"""Finds what is to blame for a failure: first from the whole attempt, and then a step at a time."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from webenv import UsageError
from webenv.agent import Feedback, Turn
from webenv_agents.clova.inference import Attempt, Step
from webenv_agents.clova.settings import Settings
from webenv_agents.clova.tools import TOOLS
from webenv_agents.clova.values import pictures_in
from webenv_agents.clova.vision import ToolError
from webenv_agents.prompting import chat, render

_MOST_STEPS_SHOWN = 60
_MOST_STEPS_CHECKED = 20
_CAPTION_REQUEST = "what is in this picture?"
_LABEL = re.compile(r"^[ \t>#*_-]*(blame|step|concept|answer|critique)[*_]*:[*_ \t]*", re.IGNORECASE | re.MULTILINE)
_CULPRITS = {name.lower(): name for name in ("plan", "program", *TOOLS)}


@dataclass(frozen=True, kw_only=True)
class Blame:
    culprit: str
    """`plan`, `program` or a tool's name."""
    critique: str
    step: int = 0
    concept: str = ""
    answer: str = ""
    """What VQA should have said."""


def read_blame(reply: str, step: int = 0) -> Blame | None:
    """None if the reply blames nothing. A `step` that is given counts in place of the reply's."""
    before, *parts = _LABEL.split(reply)
    said = {label.lower(): text.strip() for label, text in zip(parts[::2], parts[1::2], strict=True)}
    blamed, number, concept, answer = (
        said.get(label, "").partition("\n")[0].strip("*`\"'. \r") for label in ("blame", "step", "concept", "answer")
    )
    words = re.findall(r"\w+", blamed.lower().removeprefix("the "))
    if not words or words[0] not in _CULPRITS:
        return None
    stated = int(digits[0]) if (digits := re.search(r"[0-9]{1,6}", number)) else 0
    critique = said.get("critique") or before.strip()
    return Blame(culprit=_CULPRITS[words[0]], critique=critique, step=step or stated, concept=concept, answer=answer)


@dataclass
class Reflection:
    settings: Settings
    attempt: Attempt
    feedback: Feedback
    note: Callable[[Turn], None]

    def on_the_whole(self) -> Blame | None:
        steps, half = self.attempt.steps, _MOST_STEPS_SHOWN // 2
        return self._ask("whole", steps if len(steps) <= _MOST_STEPS_SHOWN else [*steps[:half], *steps[-half:]])

    def step_by_step(self) -> Blame | None:
        """The first that is wrong: of the plan, each step in turn, and then the program as a whole."""
        return next(filter(None, self._checks()), None)

    def _checks(self) -> Iterator[Blame | None]:
        if self.attempt.plan:
            yield self._ask("plan", [])
        for step in self.attempt.steps[:_MOST_STEPS_CHECKED]:
            yield self._ask("step", self.attempt.steps[: step.number], step.number)
        yield self._ask("program", [])

    def _ask(self, subject: str, steps: Sequence[Step], number: int = 0) -> Blame | None:
        settings, with_results = self.settings, "results" not in self.settings.without
        shown = {
            "steps": [step.words(with_result=with_results) for step in steps],
            "captions": self._captions if steps and with_results else {},
        }
        messages = chat(
            render("clova_reflect.md", settings.folder, has_plan=bool(self.attempt.plan)),
            render(
                "clova_failure.md",
                settings.folder,
                attempt=self.attempt,
                feedback=self.feedback.text,
                subject=subject,
                number=number,
                **shown,
            ),
        )
        reply = settings.model.complete(messages)
        blame = read_blame(reply.text, number)
        self.note(reply.turn(messages, reflection=subject, blame=blame and blame.culprit))
        return blame

    @cached_property
    def _captions(self) -> dict[int, str]:
        """What VQA sees in the pictures that tools took or made. There are none if it has no model."""
        calls = [step for step in self.attempt.steps if step.call.name in TOOLS]
        values = (value for step in calls for value in (*step.call.args, *step.call.kwargs.values(), step.result))
        pictures = {held["picture"]: held for value in values for held in pictures_in(value)}
        captions = {}
        for number, held in list(pictures.items())[: self.settings.captions]:
            try:
                captions[number] = self.settings.toolbox.vqa(self.attempt.values.image(held), _CAPTION_REQUEST)
            except ToolError:
                continue
            except UsageError:
                break
        return captions
