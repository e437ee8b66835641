"""Putting mail into mailboxes. All of it is bookkeeping, so it never counts as an agent's change."""

from collections.abc import Mapping, Sequence
from typing import Any

from webenv.seeding import stable_hash
from webenv.world import Database, Row, World
from webenv_sites.kit.outbox import senders_in_use
from webenv_sites.mail.attachments import Attachment, keep_file, stored_files
from webenv_sites.mail.ids import ARCHIVE, INBOX, SPAM, in_mailbox, new_id
from webenv_sites.mail.parties import Party, owner_of, stored_parties


def deliver(
    db: Database,
    sender: Party,
    to: Sequence[Party],
    subject: str,
    body: str,
    moment: str,
    *,
    cc: Sequence[Party] = (),
    thread: int | None = None,
    attachments: Sequence[Attachment] = (),
    quoted: str = "",
) -> dict[int, Row]:
    """Deliver a message, at any point of an episode, and return each mailbox's copy by its owner's id.

    A recipient finds it unread, and its thread in the inbox even if they had filed that elsewhere than in Spam. A
    sender who has a mailbox finds it under Sent. Addresses without a mailbox are only shown.

    Args:
        db: The mail site's database.
        sender: Who it is from.
        to: Who it is for.
        subject: Its subject, which is also that of a thread that it begins.
        body: What the sender wrote, as plain text.
        moment: When it was sent, as the databases store it.
        cc: Who gets a copy.
        thread: The id of the thread that it continues, in any of the mailboxes. Without one it begins a thread.
        attachments: Its files, from `keep_file`.
        quoted: The earlier message that it carries.
    """
    values = {
        "sent_at": moment,
        "sender_name": sender.name,
        "sender": sender.address,
        "recipients": stored_parties(to),
        "cc": stored_parties(cc),
        "subject": subject,
        "body": body,
        "quoted": quoted,
        "files": stored_files(attachments),
    }
    thread = thread or stable_hash(*values.values())
    author = owner_of(db, sender.address)
    readers = [owner for party in (*to, *cc) if (owner := owner_of(db, party.address))]
    copies = {}
    for owner in dict.fromkeys([*readers, author] if author else readers):
        thread_id = in_mailbox(owner.id, thread)
        incoming = owner in readers
        _place_thread(db, owner, thread_id, subject, moment, incoming)
        copies[owner.id] = _add_copy(db, owner, thread_id, values, incoming, outgoing=owner == author)
        _add_contacts(db, owner, [sender, *to, *cc])
    return copies


def _place_thread(db: Database, owner: Row, thread_id: int, subject: str, moment: str, incoming: bool) -> None:
    # A thread of sent mail alone is kept with the archive, whose list leaves it out.
    folder_id = INBOX if incoming else ARCHIVE
    sql = """
        INSERT INTO threads (id, user_id, subject, folder_id, home_id, last_at) VALUES (?1, ?2, ?3, ?4, ?4, ?5)
        ON CONFLICT DO UPDATE SET last_at = max(last_at, excluded.last_at)
    """
    db.run(sql, thread_id, owner.id, subject, folder_id, moment)
    if incoming:
        # The owner's row in `filings` stays: what they did is still done, although the thread has come back.
        db.run(
            "UPDATE threads SET folder_id = ?1, home_id = ?1 WHERE id = ?2 AND folder_id != ?3", INBOX, thread_id, SPAM
        )


def _add_copy(
    db: Database, owner: Row, thread_id: int, values: Mapping[str, Any], incoming: bool, outgoing: bool
) -> Row:
    position = db.value("SELECT count(*) FROM messages WHERE thread_id = ?", thread_id)
    message_id = new_id(db, "messages", owner.id, thread_id, *values.values())
    marks = {"outgoing": outgoing, "incoming": incoming, "unread": incoming}
    db.insert("messages", id=message_id, thread_id=thread_id, position=position, **values, **marks)
    return db.find("messages", id=message_id)[0]


def _add_contacts(db: Database, owner: Row, parties: Sequence[Party]) -> None:
    # An address that was only typed has no name, and one that bounces must not be suggested again.
    for party in parties:
        if party.name and owner_of(db, party.address) != owner:
            db.run("INSERT OR IGNORE INTO contacts VALUES (?, ?, ?)", owner.id, party.address.lower(), party.name)


def notification_thread(user_id: int, sender: str, subject: str) -> int:
    """The id of the thread in which a site's mail from this address with this subject arrives, now or later."""
    return in_mailbox(user_id, stable_hash(sender, subject))


def collect(world: World) -> None:
    """Deliver what the other sites have sent since the last call."""
    db = world["mail"]
    waiting = []
    for store in senders_in_use(world):
        last_id = db.value("SELECT last_id FROM collected WHERE store = ?", store) or 0
        waiting += [(store, row) for row in world[store].all("SELECT * FROM outbox WHERE id > ? ORDER BY id", last_id)]
    with db.transaction():
        for store, row in waiting:
            _deliver_notification(db, row)
            db.run("INSERT OR REPLACE INTO collected (store, last_id) VALUES (?, ?)", store, row.id)


def _deliver_notification(db: Database, row: Row) -> None:
    if owner := owner_of(db, row.recipient):
        deliver(
            db,
            Party(row.sender_name, row.sender),
            [Party(owner.name, row.recipient)],
            row.subject,
            row.body,
            row.sent_at,
            thread=notification_thread(owner.id, row.sender, row.subject),
            attachments=[keep_file(db, row.file_name, row.file or b"")] if row.file_name else [],
        )
