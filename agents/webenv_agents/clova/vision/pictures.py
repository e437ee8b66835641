"""Reads pictures as people have them: turned by the camera, transparent, or 16 bits deep."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from webenv_agents.errors import ToolError

MOST_PIXELS = 64_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")


def open_picture(source: Path | str | bytes) -> Image.Image:
    """A file, or its content, as an upright RGB picture. Raises `ToolError` if it cannot be read."""
    name = "The picture" if isinstance(source, bytes) else f"The picture {source}"
    try:
        with Image.open(BytesIO(source) if isinstance(source, bytes) else source, formats=_FORMATS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            return in_colour(ImageOps.exif_transpose(picture))
    except Image.DecompressionBombError:
        raise ToolError(f"{name} has more than {MOST_PIXELS:,} pixels.") from None
    except UnidentifiedImageError:
        raise ToolError(f"{name} cannot be read: it is none of {', '.join(_FORMATS)}.") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise ToolError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def in_colour(picture: Image.Image) -> Image.Image:
    """An RGB copy, in which what was transparent is white."""
    if not (picture.width and picture.height):
        raise ToolError("The picture is empty.")
    try:
        if picture.mode.startswith("I;16"):
            picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
        if picture.has_transparency_data:
            picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
        return picture.convert("RGB")
    except (OSError, ValueError) as error:  # Pillow reads a file's pixels only now.
        raise ToolError(f"The picture cannot be read: {error}.") from None
