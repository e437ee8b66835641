"""`react` for a model with no eyes: each picture is described by another model, on its line of the tree."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import ClassVar, Unpack

from webenv.agent import ModelSetupError, Turn
from webenv.observation import TEXTS, Observation
from webenv_agents.captions.describers import EndpointDescriber, Pixels, local_describer
from webenv_agents.captions.remembered import caption_of
from webenv_agents.model import Model
from webenv_agents.prompting import render
from webenv_agents.react import ReactAgent, ReactOptions
from webenv_agents.turns import summed

LOCAL_CAPTIONER = "Salesforce/blip-vqa-base"
_LINE = re.compile(r"^\t*\[(\d+)\] .*", re.MULTILINE)


class CaptionAgent(ReactAgent):
    options: ClassVar[Mapping[str, object]] = {"pictures": True}
    instructions_file = "caption.md"

    def __init__(
        self, *, captioner: str | None = None, captioner_url: str | None = None, **options: Unpack[ReactOptions]
    ) -> None:
        """`captioner` is a model on Hugging Face or in a folder, or with `captioner_url` one at that endpoint."""
        super().__init__(**options)
        self._endpoint = None
        self._describe: Callable[[Pixels], str]
        if captioner_url:
            name, request = captioner or options.get("model", ""), render("captioning.md", self.dialogue.folder)
            self._describe = self._endpoint = EndpointDescriber(Model(name, captioner_url), request)
            self._name = f"{name} at {captioner_url}: {request}"
        else:
            self._name = captioner or LOCAL_CAPTIONER
            self._describe = local_describer(self._name)

    def act(self, observation: Observation) -> str:
        if "pictures" not in observation:
            raise ModelSetupError("The caption agent needs the page's pictures. Make the env with pictures=True.")
        action = super().act(self._in_words(observation))
        if self._endpoint and (turn := self.dialogue.last_turn):
            self.dialogue.last_turn = _with_usage(turn, self._endpoint)
        return action

    def _in_words(self, observation: Observation) -> Observation:
        def caption(pixels: Pixels) -> str:
            return caption_of(pixels, self._name, self._describe)

        def captioned(line: re.Match[str]) -> str:
            pictures = (pixels for id, pixels in observation["pictures"] if id == int(line[1]))
            return line[0] + "".join(f" picture: {caption(pixels)!r}" for pixels in pictures)

        numbered = enumerate(observation["goal_images"], 1)
        goal = [observation["goal"], *(f"Picture {n} of the goal: {caption(pixels)!r}" for n, pixels in numbered)]
        texts = {key: observation[key] for key in (*TEXTS, "steps_left") if key in observation}
        return texts | {"goal": "\n".join(goal), "text": _LINE.sub(captioned, observation["text"])}


def _with_usage(turn: Turn, endpoint: EndpointDescriber) -> Turn:
    """The captions' tokens count too."""
    usages, endpoint.usages = endpoint.usages, []
    return replace(turn, usage=summed([turn.usage, *usages])) if usages else turn
