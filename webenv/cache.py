"""The on-disk cache of things that can be made again."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from webenv.errors import EnvError


def cache_folder(name: str) -> Path:
    """A folder under `WEBENV_CACHE`, or else under the user's cache folder. It is made if missing."""
    folder = Path(os.environ.get("WEBENV_CACHE") or user_cache_path("webenv")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EnvError(f"Cannot make the cache folder {folder} ({error.strerror}). Set WEBENV_CACHE.") from error
    return folder
