"""Pictures that visitors upload, which are kept in the `uploads` table."""

import hashlib
from dataclasses import dataclass
from io import BytesIO

from starlette.responses import Response

from webenv_sites.kit.assets import immutable
from webenv_sites.kit.bodies import Upload
from webenv_sites.kit.fields import File, Invalid
from webenv_sites.kit.visit import Visit

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_LONGEST_SIDE = 5000
_UNREADABLE = "This file is not a picture that can be shown."


@dataclass(frozen=True, kw_only=True)
class Image(File):
    """Its value is an `Upload` under the name that `image_name` gives it."""

    suffixes: tuple[str, ...] = (".png", ".jpg", ".jpeg", ".gif", ".webp")

    def parse(self, entered: Upload) -> Upload:
        content = super().parse(entered).content
        return Upload(image_name(content), content)


def image_name(content: bytes) -> str:
    """A hash of the content with its true type, such as `3fa1….png`, so that a check can tell which file it was."""
    # Imported late, so that a site starts without Pillow.
    from PIL.Image import open as open_image

    try:
        image = open_image(BytesIO(content), formats=_FORMATS)
        too_large = max(image.size) > _LONGEST_SIDE
        if not too_large:
            image.load()
    except Exception as error:  # Pillow's decoders raise many kinds of error for a damaged file.
        raise Invalid(_UNREADABLE) from error
    if too_large:
        raise Invalid(f"Choose a picture of at most {_LONGEST_SIDE:,} pixels a side.")
    kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
    return f"{hashlib.sha256(content).hexdigest()[:16]}.{kind}"


def keep_upload(visit: Visit, image: Upload) -> None:
    visit.db.run("INSERT OR IGNORE INTO uploads (name, content) VALUES (?, ?)", image.name, image.content)


def upload_response(visit: Visit, name: str) -> Response:
    """Whether the visitor may see it is for the site to say."""
    return immutable(visit.find("uploads", name=name).content, f"image/{name.rpartition('.')[2]}")
