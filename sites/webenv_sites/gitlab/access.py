"""Who may see and do what. Every list of projects, or of things in them, goes through `visible_projects`."""

from datetime import date
from functools import cached_property
from typing import Literal

from webenv.world import Row
from webenv_sites.gitlab.git import Repository
from webenv_sites.kit import Forbidden, NotFound, Visit, url

LEVELS = {"guest": 10, "reporter": 20, "developer": 30, "maintainer": 40, "owner": 50}
VISIBILITIES = ("private", "internal", "public")
"""From the narrowest audience to the widest."""

Ability = Literal["plan", "push", "manage", "own"]
_LEAST_ROLE = {"plan": "reporter", "push": "developer", "manage": "maintainer", "own": "owner"}


def unexpired(today: date) -> str:
    """A condition on memberships. One holds up to the end of its last day."""
    return f"(expires_on IS NULL OR expires_on >= '{today}')"


def projects_of(user: Row, today: date) -> str:
    """A query for the ids of the projects that a user belongs to."""
    return f"SELECT project_id FROM memberships WHERE user_id = {user.id:d} AND {unexpired(today)}"


def groups_of(user: Row, today: date) -> str:
    return f"SELECT group_id FROM group_members WHERE user_id = {user.id:d} AND {unexpired(today)}"


def visible_projects(user: Row | None, today: date) -> str:
    """A condition on the table `projects`."""
    if user is None:
        return "projects.visibility = 'public'"
    return f"(projects.visibility != 'private' OR projects.id IN ({projects_of(user, today)}))"


def visible_groups(user: Row | None, today: date) -> str:
    """A condition on the table `groups`. The members of a project also see its group."""
    if user is None:
        return "groups.visibility = 'public'"
    through_projects = f"SELECT group_id FROM projects WHERE id IN ({projects_of(user, today)})"
    return f"(groups.visibility != 'private' OR groups.id IN ({groups_of(user, today)} UNION {through_projects}))"


def may_see(visit: Visit, user: Row, project_id: int) -> bool:
    """Whether someone other than the visitor may see a project."""
    visible = visible_projects(user, visit.today)
    return bool(visit.db.value(f"SELECT 1 FROM projects WHERE id = ? AND {visible}", project_id))


def is_wider(visibility: str, other: str) -> bool:
    return VISIBILITIES.index(visibility) > VISIBILITIES.index(other)


class Space(Row):
    """A project or a group, as one visitor sees it. To those who may not see it, it does not exist."""

    noun: str
    members_table: str
    """Its direct members."""

    def __init__(self, visit: Visit, row: Row | None) -> None:
        if row is None:
            raise NotFound
        super().__init__(dict(row))
        self.db = visit.db
        self.user = visit.user
        self._unexpired = unexpired(visit.today)
        self.key = {f"{self.noun}_id": row.id}
        self.url = f"/{row.path}"

    @property
    def _memberships(self) -> str:
        raise NotImplementedError

    @cached_property
    def members(self) -> list[Row]:
        """Each member once, by name, with their highest role and where it comes from."""
        return self.db.all(
            "SELECT users.id, username, name, role, max(level) AS level, source, expires_on, held.created_at"
            f" FROM ({self._memberships} AND {self._unexpired}) AS held JOIN users ON users.id = user_id"
            " GROUP BY users.id ORDER BY name, username"
        )

    @cached_property
    def level(self) -> int:
        """That of the visitor's role, or 0."""
        sql = f"SELECT max(level) FROM ({self._memberships} AND user_id = ? AND {self._unexpired})"
        return int((self.user and self.db.value(sql, self.user.id)) or 0)

    def can(self, ability: Ability) -> bool:
        return self.level >= LEVELS[_LEAST_ROLE[ability]]

    def require(self, ability: Ability) -> None:
        if not self.can(ability):
            role = _LEAST_ROLE[ability].capitalize()
            raise Forbidden(f"You need at least the {role} role in this {self.noun} to do this.")


class Group(Space):
    noun, members_table = "group", "group_members"

    def __init__(self, visit: Visit, path: str) -> None:
        visible = visible_groups(visit.user, visit.today)
        super().__init__(visit, visit.db.first(f"SELECT * FROM groups WHERE path = ? AND {visible}", path))

    @property
    def _memberships(self) -> str:
        return (
            "SELECT user_id, role, level, 'direct' AS source, expires_on, created_at"
            f" FROM group_members JOIN roles ON roles.name = role WHERE group_id = {self.id:d}"
        )

    def at(self, page: str) -> str:
        return f"/groups/{self.path}/-/{page}"


class Project(Space):
    noun, members_table = "project", "project_members"

    def __init__(self, visit: Visit, path: str) -> None:
        visible = visible_projects(visit.user, visit.today)
        super().__init__(visit, visit.db.first(f"{PROJECTS} WHERE projects.path = ? AND {visible}", path))
        self.repository = Repository(visit.db, self.id)

    @property
    def _memberships(self) -> str:
        return f"SELECT * FROM memberships WHERE project_id = {self.id:d}"

    def at(self, *parts: object, **query: object) -> str:
        """The address of one of its pages: `at("blob", "main", "README.md")`."""
        return url(f"{self.url}/-/" + "/".join(str(part) for part in parts if part != ""), **query)

    def can_push_to(self, branch: str) -> bool:
        is_protected = self.db.find("branches", project_id=self.id, name=branch, protected=1)
        return self.can("manage" if is_protected else "push")


PROJECTS = """
SELECT projects.*, coalesce(owners.name, groups.name) AS namespace_name,
    coalesce(owners.username, groups.path) AS namespace, groups.visibility AS group_visibility
FROM projects LEFT JOIN users AS owners ON owners.id = owner_id LEFT JOIN groups ON groups.id = group_id
"""
