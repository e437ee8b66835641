"""What the site records by itself: events and to-dos."""

import re

from webenv.world import Row
from webenv_sites.gitlab.access import may_see, visible_projects
from webenv_sites.kit import PAGE, Page, Visit, paginate

MENTION = r"(?<![\w/@.])@(?P<username>[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)"

SUBJECT_COLUMNS = """
    users.name AS actor, users.username, projects.path AS project_path,
    coalesce(issues.title, merge_requests.title) AS title, coalesce(issues.state, merge_requests.state) AS state,
    coalesce('#' || issues.number, '!' || merge_requests.number) AS reference,
    '/' || projects.path || '/-/' || coalesce('issues/' || issues.number, 'merge_requests/' || merge_requests.number)
        AS address
"""
SUBJECT_JOINS = """
    LEFT JOIN issues ON issues.id = issue_id LEFT JOIN merge_requests ON merge_requests.id = merge_request_id
"""
"""With `SUBJECT_COLUMNS`, the issue or merge request that an event or a to-do is about."""


def record(visit: Visit, project_id: int, action: str, **more: object) -> None:
    """An event, by the visitor unless `more` has a `user_id`."""
    event = {"project_id": project_id, "user_id": visit.me.id, "action": action, "created_at": visit.now}
    visit.db.insert("events", **(event | more))


def add_todo(visit: Visit, user: Row, action: str, project_id: int, **subject: int) -> None:
    """Nobody is told of their own doings, or of a project that they may not see."""
    if user.id != visit.me.id and may_see(visit, user, project_id):
        people = {"user_id": user.id, "author_id": visit.me.id}
        visit.db.insert("todos", action=action, project_id=project_id, created_at=visit.now, **people, **subject)


def mentioned(visit: Visit, text: str) -> list[Row]:
    names = dict.fromkeys(name.lower() for name in re.findall(MENTION, text))
    return [user for name in names for user in visit.db.find("users", username=name)]


def latest_events(visit: Visit, viewer: Row | None, condition: str, size: int) -> list[Row]:
    """Newest first. The condition is on `events`."""
    chosen = f"SELECT events.* FROM {_feed(visit, viewer, condition)} ORDER BY {_NEWEST} LIMIT {size:d}"
    return visit.db.all(
        f"SELECT events.*, commits.message, {SUBJECT_COLUMNS} FROM ({chosen}) AS events"
        " JOIN users ON users.id = user_id JOIN projects ON projects.id = events.project_id"
        f" LEFT JOIN commits ON commits.id = commit_id {SUBJECT_JOINS} ORDER BY {_NEWEST}"
    )


def feed_page(visit: Visit, condition: str) -> Page:
    filters = visit.filters({"page": PAGE})
    ids = f"SELECT events.id FROM {_feed(visit, visit.user, condition)}"
    page = paginate(visit.db, filters, ids, order=_NEWEST, size=20)
    chosen = f"events.id IN ({', '.join(str(row.id) for row in page.rows)})"
    return Page(latest_events(visit, visit.user, chosen, page.size), page.number, page.size, page.total, filters)


_NEWEST = "events.created_at DESC, events.id DESC"
_ONLY_IN_TIMELINES = ("noted", "edited", "added_commits", "mentioned")


def _feed(visit: Visit, viewer: Row | None, condition: str) -> str:
    visible = f"{visible_projects(viewer, visit.today)} AND action NOT IN {_ONLY_IN_TIMELINES}"
    return f"events CROSS JOIN projects ON projects.id = project_id WHERE {condition} AND {visible}"
