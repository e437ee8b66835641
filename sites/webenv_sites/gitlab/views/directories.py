"""Lists of projects, groups and people, which many pages share."""

from dataclasses import replace

from webenv.world import Row
from webenv_sites.gitlab.access import PROJECTS, unexpired, visible_groups, visible_projects
from webenv_sites.kit import PAGE, Fields, Filters, Page, Visit, Where, match_words, paginate
from webenv_sites.kit.fields import Choice, Text

PAGE_SIZE = 20
_PROJECT_ORDERS = {
    "latest_activity_desc": ("Last activity", "projects.updated_at DESC"),
    "stars_desc": ("Most stars", "star_count DESC"),
    "stars_asc": ("Fewest stars", "star_count"),
    "name_asc": ("Name", "projects.name COLLATE NOCASE"),
    "created_desc": ("Newest", "projects.created_at DESC"),
    "created_asc": ("Oldest", "projects.created_at"),
}
NAME_FILTERS: Fields = {"name": Text("Filter by name", required=False), "page": PAGE}
PROJECT_FILTERS: Fields = {
    "name": NAME_FILTERS["name"],
    "topic": Text("Topic", required=False),
    "visibility": Choice(
        "Visibility",
        options={"public": "Public", "internal": "Internal", "private": "Private"},
        required=False,
        blank="Any",
    ),
    "sort": Choice(
        "Sort by",
        options={key: label for key, (label, _) in _PROJECT_ORDERS.items()},
        required=False,
        default="latest_activity_desc",
    ),
    "page": PAGE,
}


def project_matches(visit: Visit, text: str, condition: str = "1") -> Where:
    where = Where(f"{visible_projects(visit.user, visit.today)} AND {condition}")
    if text:
        by_words = "projects.id IN (SELECT rowid FROM project_search WHERE project_search MATCH ?)"
        where.add(f"{by_words} OR instr(lower(projects.path), lower(?))", match_words(text, prefix=True), text)
    return where


def group_matches(visit: Visit, text: str, condition: str = "1") -> Where:
    where = Where(f"{visible_groups(visit.user, visit.today)} AND {condition}")
    where.given("instr(lower(name || ' ' || path), lower(?))", text)
    return where


def user_matches(text: str, condition: str = "1") -> Where:
    """Every word must be in the name or the username. A whole mail address matches too."""
    where = Where(condition)
    for word in text.split()[:8]:
        where.given("instr(lower(name || ' @' || username), lower(?)) OR email = ?", word)
    return where


def project_page(visit: Visit, condition: str = "1") -> Page:
    """The visible projects that meet a condition, filtered and ordered as the address says."""
    filters = visit.filters(PROJECT_FILTERS)
    where = project_matches(visit, filters["name"], condition)
    where.given("instr(', ' || lower(topics) || ', ', ', ' || lower(?) || ', ')", filters["topic"])
    where.given("projects.visibility = ?", filters["visibility"])
    return page_of_projects(visit, filters, where, _PROJECT_ORDERS[filters["sort"]][1])


def page_of_projects(visit: Visit, filters: Filters, where: Where, order: str) -> Page:
    order = f"{order}, projects.path"
    sql = f"SELECT id FROM projects WHERE {where}"
    page = paginate(visit.db, filters, sql, *where.parameters, order=order, size=PAGE_SIZE)
    return replace(page, rows=described_projects(visit, page.rows))


def described_projects(visit: Visit, rows: list[Row]) -> list[Row]:
    """The projects with these rows' ids, in their order, each with the visitor's `role`."""
    held = f"project_id = ? AND user_id = ? AND {unexpired(visit.today)}"
    my_role = f"SELECT role FROM memberships WHERE {held} ORDER BY level DESC"
    found = {row.id: dict(row) for row in visit.db.all(f"{PROJECTS} WHERE projects.id IN ({id_list(rows)})")}
    return [
        Row(found[row.id] | {"role": visit.user and visit.db.value(my_role, row.id, visit.user.id)}) for row in rows
    ]


def page_of_groups(visit: Visit, filters: Filters, where: Where) -> Page:
    current = unexpired(visit.today)
    visible = visible_projects(visit.user, visit.today)
    sql = f"""
        SELECT *, (SELECT count(*) FROM group_members WHERE group_id = groups.id AND {current}) AS members,
            (SELECT count(*) FROM projects WHERE group_id = groups.id AND {visible}) AS projects
        FROM groups WHERE {where}"""
    return paginate(visit.db, filters, sql, *where.parameters, order="name COLLATE NOCASE, id", size=PAGE_SIZE)


def group_page(visit: Visit, condition: str = "1") -> Page:
    filters = visit.filters(NAME_FILTERS)
    return page_of_groups(visit, filters, group_matches(visit, filters["name"], condition))


def page_of_users(visit: Visit, filters: Filters, where: Where) -> Page:
    sql = f"SELECT username, name, job_title, organization FROM users WHERE {where}"
    return paginate(visit.db, filters, sql, *where.parameters, order="name, username", size=PAGE_SIZE)


def user_page(visit: Visit, condition: str = "1") -> Page:
    filters = visit.filters(NAME_FILTERS)
    return page_of_users(visit, filters, user_matches(filters["name"], condition))


def id_list(rows: list[Row]) -> str:
    return ", ".join(f"{row.id:d}" for row in rows)
