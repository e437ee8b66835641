"""CLOVA's visual tools, and the prompts that they learn. Importing this does not import torch."""

from webenv_agents.clova.vision.effects import bgblur, colorpop, emoji, tag
from webenv_agents.clova.vision.emojis import EMOJIS
from webenv_agents.clova.vision.examples import Example, Lesson, concept_key, counterexamples_in, examples_in
from webenv_agents.clova.vision.pictures import open_picture
from webenv_agents.clova.vision.pools import Learnt, PromptPools
from webenv_agents.clova.vision.regions import Box, Region, count, crop, crop_above, crop_below, crop_left, crop_right
from webenv_agents.clova.vision.settings import Models
from webenv_agents.clova.vision.toolbox import LEARNABLE, Toolbox
from webenv_agents.errors import ToolError

__all__ = [
    "EMOJIS",
    "LEARNABLE",
    "Box",
    "Example",
    "Learnt",
    "Lesson",
    "Models",
    "PromptPools",
    "Region",
    "ToolError",
    "Toolbox",
    "bgblur",
    "colorpop",
    "concept_key",
    "count",
    "counterexamples_in",
    "crop",
    "crop_above",
    "crop_below",
    "crop_left",
    "crop_right",
    "emoji",
    "examples_in",
    "open_picture",
    "tag",
]
