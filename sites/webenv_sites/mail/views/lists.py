"""Lists of threads: the standard ones, a folder's, a label's and a search's."""

from functools import partial
from typing import Any

from starlette.responses import Response

from webenv_sites.kit import PAGE, Filters, Router, Visit, paginate
from webenv_sites.kit.fields import Choice, Invalid, Text
from webenv_sites.mail.mailbox import KEPT, VIEWS, Mailbox, conversations
from webenv_sites.mail.search import search

router = Router(login=True)

PAGE_SIZE = 25
_SHOW = Choice("Show", required=False, default="all", options=("all", "unread"))
_QUERY = Text("Search mail", required=False, longest=300)
_UNREAD = "EXISTS (SELECT 1 FROM messages WHERE thread_id = t.id AND unread)"


@router.get("/")
def front(visit: Visit) -> Response:
    return visit.redirect("/inbox")


def _standard(name: str, visit: Visit) -> Response:
    title, condition = VIEWS[name]
    return _listing(visit, title, condition, view=name)


for _name in VIEWS:
    router.get(f"/{_name}")(partial(_standard, _name))


@router.get("/folders/{folder_id:int}")
def folder(visit: Visit, folder_id: int) -> Response:
    name = visit.find("folders", id=folder_id, user_id=visit.me.id).name
    return _listing(visit, name, f"t.folder_id = {folder_id}", view="folder")


@router.get("/labels/{label_id:int}")
def label(visit: Visit, label_id: int) -> Response:
    name = visit.find("labels", id=label_id, user_id=visit.me.id).name
    condition = f"{KEPT} AND t.id IN (SELECT thread_id FROM thread_labels WHERE label_id = {label_id})"
    return _listing(visit, name, condition, view="label")


@router.get("/search")
def results(visit: Visit) -> Response:
    filters = visit.filters({"q": _QUERY, "page": PAGE})
    if not filters.errors:
        try:
            found = search(Mailbox(visit.db, visit.me), filters["q"])
        except Invalid as problem:
            filters.reject("q", str(problem))
        else:
            exact = visit.db.value(f"SELECT count(*) FROM ({found.sql}) WHERE NOT near", *found.parameters)
            shown = {"title": "Search results", "view": "search", "exact": exact, "corrected": found.corrected}
            return _page(visit, filters, "search.html", found.sql, found.parameters, **shown)
    return visit.render("bad_search.html", filters=filters)


def _listing(visit: Visit, title: str, condition: str, view: str) -> Response:
    filters = visit.filters({"show": _SHOW, "page": PAGE})
    shown = _UNREAD if filters["show"] == "unread" else "1"
    sql = f"SELECT t.*, 0 AS near FROM threads t WHERE t.user_id = ? AND {condition} AND {shown}"
    return _page(visit, filters, "list.html", sql, [visit.me.id], title=title, view=view)


def _page(visit: Visit, filters: Filters, template: str, sql: str, parameters: list[Any], **context: Any) -> Response:
    page = paginate(visit.db, filters, sql, *parameters, order="near, t.last_at DESC, t.id", size=PAGE_SIZE)
    return visit.render(template, page=page, conversations=conversations(visit.db, page.rows), **context)
