"""What issues and merge requests have in common: comments, assignments, and the events and to-dos that they cause."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from random import Random
from typing import Any, Literal

from webenv.world.clock import START, stamp
from webenv_sites.gitlab.seed.basics import LATEST, Project, User, add_event, say
from webenv_sites.gitlab.seed.mentions import Mentions
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import between, pick
from webenv_sites.kit.dates import DAY, MINUTE


@dataclass
class Discussion:
    """The page of one issue or merge request, to be filled in the order of time."""

    batch: Batch
    rng: Random
    project: Project
    kind: Literal["issue", "merge_request"]
    id: int
    reference: str
    """Such as `#12`."""
    mentions: Mentions
    author: User
    is_open: bool
    facts: Mapping[str, str]
    _said: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.mentions.tickets[self.reference] = self._keys

    @property
    def _keys(self) -> dict[str, Any]:
        return {"issue_id": None, "merge_request_id": None, f"{self.kind}_id": self.id}

    def event(self, user: User, action: str, when: datetime, detail: str = "", **more: Any) -> None:
        add_event(self.batch, self.project.id, user, action, when, detail=detail, **more, **self._keys)

    def open(self, description: str, when: datetime) -> None:
        self.event(self.author, "opened", when)
        self.mentions.note(description, self.author, when, reference=self.reference)

    def edit(self, user: User, name: str, old: str, new: str, when: datetime) -> None:
        """`name` is `title` or `description`."""
        if old != new:
            self.event(user, "edited", when, name, texts=(old, new))

    def comment(self, user: User, pattern: str, when: datetime, thread_id: int | None = None) -> None:
        """Outside threads, nobody repeats what has been said."""
        colleague = self.project.colleague(self.rng, user)
        body = say(pattern, self.rng, self.facts, author=self.author.username, colleague=colleague.username)
        if body in self._said and not thread_id:
            return
        self._said.add(body)
        self._add_comment(user, body, when, thread_id)
        self.event(user, "commented", when)
        self.mentions.note(body, user, when, reference=self.reference)
        if body.startswith(f"@{colleague.username} "):
            self._todo(colleague, user, "mentioned", when)

    def label(self, *names: str) -> None:
        """Those that the project lacks are left out."""
        for name in names:
            if name in self.project.labels:
                self._link("labels", label_id=self.project.labels[name])

    def assign(self, user: User, by: User, when: datetime) -> None:
        self._link("assignees", user_id=user.id)
        self.event(by, "noted", when, f"assigned to @{user.username}")
        self._todo(user, by, "assigned", when)

    def request_review(self, user: User, by: User, when: datetime) -> None:
        self._link("reviewers", user_id=user.id)
        self.event(by, "noted", when, f"requested review from @{user.username}")
        self._todo(user, by, "review_requested", when)

    def _add_comment(self, user: User, body: str, when: datetime, thread_id: int | None) -> None:
        """Some are edited soon afterwards."""
        row = {"thread_id": thread_id, "author_id": user.id, "created_at": stamp(when), **self._keys}
        if when > LATEST or self.rng.random() > 0.07:
            self.batch.add("comments", body=body, edited_at=None, **row)
            return
        if self.rng.random() < 0.5:
            first, body = body, f"{body}\n\n{say('{afterthought}', self.rng, self.facts)}"
        else:
            first = _mistyped(self.rng, body)
        edited_at = stamp(when + between(self.rng, 1, 300) * MINUTE)
        comment_id = self.batch.add("comments", body=body, edited_at=edited_at, **row)
        self.batch.add("comment_versions", comment_id=comment_id, body=first, written_at=stamp(when))

    def _link(self, table: str, **values: int) -> None:
        self.batch.add(f"{self.kind}_{table}", **{f"{self.kind}_id": self.id}, **values)

    def _todo(self, user: User, by: User, action: str, when: datetime) -> None:
        if user is by or when < START - 400 * DAY:
            return
        row = {"user_id": user.id, "author_id": by.id, "action": action, "project_id": self.project.id}
        todo_id = self.batch.add("todos", **row, **self._keys, created_at=stamp(when))
        if self.rng.random() < (0.2 if self.is_open else 0.9):
            self.batch.add("done_todos", todo_id=todo_id)


def _mistyped(rng: Random, text: str) -> str:
    """With one letter left out."""
    place = pick(rng, [place for place, character in enumerate(text) if character.isalpha()])
    return text[:place] + text[place + 1 :]
