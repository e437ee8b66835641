"""Walking the graph of commits."""

import heapq
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from webenv_sites.gitlab.git.objects import Commit, Objects

_ANCESTRY = """
WITH RECURSIVE reached (id) AS (
    SELECT value FROM json_each(?)
    UNION SELECT parent_id FROM reached JOIN commits USING (id)
    UNION SELECT merged_id FROM reached JOIN commits USING (id)
)
SELECT commits.* FROM reached CROSS JOIN commits USING (id) ORDER BY authored_at DESC, generation DESC, id
"""
_OURS, _THEIRS, _BOTH = 1, 2, 3


@dataclass(frozen=True)
class Contributor:
    name: str
    email: str
    commits: int
    first_at: str
    last_at: str


@dataclass(frozen=True)
class Divergence:
    base: str | None
    """The latest common ancestor."""
    ours: list[Commit]
    theirs: list[Commit]


def ancestry(objects: Objects, heads: Iterable[str]) -> list[Commit]:
    """These commits and all before them, newest first."""
    return [Commit._make(values) for values in objects.db.connection.execute(_ANCESTRY, (json.dumps(list(heads)),))]


def divergence(objects: Objects, ours: str, theirs: str) -> Divergence:
    """The commits that only one side has, newest first. It reads no further back than it must."""
    sides: dict[str, int] = {}
    queue: list[tuple[int, str, Commit]] = []
    only: dict[int, list[Commit]] = {_OURS: [], _THEIRS: [], _BOTH: []}

    def reach(commit_id: str, side: int) -> None:
        if commit_id not in sides:
            commit = objects.commit(commit_id)
            heapq.heappush(queue, (-commit.generation, commit_id, commit))
        sides[commit_id] = sides.get(commit_id, 0) | side

    reach(ours, _OURS)
    reach(theirs, _THEIRS)
    while queue and not (only[_BOTH] and all(sides[waiting] == _BOTH for _, waiting, _ in queue)):
        commit = heapq.heappop(queue)[2]
        only[sides[commit.id]].append(commit)
        for parent in commit.parents:
            reach(parent, sides[commit.id])
    return Divergence(only[_BOTH][0].id if only[_BOTH] else None, _by_date(only[_OURS]), _by_date(only[_THEIRS]))


def contributors(log: Sequence[Commit]) -> list[Contributor]:
    """Told apart by mail address, under the name that they last used. Most commits first."""
    by_email: dict[str, list[Commit]] = {}
    for commit in log:
        by_email.setdefault(commit.author_email, []).append(commit)
    found = [
        Contributor(own[0].author_name, email, len(own), own[-1].authored_at, own[0].authored_at)
        for email, own in by_email.items()
    ]
    return sorted(found, key=lambda contributor: (-contributor.commits, contributor.name, contributor.email))


def _by_date(commits: list[Commit]) -> list[Commit]:
    return sorted(commits, key=lambda commit: (commit.authored_at, commit.generation), reverse=True)
