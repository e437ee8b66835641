"""What a mailbox's owner does with threads: moving, labelling, starring and marking them."""

from webenv.world import Database, Row
from webenv_sites.mail.ids import DELETED


def move(db: Database, thread: Row, folder_id: int) -> None:
    if folder_id == thread.folder_id:
        return
    db.update("threads", thread.id, folder_id=folder_id)
    db.delete("filings", thread_id=thread.id)
    if folder_id != thread.home_id:
        db.insert("filings", thread_id=thread.id, folder_id=folder_id)


def erase(db: Database, thread_id: int) -> None:
    db.update("threads", thread_id, folder_id=DELETED)
    db.delete("messages", thread_id=thread_id)
    db.delete("filings", thread_id=thread_id)
    db.run("INSERT OR IGNORE INTO erasures (thread_id) VALUES (?)", thread_id)


def set_label(db: Database, thread_id: int, label_id: int, wanted: bool) -> None:
    if wanted:
        db.run("INSERT OR IGNORE INTO thread_labels (thread_id, label_id) VALUES (?, ?)", thread_id, label_id)
    else:
        db.delete("thread_labels", thread_id=thread_id, label_id=label_id)


def set_star(db: Database, thread_id: int, wanted: bool) -> None:
    if wanted:
        db.run("INSERT OR IGNORE INTO stars (thread_id) VALUES (?)", thread_id)
    else:
        db.delete("stars", thread_id=thread_id)


def mark_read(db: Database, thread_id: int) -> None:
    db.run("UPDATE messages SET unread = 0 WHERE thread_id = ? AND unread", thread_id)


def mark_unread(db: Database, thread_id: int) -> None:
    """Only the last message, so that the thread shows where to go on reading."""
    last = "SELECT id FROM messages WHERE thread_id = ? ORDER BY sent_at DESC, position DESC LIMIT 1"
    db.run(f"UPDATE messages SET unread = 1 WHERE id = ({last})", thread_id)
