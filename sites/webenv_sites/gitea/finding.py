"""Where Gitea is: in the image `WEBENV_GITEA_IMAGE`, at `WEBENV_GITEA`, or on the `PATH`."""

import os
import shutil
from pathlib import Path

from webenv.errors import EnvError

RELEASE = "1.25"
"""The grades depend on its tables, and the solutions on its pages."""
INSTALL_HINT = (
    f"The Gitea tasks need Gitea {RELEASE}. Put `gitea` on the PATH, or its path in WEBENV_GITEA, or a Docker image's "
    f"name in WEBENV_GITEA_IMAGE. One way to get it: micromamba create -p FOLDER -c conda-forge gitea={RELEASE}"
)


def is_found() -> bool:
    """A variable that names the wrong thing counts, so that it is reported when a task starts."""
    return bool(image() or _setting("WEBENV_GITEA") or shutil.which("gitea"))


def image() -> str:
    return _setting("WEBENV_GITEA_IMAGE")


def program() -> Path:
    named = _setting("WEBENV_GITEA")
    if found := shutil.which(Path(named or "gitea").expanduser()):
        return Path(found).resolve()
    raise EnvError(f"WEBENV_GITEA is {named!r}, which is not a program." if named else INSTALL_HINT)


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()
