"""Browsing and searching everything that the visitor may see."""

from dataclasses import replace

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.gitlab.access import PROJECTS
from webenv_sites.gitlab.tickets import KINDS
from webenv_sites.gitlab.views import directories
from webenv_sites.gitlab.views.near_matches import NOTHING_NEAR, Near, find_near
from webenv_sites.gitlab.views.ticket_lists import near_tickets, page_of_tickets, ticket_matches
from webenv_sites.kit import PAGE, Fields, Filters, Page, Router, Visit, Where
from webenv_sites.kit.fields import Choice, Text

router = Router()

_SCOPES = {
    "projects": "Projects",
    "issues": "Issues",
    "merge_requests": "Merge requests",
    "users": "Users",
    "groups": "Groups",
}
_SEARCH: Fields = {
    "search": Text("Search for", required=False, longest=200),
    "scope": Choice("Scope", options=_SCOPES, required=False, default="projects"),
    "page": PAGE,
}
_KINDS = {kind.table: kind for kind in KINDS}
_LONGEST_HINT = 100


@router.get("/explore")
def explore(visit: Visit) -> Response:
    return visit.render("explore.html", page=directories.project_page(visit))


@router.get("/explore/projects")
def explore_projects(visit: Visit) -> Response:
    return visit.redirect(visit.url.replace("/projects", "", 1))


@router.get("/explore/groups")
def explore_groups(visit: Visit) -> Response:
    return visit.render("groups/list.html", title="Explore groups", page=directories.group_page(visit))


@router.get("/explore/users")
def explore_users(visit: Visit) -> Response:
    return visit.render("people.html", title="People", page=directories.user_page(visit))


@router.get("/search")
def search(visit: Visit) -> Response:
    filters = visit.filters(_SEARCH)
    if not (text := filters["search"]):
        return visit.render("search.html", filters=filters, page=None)
    matches = {
        "projects": directories.project_matches(visit, text),
        **{table: ticket_matches(visit, kind, text) for table, kind in _KINDS.items()},
        "users": directories.user_matches(text),
        "groups": directories.group_matches(visit, text),
    }
    counts = {
        table: visit.db.value(
            f"SELECT count(*) FROM {table} {'AS tickets' if table in _KINDS else ''} WHERE {where}", *where.parameters
        )
        for table, where in matches.items()
    }
    page = _results(visit, filters, matches[filters["scope"]])
    kind = _KINDS.get(filters["scope"])
    near = _near(visit, filters["scope"], text, matches["projects"])
    return visit.render("search.html", filters=filters, page=page, counts=counts, kind=kind, near=near)


@router.get("/search/autocomplete")
def suggest_pages(visit: Visit) -> Response:
    text = visit.query.get("q")[:_LONGEST_HINT].strip()
    where = directories.project_matches(visit, text)
    order = "instr(lower(projects.path), lower(?)) = 0, star_count DESC, projects.id"
    projects = visit.db.all(f"{PROJECTS} WHERE {where} ORDER BY {order} LIMIT 6", *where.parameters, text)
    found = [{"label": project.path, "url": f"/{project.path}"} for project in projects]
    return JSONResponse(found + [{"label": _label(user), "url": f"/{user.username}"} for user in _users(visit, 4)])


@router.get("/-/autocomplete/users")
def suggest_users(visit: Visit) -> Response:
    return JSONResponse([{"label": _label(user), "value": user.username} for user in _users(visit, 8)])


def _results(visit: Visit, filters: Filters, where: Where) -> Page:
    if filters["scope"] == "projects":
        return directories.page_of_projects(visit, filters, where, "star_count DESC")
    if filters["scope"] == "users":
        return directories.page_of_users(visit, filters, where)
    if filters["scope"] == "groups":
        return directories.page_of_groups(visit, filters, where)
    return page_of_tickets(visit, _KINDS[filters["scope"]], filters, where, "tickets.created_at DESC")


def _near(visit: Visit, scope: str, text: str, exact_projects: Where) -> Near:
    if kind := _KINDS.get(scope):
        return near_tickets(visit.db, kind, text, ticket_matches(visit, kind, ""))
    if scope != "projects":
        return NOTHING_NEAR
    # The results already have the projects whose last word or path only begins as typed.
    others = directories.project_matches(visit, "")
    others.add(f"NOT ({exact_projects})", *exact_projects.parameters)
    near = find_near(visit.db, "project_search", "projects", text, others)
    return replace(near, rows=directories.described_projects(visit, near.rows))


def _users(visit: Visit, most: int) -> list[Row]:
    text = visit.query.get("q")[:_LONGEST_HINT].strip()
    where = directories.user_matches(text)
    exact_first = "username != ?, name != ? COLLATE NOCASE, name, username"
    sql = f"SELECT name, username FROM users WHERE {where} ORDER BY {exact_first} LIMIT {most}"
    return visit.db.all(sql, *where.parameters, text.lstrip("@"), text)


def _label(user: Row) -> str:
    return f"{user.name} @{user.username}"
