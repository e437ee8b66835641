"""Observations as JSON, and back. PNG keeps every pixel as it was."""

import base64
import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from webenv.api import messages
from webenv.observation import TEXTS, Observation


def pack(observation: Observation) -> messages.Observation:
    packed = {key: observation[key] for key in TEXTS}
    if "image" in observation:
        packed["image"] = _png(observation["image"])
    if "goal_images" in observation:
        packed["goal_images"] = list(map(_png, observation["goal_images"]))
    if "pictures" in observation:
        packed["pictures"] = [(id, _png(pixels)) for id, pixels in observation["pictures"]]
    return messages.Observation(**packed)


def unpack(packed: messages.Observation) -> Observation:
    observation: Observation = {key: getattr(packed, key) for key in TEXTS}
    if packed.image:
        observation["image"] = _pixels(packed.image)
    if packed.goal_images is not None:
        observation["goal_images"] = tuple(map(_pixels, packed.goal_images))
    if packed.pictures is not None:
        observation["pictures"] = tuple((id, _pixels(png)) for id, png in packed.pictures)
    return observation


def _png(pixels: NDArray[np.uint8]) -> str:
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=1)
    return base64.b64encode(file.getvalue()).decode()


def _pixels(png: str) -> NDArray[np.uint8]:
    return np.array(Image.open(io.BytesIO(base64.b64decode(png)), formats=["PNG"]))
