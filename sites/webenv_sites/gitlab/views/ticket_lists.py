"""Filtered lists of issues or merge requests, in one project or across all."""

from collections import defaultdict
from dataclasses import dataclass, replace

from webenv.world import Database, Row
from webenv_sites.gitlab.access import Project, visible_projects
from webenv_sites.gitlab.fields import ANYBODY, NOBODY, Person, Selections, Sought, strict_filters
from webenv_sites.gitlab.tickets import ISSUE, Kind
from webenv_sites.gitlab.views.directories import PAGE_SIZE, id_list
from webenv_sites.gitlab.views.near_matches import Near, find_near
from webenv_sites.kit import PAGE, Filters, Page, Visit, Where, match_words, paginate
from webenv_sites.kit.fields import Choice, Field, Text

_ORDERS = {
    "created_date": ("Newest", "tickets.created_at DESC"),
    "created_asc": ("Oldest", "tickets.created_at"),
    "updated_desc": ("Recently updated", "tickets.updated_at DESC"),
    "updated_asc": ("Least recently updated", "tickets.updated_at"),
    "comments_desc": ("Most comments", "comment_count DESC"),
    "title_asc": ("Title", "tickets.title COLLATE NOCASE"),
    "due_date": ("Due soonest", "tickets.due_date NULLS LAST"),
}
_PRESENCE = (NOBODY, ANYBODY)


@dataclass(frozen=True)
class Listing:
    kind: Kind
    page: Page
    counts: dict[str, int]
    """How many match in each state. Near matches do not count."""
    near: Near


def listing(visit: Visit, kind: Kind, project: Project | None = None, group_id: int | None = None) -> Listing:
    filters = strict_filters(visit, _fields(visit.db, kind, project))

    def matching(text: str) -> Where:
        where = ticket_matches(visit, kind, text, project)
        where.given("project_id IN (SELECT id FROM projects WHERE group_id = ?)", group_id)
        _narrow(where, kind, filters)
        return where

    where = matching(filters["search"])
    sql = f"SELECT state, count(*) AS n FROM {kind.table} AS tickets WHERE {where} GROUP BY state"
    counts = dict.fromkeys(kind.states, 0) | {row.state: row.n for row in visit.db.all(sql, *where.parameters)}
    counts["all"] = sum(counts.values())
    but_for_words = matching("")
    if filters["state"] != "all":
        where.add("tickets.state = ?", filters["state"])
        but_for_words.add("tickets.state = ?", filters["state"])
    page = page_of_tickets(visit, kind, filters, where, _ORDERS[filters["sort"]][1], counts[filters["state"]])
    return Listing(kind, page, counts, near_tickets(visit.db, kind, filters["search"], but_for_words))


def near_tickets(db: Database, kind: Kind, text: str, where: Where) -> Near:
    """Those that meet the condition, and have only most of the words or words like them."""
    words = "" if text.startswith(kind.sigil) else text
    near = find_near(db, f"{kind.name}_search", f"{kind.table} AS tickets", words, where)
    return replace(near, rows=described(db, kind, near.rows))


def ticket_matches(visit: Visit, kind: Kind, text: str, project: Project | None = None) -> Where:
    """A condition on the kind's table, named `tickets`. In a project, `#12` finds by number."""
    # The plus keeps SQLite from walking every visible project when a person or a word narrows the list more.
    visible = f"+project_id IN (SELECT id FROM projects WHERE {visible_projects(visit.user, visit.today)})"
    where = Where("project_id = ?", project.id) if project else Where(visible)
    if project and text.startswith(kind.sigil) and text[1:].isdecimal():
        where.add("number = ?", text[1:])
    elif text:
        index = f"{kind.name}_search"
        where.add(f"tickets.id IN (SELECT rowid FROM {index} WHERE {index} MATCH ?)", match_words(text))
    return where


def page_of_tickets(
    visit: Visit, kind: Kind, filters: Filters, where: Where, order: str, total: int | None = None
) -> Page:
    order = f"{order}, tickets.id DESC"
    sql = f"SELECT id FROM {kind.table} AS tickets WHERE {where}"
    page = paginate(visit.db, filters, sql, *where.parameters, order=order, size=PAGE_SIZE, total=total)
    return replace(page, rows=described(visit.db, kind, page.rows))


