"""The toolbar's actions, on the threads that are ticked in a list or on the one that is open."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.kit import Refusal, Router, Visit, counted
from webenv_sites.kit.urls import is_local
from webenv_sites.mail import filing
from webenv_sites.mail.ids import ARCHIVE, INBOX, SPAM, TRASH
from webenv_sites.mail.mailbox import Mailbox, folder_path
from webenv_sites.mail.views.own import own_thread

router = Router(login=True)

_MOVES = {"archive": ARCHIVE, "inbox": INBOX, "spam": SPAM, "trash": TRASH}


@router.post("/threads")
def act_on_several(visit: Visit) -> Response:
    threads = [own_thread(visit, thread_id) for thread_id in visit.posted.ids("thread")]
    if not threads:
        raise Refusal("Tick at least one conversation first.")
    return visit.back("/inbox", f"{counted(len(threads), 'conversation')} {_act(visit, threads)}.")


@router.post("/threads/{thread_id:int}")
def act_on_one(visit: Visit, thread_id: int) -> Response:
    thread = own_thread(visit, thread_id)
    message = f"Conversation {_act(visit, [thread])}."
    has_moved = visit.find("threads", id=thread_id).folder_id != thread.folder_id
    if has_moved or visit.posted.get("do") == "unread":
        return visit.redirect(_list_before(visit) or folder_path(thread.folder_id), message)
    return visit.back(f"/threads/{thread_id}", message)


@router.post("/threads/{thread_id:int}/star")
def star(visit: Visit, thread_id: int) -> Response:
    filing.set_star(visit.db, own_thread(visit, thread_id).id, True)
    return visit.done("/inbox", "Conversation starred.")


@router.post("/threads/{thread_id:int}/unstar")
def unstar(visit: Visit, thread_id: int) -> Response:
    filing.set_star(visit.db, own_thread(visit, thread_id).id, False)
    return visit.done("/inbox", "Conversation unstarred.")


@router.post("/trash/empty")
def empty_trash(visit: Visit) -> Response:
    threads = visit.db.find("threads", user_id=visit.me.id, folder_id=TRASH)
    return visit.redirect("/trash", f"{counted(len(threads), 'conversation')} {_delete_forever(visit, threads)}.")


def _list_before(visit: Visit) -> str:
    """The list from which the thread was opened, which its page remembered."""
    target = visit.posted.get("list")
    is_list = is_local(target) and not target.startswith(("/threads", "/messages", "/drafts", "/compose"))
    return target if is_list and visit.app.has_page(urlsplit(target).path) else ""


def _act(visit: Visit, threads: Sequence[Row]) -> str:
    """Do what the button that was pressed or the list that was chosen from says, and return what was done."""
    sent = visit.posted
    action = sent.get("do")
    if action in _MOVES:
        return _move(visit, threads, _MOVES[action])
    if action == "delete":
        return _delete_forever(visit, threads)
    if action in ("read", "unread"):
        mark = filing.mark_read if action == "read" else filing.mark_unread
        for thread in threads:
            mark(visit.db, thread.id)
        return f"marked as {action}"
    if action in ("star", "unstar"):
        for thread in threads:
            filing.set_star(visit.db, thread.id, action == "star")
        return f"{action}red"
    for folder_id in sent.ids("folder"):
        return _move(visit, threads, folder_id)
    for name in ("add_label", "remove_label"):
        for label_id in sent.ids(name):
            return _label(visit, threads, label_id, wanted=name == "add_label")
    raise Refusal("Choose what to do with the conversation.")


def _move(visit: Visit, threads: Sequence[Row], folder_id: int) -> str:
    if not (name := Mailbox(visit.db, visit.me).folder_name(folder_id)):
        raise Refusal("That folder no longer exists.")
    for thread in threads:
        filing.move(visit.db, thread, folder_id)
    return f"moved to {name}"


def _delete_forever(visit: Visit, threads: Sequence[Row]) -> str:
    if any(thread.folder_id not in (SPAM, TRASH) for thread in threads):
        raise Refusal("Only what is in Trash or Spam can be deleted forever.")
    for thread in threads:
        filing.erase(visit.db, thread.id)
    return "deleted forever"


def _label(visit: Visit, threads: Sequence[Row], label_id: int, wanted: bool) -> str:
    if not (labels := visit.db.find("labels", id=label_id, user_id=visit.me.id)):
        raise Refusal("That label no longer exists.")
    for thread in threads:
        filing.set_label(visit.db, thread.id, label_id, wanted)
    return f"{'labelled' if wanted else 'no longer labelled'} {labels[0].name}"
