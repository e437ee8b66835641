"""An episode's trace: JSON Lines, written as the episode goes, with its screenshots in a folder beside it."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from webenv.observation import Observation
from webenv.run.redaction import Redactor
from webenv.run.storage import FORMAT, append_line, read_lines, writing

_TEXTS = ("goal", "url", "tabs", "text", "error")


def observation_hash(observation: Observation) -> str:
    """A hash of an observation's strings. Pixels are left out, since they vary with the machine."""
    return hashlib.sha256(json.dumps([observation[key] for key in _TEXTS]).encode()).hexdigest()[:16]


def read_trace(path: Path) -> list[dict[str, Any]]:
    """A `start` line, a `step` line for each action, and an `end` line unless the episode was cut off."""
    return read_lines(path)


class Trace:
    """Replaces any earlier trace of the episode."""

    def __init__(self, folder: Path, name: str, redactor: Redactor) -> None:
        self._folder, self._path, self._redactor = folder, folder / name, redactor
        self._pictures = self._path.with_suffix("")
        with writing(self._path):
            self._path.write_bytes(b"")
            shutil.rmtree(self._pictures, ignore_errors=True)

    def write(self, kind: str, **values: Any) -> None:
        append_line(self._path, self._redactor.clean({"kind": kind, "format": FORMAT, **values}))

    def view(self, step: int, observation: Observation, screenshot: bytes | None) -> dict[str, Any]:
        """The fields of a line that say what was on the screen. The screenshot is saved."""
        picture = self._pictures / f"{step:03}.jpg"
        if screenshot:
            with writing(picture):
                picture.write_bytes(screenshot)
        return {
            "observation": {key: observation[key] for key in _TEXTS},
            "observation_hash": observation_hash(observation),
            "screenshot": picture.relative_to(self._folder).as_posix() if screenshot else None,
        }
