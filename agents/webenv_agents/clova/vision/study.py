"""Trains, validates and levels a prompt for each example, for the tools that score by a dot product."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from webenv_agents.clova.vision.pools import Floats, Learnt, Prompt, blend
from webenv_agents.clova.vision.training import Candidates, joined, train

_LEAST_BEATEN = 0.9
_LEAST_CARRIED = 0.2
"""How far a prompt must lift the other examples, on the way from its rivals to its own example.

It was trained to push those rivals down, so any picture that it has not seen may outrank them.
"""


@dataclass(frozen=True)
class Trial:
    prompt: Prompt
    is_kept: bool
    reason: str


@dataclass(frozen=True)
class Evidence:
    """What a model makes of one example."""

    right: Candidates
    wrong: Candidates
    feature: Floats
    source: str


@dataclass(frozen=True)
class Material:
    text: Floats
    """The model's vector for the concept's name."""
    examples: Sequence[Evidence]
    altered: Callable[[], Evidence]
    """A copy of the first example that no prompt is trained on."""
    against: Sequence[Candidates]


@dataclass(frozen=True)
class Recipe:
    restraint: float
    emphasis: float
    anchor: float
    """A point on the way from the examples' usual logit (0) to the highest wrong one (1)."""
    level: float
    """The logit that this point is moved to."""


def study(material: Material, recipe: Recipe, validate: bool) -> list[Trial]:
    """A prompt's last number is added to the logit, and the rest to the text's vector."""
    trials = [_trial(example, material, recipe, validate) for example in material.examples]
    kept = [(trial, example) for trial, example in zip(trials, material.examples, strict=True) if trial.is_kept]
    lift = _lift(kept, material, recipe) if kept else 0
    return [with_vector(trial, np.append(trial.prompt.vector, lift).astype(np.float32)) for trial in trials]


def prompted(candidates: Candidates, text: Floats, learnt: Learnt, feature: Floats) -> Floats:
    """The logits with a concept's prompts."""
    prompt = blend(learnt.prompts, feature)
    return np.asarray(candidates.logits(text + prompt[:-1]) + prompt[-1], np.float32)


def with_vector(trial: Trial, vector: Floats) -> Trial:
    return replace(trial, prompt=replace(trial.prompt, vector=vector))


def _trial(example: Evidence, material: Material, recipe: Recipe, validate: bool) -> Trial:
    wrong = joined([example.wrong, *material.against])
    vector = train(material.text, example.right, wrong, recipe.restraint, recipe.emphasis)
    prompt, query = Prompt(vector, example.feature, example.source), material.text + vector
    if not validate:
        return Trial(prompt, True, "it was not validated")
    others = [other for other in material.examples if other is not example]
    checks = others or [material.altered()]
    usual = np.median([check.right.logits(query).max() for check in checks])
    rivals = [rival.logits(query).max() for rival in (*material.against, *(check.wrong for check in checks)) if rival]
    what = "the other examples" if others else "an altered copy"
    if rivals and usual < (low := np.median(rivals)) + _LEAST_CARRIED * (example.right.logits(query).max() - low):
        return Trial(prompt, False, f"it does little for {what}")
    beaten = sum(rival < usual for rival in rivals)
    reason = f"it ranks {what} above {beaten} of {len(rivals)} views of something else"
    return Trial(prompt, bool(beaten >= _LEAST_BEATEN * len(rivals)), reason)


def _lift(kept: Sequence[tuple[Trial, Evidence]], material: Material, recipe: Recipe) -> float:
    """Each prompt suits its own example best, so the more are averaged, the lower all logits are. This undoes it."""
    query = material.text + np.mean([trial.prompt.vector for trial, _ in kept], axis=0)
    usual = np.median(joined(example.right for _, example in kept).logits(query))
    highest = joined([*material.against, *(example.wrong for _, example in kept)]).logits(query).max()
    return float(recipe.level - usual - recipe.anchor * (highest - usual))
