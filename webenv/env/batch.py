"""Batches: several actions for one observation. Each is a step of its own, so a batch replays as single steps."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from webenv import actions
from webenv.env.options import Options
from webenv.observation import Observation
from webenv.observation.diffs import merge_texts

Actions = str | Sequence[str]
"""What `step` takes: one action, or a list of them."""


class Batch:
    """Follows a batch as its actions are taken, and makes one observation of theirs.

    Pass `begin` what `identify` gives for each of `ids`. Then take each action of the iterator unless `refuses` it,
    and `add` its observation.
    """

    def __init__(self, given: Actions, options: Options) -> None:
        texts: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
        is_refused = not 1 <= len(texts) <= actions.MAX_BATCH
        # The parser says what is wrong with a list that comes as one text, so a trace can replay that step.
        self._texts: list[str] = [json.dumps([0] * len(texts), separators=(",", ":"))] if is_refused else texts
        self._are_diffs = options.text == "diff"
        self._identities: Mapping[int, object] = {}
        self._observations: list[Observation] = []
        self._error = ""
        self._is_over = False

    @property
    def ids(self) -> set[int]:
        """The ids that the actions after the first use. By then, they may mean other elements than the agent saw."""
        return {id for text in self._texts[1:] for id in actions.parse(text).ids}

    @property
    def next_ids(self) -> set[int]:
        """Those of `ids` that the next action uses."""
        return actions.parse(self._texts[len(self._observations)]).ids if self._observations else set()

    def begin(self, identities: Mapping[int, object]) -> None:
        self._identities = identities

    def __iter__(self) -> Iterator[str]:
        while not (self._is_over or self._error) and len(self._observations) < len(self._texts):
            yield self._texts[len(self._observations)]

    def refuses(self, identities: Mapping[int, object]) -> bool:
        """Whether the next action must not be taken, given what `next_ids` mean now. That ends the batch."""
        if stale := [id for id, identity in identities.items() if identity != self._identities[id]]:
            self._error = (
                f"The batch stopped before action {len(self._observations) + 1} of {len(self._texts)}: "
                f"[{min(stale)}] is no longer what you saw, since its page or its row has changed."
            )
        return bool(stale)

    def add(self, observation: Observation, is_over: bool) -> None:
        """Record what the last action led to."""
        self._observations.append(observation)
        self._is_over = is_over
        if (error := observation["error"]) and len(self._texts) > 1:
            error = f"The batch stopped at action {len(self._observations)} of {len(self._texts)}: {error}"
        self._error = error

    @property
    def observation(self) -> Observation:
        """The last observation, with the notices of all."""
        last = self._observations[-1]
        if len(self._texts) == 1:
            return last
        text = merge_texts((each["text"] for each in self._observations), self._are_diffs)
        return last | {"text": text, "error": self._error}