def described(db: Database, kind: Kind, rows: list[Row]) -> list[Row]:
    """The tickets with these rows' ids, in their order, with all that a list shows of them."""
    ids = id_list(rows)
    tickets = db.all(
        "SELECT tickets.*, projects.path AS project_path, users.name AS author, milestones.title AS milestone"
        f" FROM {kind.table} AS tickets JOIN projects ON projects.id = tickets.project_id"
        " JOIN users ON users.id = author_id LEFT JOIN milestones ON milestones.id = milestone_id"
        f" WHERE tickets.id IN ({ids})"
    )
    by_id = {ticket.id: dict(ticket) for ticket in tickets}
    linked = {"labels": _linked(db, kind, "labels", "labels ON id = label_id", ids)}
    linked |= {part: _linked(db, kind, part, "users ON id = user_id", ids) for part in kind.parts}
    return [Row(by_id[row.id] | {name: found[row.id] for name, found in linked.items()}) for row in rows]


def _linked(db: Database, kind: Kind, name: str, join: str, ids: str) -> dict[int, list[Row]]:
    columns = "name, color" if name == "labels" else "name"
    sql = f"SELECT {kind.name}_id AS ticket_id, {columns} FROM {kind.name}_{name} JOIN {join}"
    found = defaultdict(list)
    for row in db.all(f"{sql} WHERE ticket_id IN ({ids}) ORDER BY name"):
        found[row.ticket_id].append(row)
    return found


def _fields(db: Database, kind: Kind, project: Project | None) -> dict[str, Field]:
    fields: dict[str, Field] = {
        "search": Text(f"Search {kind.noun}s", required=False, longest=200),
        "state": Choice("State", options=[*kind.states, "all"], required=False, default="opened"),
        "author_username": Person("Author", db=db),
        **{f"{part[:-1]}_username": Person(part[:-1].capitalize(), db=db, words=_PRESENCE) for part in kind.parts},
    }
    if project:
        labels = db.column("SELECT name FROM labels WHERE project_id = ? ORDER BY name", project.id)
        titles = db.column("SELECT title FROM milestones WHERE project_id = ? ORDER BY number DESC", project.id)
        fields["label_name"] = Selections("Label", options=[*_PRESENCE, *labels])
        fields["milestone_title"] = Sought("Milestone", options=[*_PRESENCE, *titles], blank="All")
    orders = {key: label for key, (label, _) in _ORDERS.items() if kind is ISSUE or key != "due_date"}
    return fields | {"sort": Choice("Sort by", options=orders, required=False, default="created_date"), "page": PAGE}


def _narrow(where: Where, kind: Kind, filters: Filters) -> None:
    def linked(name: str, condition: str, value: str | None) -> None:
        links = f"SELECT {kind.name}_id FROM {kind.name}_{name}"
        if value in _PRESENCE:
            where.add(f"{'NOT' if value == NOBODY else ''} EXISTS ({links} WHERE {kind.name}_id = tickets.id)")
        elif name == "labels":
            where.given(f"EXISTS ({links} WHERE {kind.name}_id = tickets.id AND {condition})", value)
        else:
            where.given(f"tickets.id IN ({links} WHERE {condition})", value)

    if filters.errors:
        where.add("0")
        return
    where.given("author_id = (SELECT id FROM users WHERE username = ?)", filters["author_username"])
    for part in kind.parts:
        linked(part, "user_id = (SELECT id FROM users WHERE username = ?)", filters[f"{part[:-1]}_username"])
    for label in filters.values.get("label_name", ()):
        linked("labels", "(SELECT name FROM labels WHERE id = label_id) = ?", label)
    if (milestone := filters.values.get("milestone_title")) in _PRESENCE:
        where.add("milestone_id IS NULL" if milestone == NOBODY else "milestone_id IS NOT NULL")
    else:
        where.given("(SELECT title FROM milestones WHERE id = milestone_id) = ?", milestone)
