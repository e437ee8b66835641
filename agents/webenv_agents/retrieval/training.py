"""Trains a dense retriever's head contrastively: a request must pick its passage among those of its batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from webenv import UsageError
from webenv.solve.problems import read_records
from webenv_agents.retrieval.dense import Head
from webenv_agents.retrieval.encoder import load_encoder, unit
from webenv_agents.retrieval.ranking import Floats

_MOMENTUM = 0.9
_DECAY = 0.1
"""A pull back to the identity. Without it the head learns its passages by heart, and finds new ones less well."""
_DIVERGED = 1e6


@dataclass(frozen=True)
class Recipe:
    encoder: str
    epochs: int
    batch_size: int
    learning_rate: float
    temperature: float
    seed: int


def read_pairs(path: Path) -> list[tuple[str, str]]:
    pairs = []
    for place, record, _ in read_records(path):
        match record:
            case {"request": str(request), "passage": str(passage)} if request.strip() and passage.strip():
                pairs.append((request, passage))
            case _:
                raise UsageError(f'{place} of {path} must be like {{"request": "...", "passage": "..."}}.')
    if len({passage for _, passage in pairs}) < 2:
        raise UsageError(f"{path} needs at least two different passages: each is the others' negative.")
    return pairs


def train(pairs: Sequence[tuple[str, str]], recipe: Recipe, on_epoch: Callable[[int, float], None]) -> Head:
    """From (request, passage) pairs. `on_epoch` is told each epoch's number and mean loss."""
    encoder = load_encoder(recipe.encoder)
    places = {passage: place for place, passage in enumerate(dict.fromkeys(passage for _, passage in pairs))}
    requests, passages = encoder.encode([request for request, _ in pairs]), encoder.encode(list(places))
    answers = np.array([places[passage] for _, passage in pairs])

    # With the identity as its head, a retriever is the untrained one.
    identity = np.stack([np.eye(requests.shape[1], dtype=np.float32)] * 2)
    weights, velocity = identity.copy(), np.zeros_like(identity)
    rng = np.random.default_rng(recipe.seed)
    for epoch in range(1, recipe.epochs + 1):
        losses = []
        for batch in np.array_split(rng.permutation(len(pairs)), -(-len(pairs) // recipe.batch_size)):
            # Each passage once, or it would be a negative for the very requests that it answers.
            in_batch, targets = np.unique(answers[batch], return_inverse=True)
            loss, gradient = contrastive_loss(weights, requests[batch], passages[in_batch], targets, recipe.temperature)
            velocity = _MOMENTUM * velocity + gradient + _DECAY * (weights - identity)
            weights -= recipe.learning_rate * velocity
            losses.append(loss)
            if not np.abs(weights).max() < _DIVERGED:
                raise UsageError("Training has diverged. Lower --learning-rate, or raise --temperature.")
        on_epoch(epoch, float(np.mean(losses)))
    return Head(recipe.encoder, weights[0], weights[1])


def contrastive_loss(
    weights: Floats, requests: Floats, passages: Floats, targets: NDArray[np.intp], temperature: float
) -> tuple[float, Floats]:
    """The cross-entropy of each request's target under a softmax of cosines, and its gradient by the two matrices."""
    asked, offered = requests @ weights[0], passages @ weights[1]
    logits = unit(asked) @ unit(offered).T / temperature
    logits -= logits.max(axis=1, keepdims=True)
    log_chances = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
    right = np.arange(len(targets)), targets

    by_cosine = np.exp(log_chances)
    by_cosine[right] -= 1
    by_cosine /= len(targets) * temperature
    by_asked = _through_unit(by_cosine @ unit(offered), asked)
    by_offered = _through_unit(by_cosine.T @ unit(asked), offered)
    return float(-log_chances[right].mean()), np.stack([requests.T @ by_asked, passages.T @ by_offered])


def _through_unit(gradient: Floats, rows: Floats) -> Floats:
    """Turns a gradient by `unit(rows)` into one by `rows`."""
    along = (gradient * unit(rows)).sum(axis=1, keepdims=True) * unit(rows)
    return np.asarray((gradient - along) / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)
