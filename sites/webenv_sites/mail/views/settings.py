"""One's own folders and labels, contacts, and account."""

from dataclasses import dataclass
from functools import partial

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.kit import PAGE, Form, Refusal, Router, Visit, change_password, paginate
from webenv_sites.kit.fields import Text
from webenv_sites.mail.filing import move
from webenv_sites.mail.ids import ARCHIVE, new_id
from webenv_sites.mail.mailbox import VIEWS

router = Router(login=True)

MOST_GROUPS = 50
_RESERVED = {"drafts", "anywhere", *VIEWS, *(title.lower() for title, _ in VIEWS.values())}
_CONTACTS_A_PAGE = 50


@dataclass(frozen=True)
class Grouping:
    """Folders or labels, which are made, renamed and deleted alike."""

    noun: str
    table: str
    count: str
    """SQL that counts the threads of the row `g`."""
    on_deletion: str

    @property
    def name_field(self) -> Text:
        mismatch = "Leave out quotation marks, which searches use."
        return Text(f"{self.noun.capitalize()} name", longest=40, pattern='[^"]+', mismatch=mismatch)


_FOLDERS = Grouping(
    "folder",
    "folders",
    "SELECT count(*) FROM threads WHERE user_id = g.user_id AND folder_id = g.id",
    "Its conversations will move to Archive.",
)
_LABELS = Grouping(
    "label",
    "labels",
    "SELECT count(*) FROM thread_labels JOIN threads t ON t.id = thread_id"
    " WHERE label_id = g.id AND EXISTS (SELECT 1 FROM messages WHERE thread_id = t.id)",
    "Its conversations will stay where they are.",
)


def _manage(grouping: Grouping, visit: Visit) -> Response:
    sql = f"SELECT *, ({grouping.count}) AS threads FROM {grouping.table} g WHERE user_id = ?"
    rows = visit.db.all(f"{sql} ORDER BY name COLLATE NOCASE", visit.me.id)
    form = _named(grouping, visit)
    if form.submitted and len(rows) >= MOST_GROUPS:
        form.reject("name", f"You can have at most {MOST_GROUPS} {grouping.table}.")
    if not form.accepted:
        return visit.render("groups.html", grouping=grouping, rows=rows, form=form)
    row_id = new_id(visit.db, grouping.table, visit.me.id, grouping.noun, form["name"].casefold())
    visit.db.insert(grouping.table, id=row_id, user_id=visit.me.id, name=form["name"])
    return visit.redirect(visit.path, f"The {grouping.noun} {form['name']} was created.")


def _rename(grouping: Grouping, visit: Visit, row_id: int) -> Response:
    form = _named(grouping, visit, visit.find(grouping.table, id=row_id, user_id=visit.me.id))
    for message in form.errors.values():
        raise Refusal(message)
    visit.save(grouping.table, row_id, form)
    return JSONResponse({"value": form["name"], "message": f"The {grouping.noun} was renamed."})


def _delete(grouping: Grouping, visit: Visit, row_id: int) -> Response:
    row = visit.find(grouping.table, id=row_id, user_id=visit.me.id)
    if grouping is _FOLDERS:
        for thread in visit.db.find("threads", user_id=visit.me.id, folder_id=row_id):
            move(visit.db, thread, ARCHIVE)
        # New mail may have brought a thread that was filed here back to the inbox.
        visit.db.delete("filings", folder_id=row_id)
    visit.db.delete(grouping.table, id=row_id)
    return visit.redirect(f"/settings/{grouping.table}", f"The {grouping.noun} {row.name} was deleted.")


def _named(grouping: Grouping, visit: Visit, own: Row | None = None) -> Form:
    form = visit.form({"name": grouping.name_field}, own)
    taken = {row.name.casefold() for row in visit.db.find(grouping.table, user_id=visit.me.id) if row != own}
    if form.accepted and form["name"].casefold() in taken | _RESERVED:
        form.reject("name", "This name is in use already.")
    return form


for _grouping in (_FOLDERS, _LABELS):
    router.form(f"/settings/{_grouping.table}")(partial(_manage, _grouping))
    router.post(f"/{_grouping.table}/{{row_id:int}}/rename")(partial(_rename, _grouping))
    router.post(f"/{_grouping.table}/{{row_id:int}}/delete")(partial(_delete, _grouping))


@router.get("/contacts")
def contacts(visit: Visit) -> Response:
    filters = visit.filters({"page": PAGE})
    sql = "SELECT * FROM contacts WHERE user_id = ?"
    page = paginate(visit.db, filters, sql, visit.me.id, order="name COLLATE NOCASE, address", size=_CONTACTS_A_PAGE)
    return visit.render("contacts.html", page=page)


@router.form("/settings/account")
def account(visit: Visit) -> Response:
    form = change_password(visit)
    if form.accepted:
        return visit.redirect(visit.path, "Your password was changed.")
    return visit.render("account.html", form=form)
