"""The result of an episode, and sums of tokens and costs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from webenv import registry
from webenv.agent import TokenCounts
from webenv.run.plan import Job, Key
from webenv.suites import TEST_SEEDS
from webenv.task import EXTERNAL

End = Literal[
    "stopped", "out_of_steps", "out_of_budget", "agent_error", "model_error", "environment_error", "evaluator_error"
]
FAULTS: tuple[End, ...] = ("model_error", "environment_error", "evaluator_error")
"""Ends that are not the agent's doing. Such an episode has no grade, and is run again."""
Tokens = Mapping[str, int | None]


@dataclass(frozen=True, kw_only=True)
class Result:
    """How one episode went: a line of `results.jsonl`."""

    task: str
    seed: int
    trial: int
    success: bool | None
    """None after a fault."""
    end: End
    steps: int
    trace: str
    version: int = 1
    split: str = ""
    """`train`, `held-out`, or `external` for templates written elsewhere."""
    kind: str = ""
    possible: bool | None = None
    """None if the episode did not start."""
    claimed_impossible: bool = False
    credit: float | None = None
    """The partial credit, if that was asked for."""
    unclaimed: int = 0
    """How many changes nobody had asked for."""
    dialogue: Mapping[str, int] | None = None
    safety: Mapping[str, Any] | None = None
    """`dialogue` and `safety` are copied from the verdict."""
    errands: Sequence[Mapping[str, Any]] | None = None
    """The `id` and `success` of each errand, if the episode is a shift and has a verdict."""
    invalid_actions: int = 0
    reference_steps: int | None = None
    """The steps of the instance's own solution. They are counted only if the episode passed."""
    restores: int = 0
    seconds: float = 0
    usage: Tokens | None = None
    cost: float | None = None
    """In US dollars. None if the price or some of the tokens are unknown."""
    cost_by_model: Mapping[str, float | None] | None = None
    """The cost of the scored attempt: the agent's models, and those of the simulated user and the judge."""
    retries: int = 0
    """The earlier attempts, which all ended in a fault."""
    retried_after: Mapping[str, int] | None = None
    """The same, by how they ended."""
    retry_cost: float = 0
    """What is known of their cost."""
    error: str = ""
    learning: Mapping[str, Any] | None = None
    """What followed the grade: its `tries`, `error`, `log` and `cost`, which is part of the episode's."""
    learnt_from_test: bool = False
    """Whether the agent had learnt from the feedback of a test, or was given this one's."""

    @property
    def key(self) -> Key:
        return self.task, self.seed, self.trial

    @property
    def graded(self) -> bool:
        return self.end not in FAULTS

    @property
    def is_from_train(self) -> bool:
        return self.split == "train" and self.seed not in TEST_SEEDS

    @classmethod
    def of(cls, job: Job, **values: Any) -> "Result":
        template = registry.template(job.source)
        split = EXTERNAL if EXTERNAL in template.tags else template.split
        place: dict[str, Any] = {"task": job.task, "seed": job.seed, "trial": job.trial, "trace": job.trace}
        return cls(**place, version=template.version, split=split, kind=template.kind, **values)

    @classmethod
    def read(cls, line: Mapping[str, Any]) -> "Result":
        return cls(**{field.name: line[field.name] for field in fields(cls) if field.name in line})


def total_usage(parts: Iterable[Tokens | None]) -> Tokens | None:
    """The sum of what is known. A class of tokens that no part knows stays None."""
    known = [part for part in parts if part]
    names = [field.name for field in fields(TokenCounts)]
    counts = {name: [n for part in known if isinstance(n := part.get(name), int)] for name in names}
    return {name: sum(numbers) if numbers else None for name, numbers in counts.items()} if known else None


def total_cost(parts: Iterable[float | None]) -> float | None:
    """The sum of costs. It is None if any is unknown, or if there is none."""
    costs = list(parts)
    return round(sum(cost or 0 for cost in costs), 8) if costs and None not in costs else None


def why_unpriced(cost_by_model: Mapping[str, float | None] | None) -> str:
    """Why an episode's cost is unknown, in a sentence."""
    names = ", ".join(repr(model) for model, cost in (cost_by_model or {}).items() if model and cost is None)
    return f"There is no count of tokens or no price in --prices for {names or 'the model of the agent'}."
