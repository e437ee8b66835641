"""The tools that need a model. A model is loaded when it is first needed, once in a process."""

from collections.abc import Sequence

from PIL import Image

from webenv_agents.clova.vision.examples import Example, Lesson
from webenv_agents.clova.vision.pools import PromptPools
from webenv_agents.clova.vision.regions import Region
from webenv_agents.clova.vision.settings import Models

LEARNABLE = ("loc", "vqa", "seg", "select", "classify", "replace")


class Toolbox:
    """Input that a tool cannot use raises `ToolError`, and a missing library or model `UsageError`."""

    def __init__(self, models: Models | None = None, prompts: PromptPools | None = None) -> None:
        self.models, self.prompts = models or Models(), prompts

    def loc(self, picture: Image.Image, name: str) -> list[Region]:
        """A box round each thing of that name, the likeliest first. There may be none."""
        raise NotImplementedError

    def facedet(self, picture: Image.Image) -> list[Region]:
        """A box round each face, labelled `face`."""
        raise NotImplementedError

    def seg(self, picture: Image.Image, name: str = "") -> list[Region]:
        """As `loc`, with masks. With no name, every object."""
        raise NotImplementedError

    def vqa(self, picture: Image.Image, question: str) -> str:
        """A short answer, in lower case."""
        raise NotImplementedError

    def select(self, picture: Image.Image, regions: Sequence[Region], description: str) -> list[Region]:
        """The one region that best fits the description."""
        raise NotImplementedError

    def classify(self, picture: Image.Image, regions: Sequence[Region] | None, labels: Sequence[str]) -> list[Region]:
        """Each region, with the label that fits it best. `None` stands for the whole picture."""
        raise NotImplementedError

    def replace(self, picture: Image.Image, regions: Sequence[Region], description: str) -> Image.Image:
        """The picture with what is described painted over the regions."""
        raise NotImplementedError

    def learn(
        self,
        tool: str,
        concept: str,
        examples: Sequence[Example],
        validate: bool = True,
        against: Sequence[Image.Image] = (),
    ) -> Lesson:
        """Trains a prompt on each example, and keeps those that validate. `tool` is one of `LEARNABLE`.

        `against` are pictures without the concept. The more they look like it, the better it is told apart.
        """
        raise NotImplementedError
