"""Plays an episode again, with recorded actions or with the task's reference solution."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from webenv.env.gym_envs import TaskEnv
from webenv.env.protocol import GradedEnv
from webenv.observation import Observation
from webenv.run.recording import Recording
from webenv.solution import play


def replay(recording: Recording, lines: Sequence[Mapping[str, Any]]) -> Iterator[tuple[int, Observation]]:
    """Start a recording, and repeat in it the steps, snapshots and restores of a trace's lines.

    Yields:
        The index of each `step` or `end` line, and what is now seen there. The line's action is taken only
        when the next is asked for, so the caller may look at the page first, or stop.
    """
    recording.task_env.recall_replies(line["user_reply"] for line in lines if line.get("user_reply") is not None)
    recording.start()
    snapshots = {}
    for index, line in enumerate(lines):
        if line["kind"] == "snapshot":
            snapshots[line["snapshot"]] = recording.snapshot()
        elif line["kind"] == "restore":
            recording.restore(snapshots[line["snapshot"]])
        elif line["kind"] == "step":
            yield index, recording.observation
            recording.step(line["action"])
        elif line["kind"] == "end":
            yield index, recording.observation


def reference_steps(env: GradedEnv, seed: int) -> int | None:
    """Count the steps of the solution of the instance that the env has just run. None if it has none that passes."""
    try:
        template = env.instance.template
        options = env.options
        if env.instance.task.solution is None:
            return None
        # A solution reads the whole tree, needs its whole budget, and costs no call to a model.
        fits = options == replace(
            options, text="tree", viewport_only=False, max_chars=None, max_steps=None, user_model=None
        )
        plain = partial(TaskEnv, template, world_seed=env.instance.world.seed, variation=options.variation)
        with nullcontext(env) if fits else plain() as used:
            observation, _ = used.reset(seed=seed, options={"task": template})
            assert used.instance.task.solution
            infos = [info for *_, info in play(used.instance.task.solution, observation, used.step)]
    except Exception:  # A solution that breaks must not cost the agent its grade.
        return None
    return len(infos) if infos[-1]["verdict"]["success"] else None
