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


def learn_to_answer(answerer: Answerer, examples: Sequence[Example]) -> list[Trial]:
    return [_trial(answerer, example) for example in examples]


def _trial(answerer: Answerer, example: Example) -> Trial:
    reading, wanted = answerer.read(example.picture, example.question), answerer.as_said(example.answer)
    vector, asked = answerer.train(reading, example.answer), concept_key(example.question)
    said = answerer.answer(answerer.read(zoomed(tilted(example.picture, 8), 0.04), example.question), vector)
    prompt = Prompt(vector, reading.feature, digest_of(example.picture, asked), asked)
    return Trial(prompt, said == wanted, f"of an altered copy it answers {said!r}")
