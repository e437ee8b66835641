"""How CLASSIFY and SELECT match regions with names, and learn to."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from webenv_agents.clova.vision.examples import Example
from webenv_agents.clova.vision.frozen import digest_of
from webenv_agents.clova.vision.matcher import Matcher
from webenv_agents.clova.vision.pools import Floats, Learnt
from webenv_agents.clova.vision.regions import Box
from webenv_agents.clova.vision.study import Evidence, Material, Recipe, Trial, prompted, study
from webenv_agents.clova.vision.training import Candidates
from webenv_agents.clova.vision.views import around, scrambled, tilted, zoomed

RECIPE = Recipe(restraint=30, emphasis=5, anchor=0, level=-2)
_MARGIN = 0.08


def cut_out(picture: Image.Image, box: Box) -> Image.Image:
    return picture.crop(around(picture, box, _MARGIN))


def subject_of(example: Example) -> Image.Image:
    return cut_out(example.picture, example.boxes[0]) if example.boxes else example.picture


def match(matcher: Matcher, seen: Candidates, name: str, learnt: Learnt | None) -> Floats:
    """A logit for each picture."""
    if not learnt:
        return seen.logits(matcher.read(name))
    text = matcher.read(learnt.concept)
    return np.concatenate([prompted(seen[[row]], text, learnt, seen.embeddings[row]) for row in range(len(seen))])


def learn_to_match(
    matcher: Matcher, concept: str, examples: Sequence[Example], against: Sequence[Image.Image], validate: bool
) -> list[Trial]:
    def evidence(example: Example, views: list[Image.Image]) -> Evidence:
        subject, source = subject_of(example), digest_of(example.picture, example.boxes)
        feature = matcher.look([subject]).embeddings[0]
        return Evidence(matcher.look(views), matcher.look([scrambled(subject)]), feature, source)

    def altered() -> Evidence:
        return evidence(examples[0], [zoomed(tilted(subject_of(examples[0]).resize((150, 150)), 20), 0.1)])

    trained_on = [evidence(example, _views(subject_of(example))) for example in examples]
    others = [matcher.look(_views(picture)) for picture in against]
    return study(Material(matcher.read(concept), trained_on, altered, others), RECIPE, validate)


def _views(picture: Image.Image) -> list[Image.Image]:
    return [picture, zoomed(tilted(picture, -12), 0.06), tilted(picture, 14).resize((110, 110))]
