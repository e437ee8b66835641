"""Plays a solution in the browser, keeps what it saw, and repeats its actions in another instance."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from webenv import actions, solution
from webenv.actions import Action, Invalid, Stop
from webenv.env.gym_envs import TaskEnv
from webenv.env.host import Transition
from webenv.observation import TEXTS, Observation
from webenv.outcome import Outcome
from webenv.solution import Deduction, Player, Solution, SolutionError
from webenv.task import Task, Template
from webenv.task.instance import Instance
from webenv.world import Change

_VISIBLE_FIELDS = ("goal", "user", "start", "max_steps", "viewport")


@dataclass
class Playthrough:
    """The record of one solution's episode. As a context manager, it closes its outcomes' worlds.

    Attributes:
        actions: Each was chosen on the observation of the same index.
        outcomes: The state at the start, before the `stop`, and on request before every other action.
        evidence, deductions, lookups: Those of the solution's `Page`.
        breakdown: Why it did not reach `stop`, if it did not.
        success, explanation: Those of the verdict.
    """

    observations: list[Observation] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    evidence: tuple[str, ...] = ()
    deductions: list[Deduction] = field(default_factory=list)
    lookups: dict[str, int] = field(default_factory=dict)
    breakdown: str = ""
    success: bool = False
    explanation: str = ""

    @property
    def answer(self) -> str:
        last = self.actions[-1] if self.actions else None
        return last.answer if isinstance(last, Stop) else ""

    @property
    def solved(self) -> Outcome:
        """The last outcome, with the answer."""
        return replace(self.outcomes[-1], answer=self.answer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for outcome in self.outcomes:
            outcome.before.close()
            outcome.after.close()


def play_solution(
    env: TaskEnv,
    seed: int,
    pick: Callable[[Task], Solution | None],
    *,
    every_step: bool = False,
    template: Template | None = None,
    step: Callable[[str], Transition] | None = None,
) -> Playthrough:
    """Start an episode and play one of its task's solutions.

    Args:
        env: Where to play.
        seed: The instance's seed.
        pick: Picks the solution from the task, which must have it.
        every_step: Whether to keep the outcome before every action, and not only the first and the last.
        template: A template to play in place of the env's own.
        step: A function that wraps the env's `step`.
    """
    observation, _ = env.reset(seed=seed, options={"task": template})
    task = env.instance.task
    chosen = pick(task)
    assert chosen is not None
    player = _RecordingPlayer(chosen, env, every_step)
    run = player.run
    try:
        *_, (*_, info) = solution.play(player, observation, step or env.step)
    except _Breakdown as breakdown:
        run.breakdown = f"broke down at step {len(run.observations)}: {breakdown}"
        return run
    run.evidence = tuple(player.page.evidence)
    run.success = info["verdict"]["success"]
    run.explanation = info["verdict"]["explanation"]
    if not isinstance(run.actions[-1], Stop):
        run.breakdown = f"used all {task.max_steps} steps before it could stop. Raise max_steps."
    return run


class _Breakdown(Exception):
    """A solution raised, or yielded something that is no action."""


class _RecordingPlayer(Player):
    """A player that fills in a playthrough as it goes."""

    def __init__(self, chosen: Solution, env: TaskEnv, every_step: bool) -> None:
        super().__init__(chosen)
        self.run = Playthrough(outcomes=[env.outcome(None)], deductions=self.page.deductions, lookups=self.page.lookups)
        self._env = env
        self._every_step = every_step

    def act(self, observation: Observation) -> str:
        self.run.observations.append(observation)
        try:
            action = actions.parse(super().act(observation))
        except Exception as error:
            raise _Breakdown(_described(error)) from error
        if isinstance(action, Invalid):
            raise _Breakdown(action.reason)
        if self.run.actions and (self._every_step or isinstance(action, Stop)):
            self.run.outcomes.append(self._env.outcome(None))
        self.run.actions.append(action)
        return str(action)


def _described(error: Exception) -> str:
    """Describe a solution's error, with the line of the solution that raised it."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != solution.__file__]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if len(frames) > 1 else ""
    return f"{error if isinstance(error, SolutionError) else repr(error)}{place}"


def differing_fields(one: Instance, other: Instance, *more: str) -> list[str]:
    """Return the names of the tasks' fields that differ, among those that an agent can see and `more`."""
    return [name for name in (*_VISIBLE_FIELDS, *more) if getattr(one.task, name) != getattr(other.task, name)]


def differing_rows(one: Instance, other: Instance) -> list[Change]:
    """Return the planted rows that only one of them has. Both worlds must have recorded what was planted."""
    ours = one.world.changes()
    theirs = other.world.changes()
    return [change for change in (*ours, *theirs) if change not in ours or change not in theirs]


@dataclass(frozen=True)
class Comparison:
    """The result of a replay. It ended at `diverged_at`, the first observation that read differently, if one did."""

    diverged_at: int | None
    success: bool = False


def replay(env: TaskEnv, template: Template, seed: int, run: Playthrough) -> Comparison:
    """Take a finished run's actions in another template's instance, for as long as that reads the same."""
    observation, info = env.reset(seed=seed, options={"task": template})
    for index, (seen, action) in enumerate(zip(run.observations, run.actions, strict=True)):
        if any(seen[key] != observation[key] for key in TEXTS):
            return Comparison(index)
        observation, _, _, _, info = env.step(str(action))
    return Comparison(None, info["verdict"]["success"])
