"""Records the solutions' actions, and plays them back to show that a set-up works without a model."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import closing
from itertools import accumulate
from pathlib import Path

from webenv import registry
from webenv.errors import UsageError
from webenv.observation import Observation
from webenv.run import Plan, observation_hash
from webenv.run.storage import FORMAT, read_object, replace_file
from webenv.solution import Player, play


class Playback:
    """An agent that plays recorded actions. It finds each by a hash of all that it has seen in the episode."""

    def __init__(self, actions: Mapping[str, str]) -> None:
        self._actions = actions
        self._seen = ""

    def act(self, observation: Observation) -> str:
        self._seen = _seen_after(self._seen, observation)
        if self._seen not in self._actions:
            raise LookupError(f"No action was recorded for this page at {observation['url']}")
        return self._actions[self._seen]


def _seen_after(seen: str, observation: Observation) -> str:
    return hashlib.sha256((seen + observation_hash(observation)).encode()).hexdigest()[:32]


def record(plan: Plan, path: Path) -> None:
    from webenv.run.recording import make_env  # Playing back needs no browser.

    actions: dict[str, str] = {}
    with closing(make_env(plan.settings, plan.jobs[0])) as env:
        for job in plan.jobs:
            first, _ = env.reset(seed=job.seed, options={"task": registry.template(job.source)})
            if (solution := env.instance.task.solution) is None:
                raise UsageError(f"{job.task} has no solution to record. Give a model.")
            player = Player(solution)
            later = (taken[0] for taken in play(player, first, env.step))
            histories = list(accumulate(later, _seen_after, initial=_seen_after("", first)))
            actions.update(zip(histories, player.actions, strict=False))
    replace_file(path, json.dumps({"format": FORMAT, "actions": actions}))


def read_recording(path: Path) -> dict[str, str]:
    return dict(read_object(path)["actions"])
