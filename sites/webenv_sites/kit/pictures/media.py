"""Pictures as JPEG files, drawn when first asked for and kept on disk."""

import json
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from webenv.cache import cache_folder
from webenv.errors import EnvError
from webenv.world import Database
from webenv_sites.kit.pictures.traits import Traits, picture_row

if TYPE_CHECKING:
    from PIL.Image import Image

LARGE, SMALL = 400, 200
_END_OF_JPEG = b"\xff\xd9"


def draw(traits: Traits, size: int) -> "Image":
    """The picture as a square RGB image, `size` pixels a side."""
    # Imported late, so that importing this package loads neither Pillow nor the drawings.
    from webenv_sites.kit.pictures.photo import photograph

    return photograph(traits, size)


def picture_bytes(db: Database, key: str, small: bool = False) -> bytes | None:
    """The JPEG for a key of the database's `pictures` table, or None if there is no such key."""
    stored = db.value("SELECT traits FROM pictures WHERE key = ?", key)
    if stored is None:
        return None
    traits, size = Traits(**json.loads(stored)), SMALL if small else LARGE
    try:
        # Named by the traits and not by the key: a world may hold other traits under the same key.
        path = cache_folder("pictures") / f"{picture_row(traits)['key']}-{size}.jpg"
    except EnvError:
        return _jpeg(traits, size)
    with suppress(OSError):
        if (cached := path.read_bytes()).endswith(_END_OF_JPEG):
            return cached
    jpeg = _jpeg(traits, size)
    _keep(path, jpeg)
    return jpeg


def _jpeg(traits: Traits, size: int) -> bytes:
    file = BytesIO()
    draw(traits, size).save(file, "JPEG", quality=88, subsampling=0)
    return file.getvalue()


def _keep(path: Path, jpeg: bytes) -> None:
    """Write the file whole or not at all. A cache that cannot be written only costs time."""
    partial = path.with_suffix(f".{uuid4().hex}.partial")
    try:
        partial.write_bytes(jpeg)
        partial.replace(path)
    except OSError:
        with suppress(OSError):
            partial.unlink()
