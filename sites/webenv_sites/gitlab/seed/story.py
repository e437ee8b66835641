"""What happened in a repository, for the merge requests and milestones that are made from it."""

from dataclasses import dataclass, field
from datetime import datetime

from webenv.world.clock import START
from webenv_sites.gitlab.seed.backlog import Fix
from webenv_sites.gitlab.seed.basics import User
from webenv_sites.gitlab.seed.patches import Patch


@dataclass(frozen=True)
class Push:
    when: datetime
    commit_ids: list[str]


@dataclass
class Proposal:
    """A branch. It has a number once it has a merge request."""

    branch: str
    author: User
    files: dict[str, str]
    base_id: str
    patches: list[Patch] = field(default_factory=list)
    pushes: list[Push] = field(default_factory=list)
    """The first came before the merge request."""
    fixes: list[Fix] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    """The words about those of the fixes that no commit's message names."""
    number: int = 0
    opened_at: datetime = START
    agenda: list[datetime] = field(default_factory=list)
    """When its author will push again, and last when the maintainers will get round to it."""
    state: str = "opened"
    ended_at: datetime | None = None
    ended_by: User | None = None
    target_id: str | None = None
    merge_id: str | None = None

    @property
    def first_patches(self) -> list[Patch]:
        """Those that it was opened with."""
        return self.patches[: len(self.pushes[0].commit_ids)]

    @property
    def head_id(self) -> str:
        return self.pushes[-1].commit_ids[-1]

    def head_at(self, when: datetime) -> str:
        return [push for push in self.pushes if push.when <= when][-1].commit_ids[-1]


@dataclass
class Story:
    proposals: list[Proposal] = field(default_factory=list)
    releases: list[tuple[str, datetime]] = field(default_factory=list)
