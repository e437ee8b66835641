"""The counts in the header and the sidebar."""

from webenv.world import Row
from webenv_sites.gitlab.access import Project, visible_projects
from webenv_sites.kit import Visit


def my_counts(visit: Visit) -> Row:
    is_visible = visible_projects(visit.me, visit.today)
    visible = f"CROSS JOIN projects ON projects.id = project_id WHERE user_id = ?1 AND {is_visible}"

    def open_ones(kind: str, part: str) -> str:
        tickets = f"{kind}_{part} CROSS JOIN {kind}s ON {kind}s.id = {kind}_id"
        return f"(SELECT count(*) FROM {tickets} {visible} AND state = 'opened')"

    return visit.db.one(
        f"SELECT {open_ones('issue', 'assignees')} AS issues,"
        f" {open_ones('merge_request', 'assignees')} AS merge_requests,"
        f" {open_ones('merge_request', 'reviewers')} AS reviews,"
        f" (SELECT count(*) FROM todos {visible} AND todos.id NOT IN done_todos) AS todos",
        visit.me.id,
    )


def open_counts(project: Project) -> Row:
    return project.db.one(
        "SELECT (SELECT count(*) FROM issues WHERE project_id = ?1 AND state = 'opened') AS issues,"
        " (SELECT count(*) FROM merge_requests WHERE project_id = ?1 AND state = 'opened') AS merge_requests",
        project.id,
    )
