"""Writing: new messages, replies, forwards and drafts, and the suggestions for recipients."""

from dataclasses import replace

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.kit import PAGE, Fields, Form, Router, Visit, paginate
from webenv_sites.kit.fields import Choices, File, LongText, Text
from webenv_sites.kit.prose import series, slugify
from webenv_sites.mail.attachments import MEGABYTES, MOST_ATTACHMENTS, keep_file, read_files, stored_files
from webenv_sites.mail.ids import new_id
from webenv_sites.mail.parties import MOST_RECIPIENTS, Party, Recipients, typed_addresses
from webenv_sites.mail.sending import LONGEST_SUBJECT, Letter, forward_of, reply_to, send
from webenv_sites.mail.views.lists import PAGE_SIZE
from webenv_sites.mail.views.own import own_message

router = Router(login=True)

_TEXTS: Fields = {
    "recipients": Recipients("To"),
    "cc": Recipients("Cc"),
    "subject": Text("Subject", required=False, longest=LONGEST_SUBJECT),
    "body": LongText("Message", required=False, longest=20_000),
}
_FILE = File(
    "Attach a file",
    required=False,
    suffixes=("",),
    megabytes=MEGABYTES,
    hint=f"Up to {MOST_ATTACHMENTS} files of {MEGABYTES} MB each. Press Attach to add one and choose the next.",
)
_SUGGESTIONS = 6


@router.form("/compose")
def compose(visit: Visit) -> Response:
    return _write(visit, Letter(recipients=visit.query.get("to")[:300]))


@router.form("/messages/{message_id:int}/reply")
def reply(visit: Visit, message_id: int) -> Response:
    return _write(visit, reply_to(visit.db, visit.me, own_message(visit, message_id)))


@router.form("/messages/{message_id:int}/replyall")
def reply_to_all(visit: Visit, message_id: int) -> Response:
    return _write(visit, reply_to(visit.db, visit.me, own_message(visit, message_id), to_all=True))


@router.form("/messages/{message_id:int}/forward")
def forward(visit: Visit, message_id: int) -> Response:
    return _write(visit, forward_of(own_message(visit, message_id)))


@router.get("/drafts")
def drafts(visit: Visit) -> Response:
    filters = visit.filters({"page": PAGE})
    sql = "SELECT * FROM drafts WHERE user_id = ?"
    page = paginate(visit.db, filters, sql, visit.me.id, order="written_at DESC, id", size=PAGE_SIZE)
    return visit.render("drafts.html", page=page)


@router.form("/drafts/{draft_id:int}")
def edit_draft(visit: Visit, draft_id: int) -> Response:
    draft = visit.find("drafts", id=draft_id, user_id=visit.me.id)
    # If what it answered has been deleted forever, it goes on as a new message.
    original = visit.db.first("SELECT * FROM messages WHERE id = ?", draft.message_id)
    texts = {name: draft[name] for name in _TEXTS}
    letter = Letter(draft.kind if original else "new", original, attachments=tuple(read_files(draft.files)), **texts)
    return _write(visit, letter, draft)


@router.post("/drafts/{draft_id:int}/discard")
def discard_draft(visit: Visit, draft_id: int) -> Response:
    visit.db.delete("drafts", id=visit.find("drafts", id=draft_id, user_id=visit.me.id).id)
    return visit.redirect("/drafts", "Draft discarded.")


@router.get("/suggest")
def suggest(visit: Visit) -> Response:
    """The contacts that fit what follows the last comma. Choosing one keeps what stands before it."""
    earlier, comma, typed = visit.query.get("q")[:2000].replace(";", ",").rpartition(",")
    beginnings = slugify(typed, " ").split()
    found = []
    for contact in visit.db.all("SELECT * FROM contacts WHERE user_id = ? ORDER BY name, address", visit.me.id):
        if contact.address == typed.strip().lower():
            return JSONResponse([])  # It is complete, and a list would only cover the next field.
        party = Party(contact.name, contact.address)
        words = f" {slugify(str(party), ' ')}"
        if beginnings and all(f" {beginning}" in words for beginning in beginnings):
            found.append({"label": str(party), "value": f"{earlier}{comma} {party.address}".strip()})
    return JSONResponse(found[:_SUGGESTIONS])


def _write(visit: Visit, letter: Letter, draft: Row | None = None) -> Response:
    form = _form(visit, letter, is_draft=draft is not None)
    action = visit.posted.get("do")
    is_sending = action not in ("save", "attach")
    if form.submitted:
        _check(form, letter, is_sending)
    if not form.accepted:
        return visit.render("compose.html", form=form, letter=letter, draft=draft)
    attachments = [letter.attachments[number - 1] for number in form.values.get("keep", ())]
    if upload := form["file"]:
        attachments.append(keep_file(visit.db, upload.name, upload.content))
    texts = {name: form[name] for name in _TEXTS if name in form.fields}
    letter = replace(letter, attachments=tuple(attachments), **texts)
    if is_sending:
        return _send(visit, letter, draft)
    draft_id = _save(visit, letter, draft)
    return visit.redirect(f"/drafts/{draft_id}" if action == "attach" else "/drafts", "Draft saved.")


def _form(visit: Visit, letter: Letter, is_draft: bool) -> Form:
    fields = {**_TEXTS, "file": _FILE}
    if letter.kind == "reply":
        del fields["subject"]
    names = {number: attachment.name for number, attachment in enumerate(letter.attachments, 1)}
    if names:
        fields["keep"] = Choices("Attached files", options=names)
    shown = vars(letter) | {"keep": tuple(names)}
    return visit.form(fields, Row(shown) if is_draft else shown)


def _check(form: Form, letter: Letter, is_sending: bool) -> None:
    files = len(form.values.get("keep", ())) + bool(form["file"])
    if files > MOST_ATTACHMENTS:
        form.reject("file", f"A message can have at most {MOST_ATTACHMENTS} attachments.")
    if form.errors:
        return
    count = len({*typed_addresses(form["recipients"]), *typed_addresses(form["cc"])})
    if count > MOST_RECIPIENTS:
        form.reject("recipients", f"A message can go to at most {MOST_RECIPIENTS} addresses. This has {count}.")
    if is_sending and not typed_addresses(form["recipients"]):
        form.reject("recipients", "Enter at least one recipient.")
    if is_sending and not (form["body"] or files or form.values.get("subject") or letter.kind == "forward"):
        form.reject("body", "Write a message first.")


def _send(visit: Visit, letter: Letter, draft: Row | None) -> Response:
    if draft:
        visit.db.delete("drafts", id=draft.id)
    copy, bounced = send(visit.db, visit.me, letter, visit.now)
    if bounced:
        visit.flash(f"Your message could not be delivered to {series(bounced)}.", "error")
    else:
        visit.flash("Message sent.")
    return visit.redirect(f"/threads/{copy.thread_id}" if letter.original else "/inbox")


def _save(visit: Visit, letter: Letter, draft: Row | None) -> int:
    values = {name: getattr(letter, name) for name in _TEXTS}
    values |= {"files": stored_files(letter.attachments), "written_at": visit.now}
    if draft:
        visit.db.update("drafts", draft.id, **values)
        return int(draft.id)
    draft_id = new_id(visit.db, "drafts", visit.me.id, visit.now)
    message_id = letter.original.id if letter.original else None
    return visit.db.insert(
        "drafts", id=draft_id, user_id=visit.me.id, kind=letter.kind, message_id=message_id, **values
    )
