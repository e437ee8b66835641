"""The notes that say where an issue or a merge request was mentioned."""

import re
from datetime import datetime
from typing import Any

from webenv_sites.gitlab.seed.basics import Project, User, add_event
from webenv_sites.kit.batch import Batch

_REFERENCE = re.compile(r"[#!][0-9]+")


class Mentions:
    """Those of one project. They are gathered first, since a text can refer to what has no id yet."""

    def __init__(self) -> None:
        self.tickets: dict[str, dict[str, Any]] = {}
        """By reference, the columns by which an event names each."""
        self._found: dict[tuple[str, str, str | None], tuple[User, datetime]] = {}

    def note(self, text: str, user: User, when: datetime, *, reference: str = "", commit_id: str | None = None) -> None:
        """The text is that of the ticket with this reference, or of this commit."""
        for target in _REFERENCE.findall(text):
            self._found.setdefault((target, reference, commit_id), (user, when))

    def add_events(self, batch: Batch, project: Project) -> None:
        for (target, reference, commit_id), (user, when) in self._found.items():
            columns = {"detail": reference, "commit_id": commit_id, **self.tickets[target]}
            add_event(batch, project.id, user, "mentioned", when, **columns)
