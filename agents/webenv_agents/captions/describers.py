"""Puts a picture into words, with a model at an endpoint or a local one. The latter needs the extra `vision`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from webenv.agent import Usage
from webenv_agents.model import Model
from webenv_agents.pretrained import Wanted, load_model, load_part
from webenv_agents.prompting import image_part, text_part
from webenv_agents.sharing import once

Pixels = NDArray[np.uint8]

_MOST_TOKENS = 40
_QUESTIONS = {
    "object": "what object is this?",
    "colour": "what color is the {object}?",
    "count": "how many {object} are there?",
}


@dataclass
class EndpointDescriber:
    model: Model
    request: str
    usages: list[Usage | None] = field(default_factory=list)

    def __call__(self, pixels: Pixels) -> str:
        reply = self.model.complete([{"role": "user", "content": [text_part(self.request), image_part(pixels)]}])
        self.usages.append(reply.usage)
        return reply.text


class LocalDescriber:
    """A captioning model says what it will. One that answers questions is asked for the object, colour and count."""

    def __init__(self, name: str) -> None:
        wanted = Wanted(name, "captioner", "give --agent-arg captioner_url=URL")
        self._answers_questions = "BlipForQuestionAnswering" in (load_part(wanted, "AutoConfig").architectures or ())
        kind = "BlipForQuestionAnswering" if self._answers_questions else "AutoModelForImageTextToText"
        loaded = load_model(wanted, kind)
        self._model, self._lock, self._processor = loaded.model, loaded.lock, load_part(wanted, "AutoProcessor")

    def __call__(self, pixels: Pixels) -> str:
        image = Image.fromarray(pixels)
        if not self._answers_questions:
            return self._generate(images=image)
        answers: dict[str, str] = {}
        for topic, question in _QUESTIONS.items():
            answers[topic] = self._generate(images=image, text=question.format(**answers))
        return ", ".join(f"{topic}: {answer}" for topic, answer in answers.items())

    def _generate(self, **inputs: Any) -> str:
        with self._lock:
            tokens = self._model.generate(**self._processor(**inputs, return_tensors="pt"), max_new_tokens=_MOST_TOKENS)
            return str(self._processor.decode(tokens[0], skip_special_tokens=True))


local_describer = once(LocalDescriber)
