"""A user's own work, across projects."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.gitlab.access import groups_of, projects_of, visible_projects
from webenv_sites.gitlab.activity import SUBJECT_COLUMNS, SUBJECT_JOINS, feed_page, latest_events
from webenv_sites.gitlab.tickets import ISSUE, MERGE_REQUEST
from webenv_sites.gitlab.views.directories import PAGE_SIZE, group_page, project_page
from webenv_sites.gitlab.views.ticket_lists import listing
from webenv_sites.kit import (
    PAGE,
    Fields,
    Filters,
    Forbidden,
    NotFound,
    Refusal,
    Router,
    Visit,
    Where,
    counted,
    paginate,
)
from webenv_sites.kit.fields import Choice

router = Router()

_REASONS = {"assigned": "Assigned", "review_requested": "Review requested", "mentioned": "Mentioned"}
_TODO_FILTERS: Fields = {
    "state": Choice("State", options=("pending", "done"), required=False, default="pending"),
    "reason": Choice("Reason", options=_REASONS, required=False, blank="Any"),
    "type": Choice("Type", options={"issue": "Issue", "merge_request": "Merge request"}, required=False, blank="Any"),
}
_TODOS = "todos CROSS JOIN projects ON projects.id = todos.project_id"


@router.get("/")
@router.get("/dashboard")
def home(visit: Visit) -> Response:
    return visit.redirect("/dashboard/projects" if visit.user else "/explore")


@router.get("/dashboard/projects", login=True)
def my_projects(visit: Visit) -> Response:
    page = project_page(visit, f"projects.id IN ({projects_of(visit.me, visit.today)})")
    return visit.render("dashboard/projects.html", page=page)


@router.get("/dashboard/projects/personal", login=True)
def personal_projects(visit: Visit) -> Response:
    return visit.render("dashboard/projects.html", page=project_page(visit, f"owner_id = {visit.me.id}"))


@router.get("/dashboard/projects/starred", login=True)
def starred_projects(visit: Visit) -> Response:
    page = project_page(visit, f"projects.id IN (SELECT project_id FROM stars WHERE user_id = {visit.me.id})")
    return visit.render("dashboard/projects.html", page=page)


@router.get("/dashboard/groups", login=True)
def my_groups(visit: Visit) -> Response:
    page = group_page(visit, f"id IN ({groups_of(visit.me, visit.today)})")
    return visit.render("groups/list.html", title="Groups", page=page)


@router.get("/dashboard/issues", login=True)
def my_issues(visit: Visit) -> Response:
    return visit.render("tickets/list.html", listing=listing(visit, ISSUE))


@router.get("/dashboard/merge_requests", login=True)
def my_merge_requests(visit: Visit) -> Response:
    return visit.render("tickets/list.html", listing=listing(visit, MERGE_REQUEST))


@router.get("/dashboard/activity", login=True)
def my_activity(visit: Visit) -> Response:
    return visit.render("activity.html", page=feed_page(visit, f"project_id IN ({projects_of(visit.me, visit.today)})"))


@router.get("/dashboard/projects.atom")
def activity_feed(visit: Visit) -> Response:
    readers = visit.db.find("users", feed_token=visit.query.get("feed_token"))
    if not readers:
        raise Forbidden("This feed needs a valid feed token.")
    theirs = f"project_id IN ({projects_of(readers[0], visit.today)})"
    events = latest_events(visit, readers[0], theirs, PAGE_SIZE)
    feed = visit.app.templates.get_template("dashboard/feed.xml").render(visit=visit, events=events)
    return Response(feed, media_type="application/xml")


@router.form("/dashboard/todos", login=True)
def todos(visit: Visit) -> Response:
    """Posting marks all that match the filters as done."""
    mine = Where(f"todos.user_id = ? AND {visible_projects(visit.me, visit.today)}", visit.me.id)
    paths = visit.db.column(f"SELECT DISTINCT path FROM {_TODOS} WHERE {mine} ORDER BY path", *mine.parameters)
    project = Choice("Project", options=paths, required=False, blank="Any")
    filters = visit.filters({**_TODO_FILTERS, "project": project, "page": PAGE})
    _narrow_todos(mine, filters)
    if visit.is_post:
        if filters.dropped:
            raise Refusal("This list has changed since you opened it, so nothing was marked as done.")
        sql = f"INSERT OR IGNORE INTO done_todos SELECT todos.id FROM {_TODOS} WHERE {mine}"
        return visit.redirect(filters.url(), f"{counted(visit.db.run(sql, *mine.parameters), 'to-do')} marked as done.")
    is_done = "todos.id IN done_todos"
    sql = f"SELECT count(*) FILTER (WHERE {is_done}) AS done, count(*) AS total FROM {_TODOS} WHERE {mine}"
    counts = visit.db.one(sql, *mine.parameters)
    mine.add(is_done if filters["state"] == "done" else f"NOT {is_done}")
    sql = f"SELECT todos.*, {SUBJECT_COLUMNS} FROM {_TODOS} JOIN users ON users.id = todos.author_id {SUBJECT_JOINS}"
    newest = "todos.created_at DESC, todos.id DESC"
    page = paginate(visit.db, filters, f"{sql} WHERE {mine}", *mine.parameters, order=newest, size=PAGE_SIZE)
    return visit.render("dashboard/todos.html", page=page, counts=counts)


@router.post("/dashboard/todos/{todo_id:int}/done", login=True)
def finish_todo(visit: Visit, todo_id: int) -> Response:
    visit.db.run("INSERT OR IGNORE INTO done_todos VALUES (?)", _my_todo(visit, todo_id).id)
    return visit.back("/dashboard/todos", "Marked as done.")


@router.post("/dashboard/todos/{todo_id:int}/restore", login=True)
def restore_todo(visit: Visit, todo_id: int) -> Response:
    visit.db.delete("done_todos", todo_id=_my_todo(visit, todo_id).id)
    return visit.back("/dashboard/todos", "Put back on your list.")


def _my_todo(visit: Visit, todo_id: int) -> Row:
    visible = visible_projects(visit.me, visit.today)
    sql = f"SELECT todos.id FROM {_TODOS} WHERE todos.id = ? AND user_id = ? AND {visible}"
    if todo := visit.db.first(sql, todo_id, visit.me.id):
        return todo
    raise NotFound


def _narrow_todos(where: Where, filters: Filters) -> None:
    where.given("action = ?", filters["reason"])
    where.given("projects.path = ?", filters["project"])
    if filters["type"]:
        where.add(f"{filters['type']}_id IS NOT NULL")
