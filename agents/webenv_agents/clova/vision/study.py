"""Trains, validates and levels a prompt for each example, for the tools that score by a dot product."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from webenv_agents.clova.vision.pools import Floats, Learnt, Prompt, blend
from webenv_agents.clova.vision.training import Candidates, joined, train

_LEAST_BEATEN = 0.9


@dataclass(frozen=True)
class Trial:
    """An example's prompt, and whether it validated."""

    prompt: Prompt
    is_sound: bool
    reason: str


@dataclass(frozen=True)
class Evidence:
    """What a model makes of one example."""

    right: Candidates
    wrong: Candidates
    feature: Floats
    source: str


@dataclass(frozen=True)
class Recipe:
    restraint: float
    emphasis: float
    level: float
    """The logit that a picture of the concept should get, if the prompt was not trained on it."""


def study(
    text: Floats,
    examples: Sequence[Evidence],
    altered: Callable[[], Evidence],
    against: Sequence[Candidates],
    recipe: Recipe,
) -> list[Trial]:
    """Each prompt is checked on the other examples. A lone example's is checked on an `altered` copy."""
    trials = []
    for example in examples:
        checks = [other for other in examples if other is not example] or [altered()]
        vector = train(text, example.right, joined([example.wrong, *against]), recipe.restraint, recipe.emphasis)
        usual = np.median(np.concatenate([check.right.logits(text + vector) for check in checks]))
        rivals = [*against, *(check.wrong for check in checks)]
        beaten = sum(bool((rival.logits(text + vector) < usual).all()) for rival in rivals)
        prompt = Prompt(np.append(vector, recipe.level - usual).astype(np.float32), example.feature, example.source)
        where = "the other examples" if len(examples) > 1 else "an altered copy"
        reason = f"it ranks {where} above {beaten} of {len(rivals)} pictures of something else"
        trials.append(Trial(prompt, beaten >= _LEAST_BEATEN * len(rivals), reason))
    return trials


def prompted(candidates: Candidates, text: Floats, learnt: Learnt, feature: Floats) -> Floats:
    """The logits with a concept's prompts. A prompt's last number is added to the logit, and the rest to the text."""
    prompt = blend(learnt.prompts, feature)
    return np.asarray(candidates.logits(text + prompt[:-1]) + prompt[-1], np.float32)
