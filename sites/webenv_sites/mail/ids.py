"""The ids of a mailbox's rows: its owner's id, followed by ten digits that look random.

So an id tells nothing of when a row was made, and does not depend on the order in which mail was delivered. A
conversation has the same ten digits in every mailbox.
"""

from webenv.seeding import stable_hash
from webenv.world import Database

SPAN = 10**10

INBOX, ARCHIVE, SPAM, TRASH = range(1, 5)
DELETED = 5
"""In place of a folder, for a thread that was deleted forever."""
STANDARD_FOLDERS = {INBOX: "Inbox", ARCHIVE: "Archive", SPAM: "Spam", TRASH: "Trash"}


def id_for(user_id: int, *parts: str | int) -> int:
    return in_mailbox(user_id, stable_hash(*parts))


def in_mailbox(user_id: int, other_id: int) -> int:
    """The id that a conversation has in this mailbox, given the one that it has in any other."""
    return user_id * SPAN + other_id % SPAN


def id_range(user_id: int) -> tuple[int, int]:
    """The first and the last id that a row of this mailbox can have."""
    return user_id * SPAN, (user_id + 1) * SPAN - 1


def new_id(db: Database, table: str, user_id: int, *parts: str | int) -> int:
    """An id that no row of the table has yet."""
    found = id_for(user_id, *parts)
    while db.find(table, id=found):
        found = id_for(user_id, found)
    return found
