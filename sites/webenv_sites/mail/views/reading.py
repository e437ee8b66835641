"""A thread, and its messages' attachments."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.kit import NotFound, Router, Visit, download
from webenv_sites.mail.attachments import Attachment, content_of, preview, read_files
from webenv_sites.mail.filing import mark_read
from webenv_sites.mail.mailbox import conversations
from webenv_sites.mail.sending import reply_to
from webenv_sites.mail.views.own import own_message, own_thread

router = Router(login=True)

_FILE = "/messages/{message_id:int}/files/{number:int}"


@router.get("/threads/{thread_id:int}")
def thread(visit: Visit, thread_id: int) -> Response:
    [conversation] = conversations(visit.db, [own_thread(visit, thread_id)])
    mark_read(visit.db, thread_id)
    sql = "SELECT d.* FROM drafts d JOIN messages m ON m.id = message_id WHERE user_id = ? AND thread_id = ? ORDER BY 1"
    drafts = visit.db.all(sql, visit.me.id, thread_id)
    reply = reply_to(visit.db, visit.me, conversation.to_answer)
    return visit.render("thread.html", conversation=conversation, drafts=drafts, reply=reply)


@router.get(_FILE)
def attachment(visit: Visit, message_id: int, number: int) -> Response:
    message, file = _own_file(visit, message_id, number)
    shown = preview(file, content_of(visit.db, file))
    return visit.render("attachment.html", message=message, file=file, preview=shown)


@router.get(f"{_FILE}/download")
def download_attachment(visit: Visit, message_id: int, number: int) -> Response:
    _, file = _own_file(visit, message_id, number)
    return download(file.name, content_of(visit.db, file))


@router.get(f"{_FILE}/picture")
def picture(visit: Visit, message_id: int, number: int) -> Response:
    _, file = _own_file(visit, message_id, number)
    content = content_of(visit.db, file)
    if not (media_type := preview(file, content).picture_type):
        raise NotFound("This file is not a picture that can be shown.")
    # The browser's cache outlives the episode, and the next may have another picture at this address.
    return Response(content, media_type=media_type, headers={"Cache-Control": "no-store"})


def _own_file(visit: Visit, message_id: int, number: int) -> tuple[Row, Attachment]:
    message = own_message(visit, message_id)
    files = read_files(message.files)
    if not 1 <= number <= len(files):
        raise NotFound("This message has no such attachment.")
    return message, files[number - 1]
