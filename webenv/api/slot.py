"""A served episode that outlives the process which plays it, as each `webenv episode` command is a new one.

A slot remembers the last step that was shown, and not the last that was sent. So a command that is given again after
an interruption sends the same number, and the server answers it without taking the step twice.
"""

import base64
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from webenv._support.cache import cache_folder, read_entry, write_entry
from webenv.api import URL_VARIABLE
from webenv.api.connection import Connection, Json, NoSuchEpisode, OutOfOrder, new_key
from webenv.errors import EnvError, UsageError


@contextmanager
def open_slot(name: str, url: str | None) -> Iterator["Slot"]:
    """Hold a slot. Another command for it waits, or both would give their steps the same number."""
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,99}", name, re.ASCII):
        raise UsageError(f"A slot's name is up to 100 letters, digits, dots, dashes and underscores, not {name!r}.")
    folder = cache_folder(f"slots/{name}")
    with FileLock(folder / "lock"):
        yield Slot(name, folder, url)


class Slot:
    """The episode under one name. Call `mark_shown` once the agent has been given what a call returned."""

    def __init__(self, name: str, folder: Path, url: str | None) -> None:
        self.notes: list[str] = []
        """What the agent should be told besides the episode."""
        self._name = name
        self._folder = folder
        self._url = url
        self._state: Json = json.loads(read_entry(folder / "state") or "{}")
        """The `url`, the `request` and its `key`. Once the episode has been shown, its `id`, `steps` and `is_over`."""
        self._connection = Connection(url or self._state.get("url"))

    def new(self, request: Json, force: bool) -> Json:
        """Start an episode. If the slot has an open one, `force` stops that, and otherwise it is an error."""
        self._connection = Connection(self._url or os.environ.get(URL_VARIABLE) or self._state.get("url"))
        if self._connection.status()["own_browser"]:
            raise UsageError(
                f"{self._connection.url} serves agents with their own browser. Start it without that flag."
            )
        asked = {"url": self._connection.url, "request": request}
        was_interrupted = "id" not in self._state and asked.items() <= self._state.items()
        if not was_interrupted:
            self._vacate(force)
            self._save(asked | {"key": new_key()})
        return self._fetch(self._connection)

    def step(self, actions: Sequence[str]) -> tuple[Json, bool]:
        """Return the episode, and whether the actions were taken. They are not if it has moved on unseen."""
        if "id" not in self._state:
            return self.look(), False
        step = {"number": self._state["steps"] + 1, "action": actions[0] if len(actions) == 1 else list(actions)}
        try:
            return self._connection.step(self._state["id"], step), True
        except OutOfOrder:
            return self.look(), False

    def look(self) -> Json:
        if "key" not in self._state:
            raise UsageError(f"The slot {self._name!r} has no episode. Start one with `webenv episode new`.")
        episode = self._fetch(self._connection)
        if episode["steps"] != self._state.get("steps"):
            self.notes.append("An earlier command was interrupted, but had taken effect. This is what it led to.")
        return episode

    def episodes_left(self) -> int | None:
        """How many episodes the server's run has yet to serve. None if they are endless, or if it has stopped."""
        try:
            waiting: int | None = self._connection.status()["waiting"]
        except EnvError:
            return None
        return waiting

    def mark_shown(self, episode: Json) -> None:
        self._save(self._state | {"id": episode["id"], "steps": episode["steps"], "is_over": bool(episode["ending"])})

    def save_images(self, images: dict[str, str]) -> dict[str, Path]:
        """Write PNGs, given by name in base64, in place of the earlier ones. Return their paths by name."""
        paths = {name: self._folder.absolute() / f"{name}.png" for name in images}
        try:
            for earlier in self._folder.glob("*.png"):
                if not earlier.name.startswith("goal-"):
                    earlier.unlink()
            for name, path in paths.items():
                path.write_bytes(base64.b64decode(images[name]))
        except OSError as error:
            raise EnvError(f"Cannot write in {self._folder} ({error.strerror}). Set WEBENV_CACHE.") from error
        return paths

    def _fetch(self, connection: Connection) -> Json:
        """The slot's episode. Until its id is known, the same key leads to it."""
        if "id" in self._state:
            return connection.look(self._state["id"])
        try:
            return connection.create(self._state["request"] | {"key": self._state["key"]})
        except UsageError:  # It was refused, so there is none.
            self._save({"url": self._state["url"], "is_over": True})
            raise

    def _vacate(self, force: bool) -> None:
        if not self._state or self._state.get("is_over"):
            return
        earlier = Connection(self._state["url"])
        try:
            episode = self._fetch(earlier)
        except (EnvError, UsageError) as error:
            if earlier.url == self._connection.url and not isinstance(error, NoSuchEpisode | UsageError):
                raise
            self.notes.append(f"The slot's earlier episode is given up. {error}")
            return
        if episode["ending"]:
            self.notes.append(f"The slot's earlier episode had ended as {episode['ending']['end']}.")
        elif force:
            earlier.finish(episode["id"], {})
            self.notes.append("The slot's earlier episode was stopped, and graded as it stood.")
        else:
            raise UsageError(
                f"The slot {self._name!r} has an open episode, which `webenv episode look --goal` shows. "
                "End it with `stop`, name another --slot, or pass --force to have it graded as it stands."
            )

    def _save(self, state: Json) -> None:
        write_entry(self._folder / "state", json.dumps(state).encode())
        self._state = state
