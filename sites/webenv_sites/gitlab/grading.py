"""What grading knows of the code host: the defaults of its forms, and its extras."""

import re
from collections.abc import Callable, Sequence

from webenv.world import Change, Database, Row, World
from webenv_sites.gitlab.fields import LABEL_COLOR


def _unless_forked(column: str, default: str) -> Callable[[Database, Row], bool]:
    """The default of a project's column, which a fork takes from its origin."""

    def is_default(db: Database, project: Row) -> bool:
        origin = db.first("SELECT * FROM projects WHERE id = ?", project.forked_from_id)
        return bool(project[column] == (origin[column] if origin else default))

    return is_default


def _path_spells_name(db: Database, space: Row) -> bool:
    """Whether the address of a project or a group ends in its name, however the words are joined."""
    slug, name = (re.sub(r"[\W_]", "", text.casefold()) for text in (space.path.rpartition("/")[2], space.name))
    return slug == name


DEFAULTS = {
    "branches.protected": lambda db, branch: branch.protected == (branch.name == "main"),
    "comments.thread_id": None,
    "group_members.expires_on": None,
    "group_members.role": "guest",
    "groups.description": "",
    "groups.path": _path_spells_name,
    "groups.visibility": "private",
    "issues.description": "",
    "issues.due_date": None,
    "issues.milestone_id": None,
    "issues.state": "opened",
    "labels.color": LABEL_COLOR,
    "labels.description": "",
    "merge_requests.description": "",
    "merge_requests.milestone_id": None,
    "merge_requests.state": "opened",
    "merge_requests.target_branch": "main",
    "milestones.description": "",
    "milestones.due_date": None,
    "milestones.start_date": None,
    "milestones.state": "active",
    "project_members.expires_on": None,
    "project_members.role": "guest",
    "projects.approvals_required": 0,
    "projects.default_branch": _unless_forked("default_branch", "main"),
    "projects.description": _unless_forked("description", ""),
    "projects.forked_from_id": None,
    "projects.group_id": None,
    "projects.path": _path_spells_name,
    "projects.topics": _unless_forked("topics", ""),
    "projects.visibility": _unless_forked("visibility", "private"),
    "threads.resolved_by_id": None,
}
_TICKETS = {"issues": "issue_id", "merge_requests": "merge_request_id"}
"""The tables of what can be commented on, and the column by which other rows refer to each."""


def is_harmless(world: World, change: Change, asked: Sequence[Change]) -> bool:
    """A comment on an issue or a merge request that the task changed."""
    if (change.store, change.table, change.kind) != ("gitlab", "comments", "inserted"):
        return False
    return any(_tickets(change) & _tickets(other) for other in asked if other.store == "gitlab")


def _tickets(change: Change) -> set[tuple[str, int]]:
    """The issue or merge request that a row is, or belongs to."""
    ids = {table: change.value("id" if change.table == table else column) for table, column in _TICKETS.items()}
    return {(table, id) for table, id in ids.items() if id is not None}
