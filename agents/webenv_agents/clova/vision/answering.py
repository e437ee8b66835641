"""How VQA chooses the prompts for a question, and learns them."""

from collections.abc import Sequence

from PIL import Image

from webenv_agents.clova.vision.answerer import Answerer
from webenv_agents.clova.vision.examples import Example, concept_key
from webenv_agents.clova.vision.frozen import digest_of
from webenv_agents.clova.vision.pools import Learnt, Prompt, blend
from webenv_agents.clova.vision.study import Trial
from webenv_agents.clova.vision.views import tilted, zoomed

LEAST_LIKENESS = 0.8
"""A prompt brings its answer to any picture, so it is used only on one that is like the example."""
SHARPNESS = 50
"""One concept's examples may have different answers, so the nearest must outweigh the rest."""


def answer(answerer: Answerer, picture: Image.Image, question: str, pool: Sequence[Learnt]) -> str:
    """With the nearest concept of those that the question names, or that were learnt from the same question."""
    reading, asked = answerer.read(picture, question), concept_key(question)

    def likeness(learnt: Learnt) -> float:
        return max(float(prompt.feature @ reading.feature) for prompt in learnt.prompts)

    def bears_on(learnt: Learnt) -> bool:
        return f" {learnt.concept} " in f" {asked} " or any(prompt.question == asked for prompt in learnt.prompts)

    nearest = max(filter(bears_on, pool), key=likeness, default=None)
    if nearest is None or likeness(nearest) < LEAST_LIKENESS:
        return answerer.answer(reading)
    return answerer.answer(reading, blend(nearest.prompts, reading.feature, SHARPNESS))


def learn_to_answer(answerer: Answerer, examples: Sequence[Example], validate: bool) -> list[Trial]:
    return [_trial(answerer, example, validate) for example in examples]


def _trial(answerer: Answerer, example: Example, validate: bool) -> Trial:
    reading, asked = answerer.read(example.picture, example.question), concept_key(example.question)
    prompt = Prompt(answerer.train(reading, example.answer), reading.feature, digest_of(example.picture, asked), asked)
    if not validate:
        return Trial(prompt, True, "it was not validated")
    said = answerer.answer(answerer.read(zoomed(tilted(example.picture, 8), 0.04), example.question), prompt.vector)
    return Trial(prompt, said == answerer.as_said(example.answer), f"of an altered copy it answers {said!r}")
