"""Set-of-marks: `react`, with a screenshot on which each control has a numbered box."""

from collections.abc import Mapping
from typing import ClassVar

from webenv.agent import ModelSetupError
from webenv.observation import Observation
from webenv_agents.react import ReactAgent


class SomAgent(ReactAgent):
    options: ClassVar[Mapping[str, object]] = {"image": "marks", "text": "marks"}
    instructions_file = "som.md"

    def act(self, observation: Observation) -> str:
        if "image" not in observation:
            raise ModelSetupError('The som agent needs a screenshot. Make the env with image="marks".')
        return super().act(observation)
