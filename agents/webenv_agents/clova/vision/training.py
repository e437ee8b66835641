"""Trains a prompt for a model that scores by a dot product. The prompt is added to the vector of the text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from webenv_agents.clova.vision.pools import Floats

_HARDEST = 100
"""How many of the wrong candidates join the training in each round."""
_ROUNDS = 3
_STEPS = 60


@dataclass(frozen=True)
class Candidates:
    """Boxes or pictures as a model sees them, a row each."""

    embeddings: Floats
    scales: Floats
    offsets: Floats

    def __getitem__(self, rows: Any) -> "Candidates":
        return Candidates(self.embeddings[rows], self.scales[rows], self.offsets[rows])

    def __len__(self) -> int:
        return len(self.scales)

    def logits(self, query: Floats) -> Floats:
        return np.asarray(self.embeddings @ query * self.scales + self.offsets, np.float32)


def joined(parts: Iterable[Candidates]) -> Candidates:
    return Candidates(*map(np.concatenate, zip(*((p.embeddings, p.scales, p.offsets) for p in parts), strict=True)))


def chance(logits: Any) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2, np.float32)


def train(text: Floats, right: Candidates, wrong: Candidates, restraint: float, emphasis: float) -> Floats:
    """The prompt with the least logistic loss, plus `restraint` times half its squared length.

    The right candidates together count as much as `emphasis` wrong ones. Most wrong ones are far off and add nothing,
    so each round takes in only those that score highest.
    """
    prompt, taken = np.asarray(right.embeddings.mean(0) - text, np.float32), np.zeros(len(wrong), bool)
    for _ in range(_ROUNDS):
        taken[np.argsort(-wrong.logits(text + prompt))[:_HARDEST]] = True
        is_right = np.arange(len(right) + taken.sum()) < len(right)
        weights = np.where(is_right, emphasis / len(right), 1)
        prompt = _fit(text, joined([right, wrong[taken]]), is_right, weights, restraint)
    return prompt


def _fit(text: Floats, rows: Candidates, is_right: Any, weights: Any, restraint: float) -> Floats:
    """Newton's method, on the share that each row has in the prompt: there are fewer rows than dimensions."""
    inputs = (rows.embeddings * rows.scales[:, None]).astype(np.float64)
    kernel, start, shares = inputs @ inputs.T, rows.logits(text), np.zeros(len(rows))

    def loss(shares: Any) -> float:
        moved = kernel @ shares
        return float(
            weights @ np.logaddexp(0, np.where(is_right, -1, 1) * (start + moved)) + restraint * shares @ moved / 2
        )

    for _ in range(_STEPS):
        chances = chance(start + kernel @ shares).astype(np.float64)
        curvature = (weights * chances * (1 - chances))[:, None] * kernel + restraint * np.eye(len(rows))
        step = np.linalg.solve(curvature, weights * (is_right - chances) - restraint * shares)
        before = loss(shares)
        while loss(shares + step) > before + 1e-9:
            step /= 2
        shares += step
        if before - loss(shares) < 1e-4:
            break
    return np.asarray(shares @ inputs, np.float32)
