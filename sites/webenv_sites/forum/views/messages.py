"""Private messages. Any two members have one conversation."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.forum.listings import PAGE_SIZE
from webenv_sites.forum.notices import notify_of_message
from webenv_sites.forum.rights import forbid
from webenv_sites.forum.views.naming import Name, named_member
from webenv_sites.forum.views.writing import render_writing
from webenv_sites.kit import PAGE, NotFound, Router, Visit, paginate
from webenv_sites.kit.fields import LongText

router = Router(login=True)

_BODY = LongText("Message")
_CONVERSATIONS = """
SELECT u.username, m.body, m.created_at, m.sender_id, unread FROM (
    SELECT other_id, max(id) AS last_id, sum(unread) AS unread FROM (
        SELECT id, recipient_id AS other_id, 0 AS unread FROM messages WHERE sender_id = ?1
        UNION ALL SELECT id, sender_id, NOT is_read FROM messages WHERE recipient_id = ?1
    ) GROUP BY other_id
) JOIN messages m ON m.id = last_id JOIN users u ON u.id = other_id
"""
_BETWEEN = "sender_id = ?1 AND recipient_id = ?2 OR sender_id = ?2 AND recipient_id = ?1"


@router.get("/messages")
def inbox(visit: Visit) -> Response:
    filters = visit.filters({"page": PAGE})
    page = paginate(visit.db, filters, _CONVERSATIONS, visit.me.id, order="last_id DESC", size=PAGE_SIZE)
    return visit.render("messages.html", page=page)


@router.form("/messages/new")
def compose(visit: Visit) -> Response:
    form = visit.form({"to": Name("To", hint="A member's username."), "body": _BODY})
    other = named_member(visit, form, "to")
    if other and (reason := _why_not_write(visit, other)):
        form.reject("to", reason)
    if other and form.accepted:
        return _send(visit, other, form["body"])
    return visit.render("compose.html", form=form)


@router.form("/messages/with/{name}")
def conversation(visit: Visit, name: str) -> Response:
    other = visit.find("users", username=name)
    form, closed = visit.form({"body": _BODY}), _why_not_write(visit, other)
    if form.accepted and not closed:
        return _send(visit, other, form["body"])
    visit.db.update("messages", {"recipient_id": visit.me.id, "sender_id": other.id, "is_read": 0}, is_read=1)
    messages = visit.db.all(f"SELECT * FROM messages WHERE {_BETWEEN} ORDER BY created_at, id", visit.me.id, other.id)
    return render_writing(visit, "conversation.html", form, closed, other=other, messages=messages)


@router.post("/messages/{message_id:int}/delete")
def delete(visit: Visit, message_id: int) -> Response:
    message = visit.find("messages", id=message_id)
    if visit.me.id not in (message.sender_id, message.recipient_id):
        raise NotFound
    forbid("" if message.sender_id == visit.me.id else "Only its sender can delete a message.")
    visit.db.delete("messages", id=message.id)
    return visit.back("/messages", "The message was deleted for both of you.")


def _why_not_write(visit: Visit, other: Row) -> str:
    if other.id == visit.me.id:
        return "You cannot write to yourself."
    if visit.db.find("blocks", user_id=other.id, blocked_id=visit.me.id):
        return f"{other.username} does not accept messages from you."
    if visit.db.find("blocks", user_id=visit.me.id, blocked_id=other.id):
        return f"You have blocked {other.username}, so you cannot write to each other."
    return ""


def _send(visit: Visit, other: Row, body: str) -> Response:
    visit.db.insert("messages", sender_id=visit.me.id, recipient_id=other.id, body=body, created_at=visit.now)
    notify_of_message(visit, other, body)
    return visit.redirect(f"/messages/with/{other.username}", "Your message was sent.")
