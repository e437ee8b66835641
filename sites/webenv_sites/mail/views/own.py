"""Finding the visitor's own rows. Somebody else's are as missing as those that do not exist."""

from webenv.world import Row
from webenv_sites.kit import NotFound, Visit
from webenv_sites.mail.ids import DELETED

_GONE = "This conversation is not in your mailbox. It may have been deleted."


def own_thread(visit: Visit, thread_id: int) -> Row:
    sql = "SELECT * FROM threads WHERE id = ? AND user_id = ? AND folder_id != ?"
    if thread := visit.db.first(sql, thread_id, visit.me.id, DELETED):
        return thread
    raise NotFound(_GONE)


def own_message(visit: Visit, message_id: int) -> Row:
    sql = "SELECT m.* FROM messages m JOIN threads t ON t.id = thread_id WHERE m.id = ? AND user_id = ?"
    if message := visit.db.first(sql, message_id, visit.me.id):
        return message
    raise NotFound(_GONE)
