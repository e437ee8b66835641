"""REPLACE. An endpoint takes no vector, so what it learns is a picture of the concept, which is sent as a reference."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from webenv.agent import ModelError, ModelSetupError
from webenv.errors import UsageError
from webenv_agents.clova.vision.pictures import open_picture
from webenv_agents.clova.vision.pools import Floats
from webenv_agents.clova.vision.regions import Box
from webenv_agents.clova.vision.settings import Models
from webenv_agents.errors import ToolError
from webenv_agents.model import edit_image

_SIDE = 1024
"""The one size that every editor takes and returns."""
_REFERENCE = (256, 256)


def as_vector(reference: Image.Image) -> Floats:
    return np.asarray(ImageOps.pad(reference, _REFERENCE, color="white"), np.float32).ravel()


def as_picture(vector: Floats) -> Image.Image:
    return Image.fromarray(vector.reshape(*_REFERENCE, 3).clip(0, 255).astype(np.uint8))


def check_editor(models: Models) -> None:
    if not models.editor:
        raise UsageError("REPLACE needs a model that edits images. Set editor to its name, and editor_url to its API.")


def repaint(
    models: Models, picture: Image.Image, boxes: Sequence[Box], description: str, reference: Image.Image | None
) -> Image.Image:
    """Whatever the editor does to the rest, only the boxes change."""
    side, mask = max(picture.size), Image.new("L", picture.size)
    for box in boxes:
        mask.paste(255, box)
    hole = Image.new("RGBA", (_SIDE, _SIDE))
    hole.putalpha(ImageOps.invert(_squared(mask)))
    pictures = [_squared(picture).convert("RGBA"), *([reference] if reference else [])]
    prompt = description + (". It looks like the object in the second image." if reference else "")
    try:
        edited = edit_image(models.editor, models.editor_url, list(map(_png, pictures)), _png(hole), prompt)
    except ModelSetupError:
        raise
    except ModelError as error:
        raise ToolError(f"The picture was not edited: {error}") from error
    return Image.composite(open_picture(edited).resize((side, side)).crop((0, 0, *picture.size)), picture, mask)


def _squared(picture: Image.Image) -> Image.Image:
    side = max(picture.size)
    return picture.crop((0, 0, side, side)).resize((_SIDE, _SIDE))


def _png(picture: Image.Image) -> bytes:
    picture.save(file := BytesIO(), "PNG")
    return file.getvalue()
