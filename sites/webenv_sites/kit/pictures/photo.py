"""Stages a picture."""

from PIL import Image

from webenv_sites.kit.pictures.traits import Traits


def photograph(traits: Traits, size: int) -> Image.Image:
    return Image.new("RGB", (size, size), traits.color)
