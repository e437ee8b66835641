"""What all the code host's generators share: the words, the timeline, and the people and projects as they see them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from webenv.world.clock import START, stamp
from webenv_sites.gitlab.git import Author
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import pick
from webenv_sites.kit.dates import DAY, HOUR
from webenv_sites.kit.prose import Grammar, vocabularies

OPENED = START - 2000 * DAY
LATEST = START - 10 * HOUR
"""Nothing is planned after this, which leaves room for what follows it by minutes."""
words = vocabularies(Path(__file__).parent / "data")


@cache
def _grammar() -> Grammar:
    return Grammar(words("talk")["grammar"])


def say(pattern: str, rng: Random, facts: Mapping[str, str], **more: str) -> str:
    return _grammar().expand(pattern, rng, **facts, **more)


@dataclass(frozen=True)
class User:
    id: int
    username: str
    name: str
    email: str
    joined: datetime

    @property
    def author(self) -> Author:
        return Author(self.name, self.email)


@dataclass
class Project:
    id: int
    path: str
    visibility: str
    created_at: datetime
    subject: Mapping[str, Any]
    form: str
    language: Mapping[str, Any]
    facts: Mapping[str, str]
    """What texts may say of it, such as `project`, `purpose` and `description`."""
    maintainers: Sequence[User]
    """Those who may merge. The first is an owner."""
    team: Sequence[User]
    """Those who may push: the maintainers and the developers."""
    members: Sequence[User]
    """The team, with reporters and guests."""
    size: float = 0
    """From 1, for the busiest project, down towards 0."""
    labels: dict[str, int] = field(default_factory=dict)
    approvals_required: int = 0

    @property
    def busy_from(self) -> datetime:
        """By then every member has joined."""
        return self.created_at + 7 * DAY

    def topics(self) -> list[dict[str, str]]:
        """Its facts, once with each of the things that it deals in."""
        pairs = (entry.split(":") for entry in self.subject["things"].split())
        return [{**self.facts, "thing": thing, "things": _plural(thing), "field": number} for thing, number in pairs]

    def developer(self, rng: Random, other_than: User | None = None) -> User:
        """The first of the team do most of the work. One who works alone is returned in any case."""
        team = [user for user in self.team if user is not other_than] or self.team
        return team[int(rng.random() ** 1.8 * len(team))]

    def colleague(self, rng: Random, user: User) -> User:
        return pick(rng, [member for member in self.members if member is not user] or self.members)


def _plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2] not in "aeiou":
        return f"{noun[:-1]}ies"
    return "shelves" if noun == "shelf" else noun + ("es" if noun.endswith(("ch", "s", "x")) else "s")


def add_event(
    batch: Batch,
    project_id: int,
    user: User,
    action: str,
    when: datetime,
    *,
    issue_id: int | None = None,
    merge_request_id: int | None = None,
    commit_id: str | None = None,
    detail: str = "",
    texts: tuple[str, str] | None = None,
) -> None:
    """`texts` are the old and the new one of an edit."""
    old_text, new_text = texts or (None, None)
    batch.add(
        "events",
        project_id=project_id,
        user_id=user.id,
        action=action,
        issue_id=issue_id,
        merge_request_id=merge_request_id,
        commit_id=commit_id,
        detail=detail,
        old_text=old_text,
        new_text=new_text,
        created_at=stamp(when),
    )
