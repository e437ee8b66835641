"""Observations as JSON, and back. PNG keeps every pixel as it was."""

import base64
import io

import numpy as np
from PIL import Image

from webenv.api import messages
from webenv.observation import TEXTS, Observation


def pack(observation: Observation) -> messages.Observation:
    image = None
    if "image" in observation:
        Image.fromarray(observation["image"]).save(png := io.BytesIO(), "PNG", compress_level=1)
        image = base64.b64encode(png.getvalue()).decode()
    return messages.Observation(**{key: observation[key] for key in TEXTS}, image=image)


def unpack(packed: messages.Observation) -> Observation:
    observation: Observation = {key: getattr(packed, key) for key in TEXTS}
    if packed.image:
        observation["image"] = np.array(Image.open(io.BytesIO(base64.b64decode(packed.image)), formats=["PNG"]))
    return observation
