"""Samples: what can be learnt of an instance without a browser. The audit and the suites are built on them."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal

from webenv.grading import IMPOSSIBLE, Verdict
from webenv.hidden import Hidden
from webenv.outcome import Outcome, TabState
from webenv.task import Task, Template
from webenv.task.assessment import grade_task
from webenv.task.instance import Instance, instantiate

CONSTANTS = (IMPOSSIBLE, "0", "1", "yes", "no")
"""The answers that an agent which never looks would try first."""
_QUANTITY = re.compile(r"[$€£#]?(\d[\d,]*(?:\.\d+)?)\s*(?:%|[a-z]+)?")
_JPEG = b"\xff\xd8"
_SYNONYMS = {"true": "yes", "false": "no", "none": "0", "n/a": IMPOSSIBLE}


def digest(*parts: object) -> str:
    """A short hash of values whose `repr` is the same in every process."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def plain_answer(answer: str) -> str:
    """An answer without its case, unit and padding, so that `$1.00` and `1` compare equal."""
    answer = answer.strip().casefold()
    if quantity := _QUANTITY.fullmatch(answer):
        return f"{Decimal(quantity[1].replace(',', '')).normalize():f}"
    return _SYNONYMS.get(answer, answer)


def right_answers(task: Task) -> list[str]:
    """The right answer of each check that asks for one."""
    return [answer for check in task.checks if (answer := check.right_answer()) is not None]


def idle_verdict(instance: Instance, answer: str | None) -> Verdict:
    """The verdict on an agent that stops at once with this answer."""
    task = instance.task
    tabs = tuple(TabState(url, active=index == 0) for index, url in enumerate(task.start))
    return grade_task(task, Outcome(instance.world, instance.world, (), answer, tabs, goal=instance.goal))


def expectations(instance: Instance) -> tuple[list[str], list[str]]:
    """What the checks expect, in their words, and the right answers."""
    return [finding.expected for finding in idle_verdict(instance, "").findings], right_answers(instance.task)


@dataclass(frozen=True)
class Sample:
    """A description of an instance, which outlasts its world."""

    template: Template
    seed: int
    goal: str
    wording: str | None
    """The format string of the goal, or None if the goal is a plain string."""
    wordings: tuple[str, ...]
    """Those that it was chosen from."""
    instructions: tuple[str, ...]
    possible: bool
    max_steps: int
    answer: str
    """The right answer in plain form, or empty if none is asked for."""
    guesses: frozenset[str]
    """That answer, and any constant that passes."""
    content: str
    """A digest of the user, start, step budget, files, planted rows and what the checks expect."""
    identity: str
    """A digest of the content and the goal's values. It is the same for instances that differ in wording alone."""
    hidden: Hidden[object] | None = None
    draws: int = 1

    @property
    def digest(self) -> str:
        """A digest of the content and the goal's text."""
        return digest(self.goal, self.content)


def sample(template: Template, seed: int, world_seed: int = 0) -> Sample:
    """Make an instance, and describe it."""
    with sampled(template, seed, world_seed) as (drawn, _):
        return drawn


@contextmanager
def sampled(template: Template, seed: int, world_seed: int = 0) -> Iterator[tuple[Sample, Instance]]:
    """The sample, and its instance for as long as the block lasts."""
    instance = instantiate(template, seed, world_seed, recording=True)
    with instance.world:
        yield _describe(instance), instance


def _describe(instance: Instance) -> Sample:
    task = instance.task
    content = _content(instance)
    answers = [plain_answer(answer) for answer in right_answers(task)]
    passing = [constant for constant in CONSTANTS if answers and idle_verdict(instance, constant).success]
    drawn = instance.drawn_goal
    reworded = instance.goal.replace(str(drawn), str(drawn.in_first_wording())) if drawn else instance.goal
    return Sample(
        template=instance.template,
        seed=instance.seed,
        goal=instance.goal,
        wording=drawn.wording if drawn else None,
        wordings=tuple(drawn.wordings) if drawn else (),
        instructions=tuple(filter(None, (check.instruction() for check in task.checks))),
        possible=task.possible,
        max_steps=task.max_steps,
        answer=answers[0] if answers else "",
        guesses=frozenset(answers + passing),
        content=content,
        identity=digest(reworded, content),
        hidden=task.hidden,
        draws=instance.draws,
    )


def _content(instance: Instance) -> str:
    task = instance.task
    user = task.user if task.user is None or isinstance(task.user, str) else sorted(task.user.items())
    planted = [(change.store, change.table, change.key, change.after) for change in instance.world.changes()]
    # Pictures count only by number or name, since the bytes of one differ between versions of its encoder.
    shown = [(len(task.goal_images), task.viewport)] if task.goal_images or task.viewport else []
    asked = [str(task.persona)] if task.persona else []
    files = sorted((name, b"" if content.startswith(_JPEG) else content) for name, content in task.files.items())
    cues = [event.cue for event in task.events]
    return digest(user, task.start, task.max_steps, files, planted, *expectations(instance), *shown, *asked, *cues)
