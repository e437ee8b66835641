"""Reading a mailbox: its folders and labels with their counts, and its threads as a list shows them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from webenv.world import Database, Row
from webenv_sites.mail.formatting import snippet
from webenv_sites.mail.ids import ARCHIVE, DELETED, INBOX, SPAM, STANDARD_FOLDERS, TRASH, id_range
from webenv_sites.mail.parties import POSTMASTER, read_parties, sender_of

_HAS_MESSAGE = "EXISTS (SELECT 1 FROM messages WHERE thread_id = t.id AND {})"
KEPT = f"t.folder_id NOT IN ({SPAM}, {TRASH}, {DELETED})"
VIEWS = {
    "inbox": ("Inbox", f"t.folder_id = {INBOX}"),
    "starred": ("Starred", f"{KEPT} AND t.id IN stars"),
    "sent": ("Sent", f"{KEPT} AND {_HAS_MESSAGE.format('outgoing')}"),
    "archive": ("Archive", f"t.folder_id = {ARCHIVE} AND {_HAS_MESSAGE.format('incoming')}"),
    "all": ("All mail", KEPT),
    "spam": ("Spam", f"t.folder_id = {SPAM}"),
    "trash": ("Trash", f"t.folder_id = {TRASH}"),
}
"""The lists that every mailbox has, by the last word of their address: a title, and a condition on `threads t`."""
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Mailbox:
    db: Database
    user: Row

    @cached_property
    def folders(self) -> list[Row]:
        """The owner's own."""
        return self.db.all("SELECT * FROM folders WHERE user_id = ? ORDER BY name COLLATE NOCASE", self.user.id)

    @cached_property
    def labels(self) -> list[Row]:
        return self.db.all("SELECT * FROM labels WHERE user_id = ? ORDER BY name COLLATE NOCASE", self.user.id)

    @cached_property
    def destinations(self) -> list[Row]:
        """The folders that a thread can be moved to: the standard ones, and then the owner's."""
        return self.db.all("SELECT * FROM folders WHERE user_id IS NULL ORDER BY id") + self.folders

    def folder_name(self, folder_id: int) -> str:
        """Empty if the mailbox has no such folder."""
        return next((folder.name for folder in self.destinations if folder.id == folder_id), "")

    @cached_property
    def unread(self) -> dict[int, int]:
        """By folder, how many threads have an unread message."""
        sql = """
            SELECT folder_id, count(*) AS threads FROM threads
            WHERE id IN (SELECT thread_id FROM messages WHERE unread AND thread_id BETWEEN ? AND ?) GROUP BY 1
        """
        return defaultdict(int, {row.folder_id: row.threads for row in self.db.all(sql, *id_range(self.user.id))})

    @cached_property
    def drafts(self) -> int:
        return int(self.db.value("SELECT count(*) FROM drafts WHERE user_id = ?", self.user.id))


@dataclass(frozen=True)
class Conversation:
    """A thread with its messages, earliest first."""

    thread: Row
    messages: list[Row]
    labels: list[Row]
    is_starred: bool

    @property
    def is_unread(self) -> bool:
        return any(message.unread for message in self.messages)

    @property
    def has_incoming(self) -> bool:
        return any(message.incoming for message in self.messages)

    @property
    def has_files(self) -> bool:
        return any(message.files != "[]" for message in self.messages)

    @property
    def people(self) -> str:
        """`Ann Reyes`, `Ann Reyes, me (3)` or, if nobody has written back, `To: Ann Reyes`."""
        if self.has_incoming:
            senders = ("me" if each.outgoing else each.sender_name or each.sender for each in self.messages)
            names = _some(list(dict.fromkeys(senders)))
        else:
            names = "To: " + _some([name or address for name, address in read_parties(self.messages[0].recipients)])
        return f"{names} ({len(self.messages)})" if len(self.messages) > 1 else names

    @property
    def snippet(self) -> str:
        last = self.messages[-1]
        return snippet(last.body or last.quoted)

    def labels_lacking(self, labels: list[Row]) -> list[Row]:
        return [label for label in labels if all(label.id != own.id for own in self.labels)]

    @property
    def to_answer(self) -> Row:
        """The message that the reply box under the thread answers: the last that came in, if any did."""
        written = [message for message in self.messages if message.sender != POSTMASTER.address] or self.messages
        return next((message for message in reversed(written) if message.incoming), written[-1])

    @property
    def answered_parties(self) -> str:
        message = self.to_answer
        parties = read_parties(message.recipients) if message.outgoing else [sender_of(message)]
        return ", ".join(party.name or party.address for party in parties)


def conversations(db: Database, threads: Sequence[Row]) -> list[Conversation]:
    ids = json.dumps([thread.id for thread in threads])
    chosen = "thread_id IN (SELECT value FROM json_each(?))"
    messages = _by_thread(db.all(f"SELECT * FROM messages WHERE {chosen} ORDER BY thread_id, sent_at, position", ids))
    sql = f"SELECT * FROM thread_labels JOIN labels ON id = label_id WHERE {chosen} ORDER BY name COLLATE NOCASE"
    labels = _by_thread(db.all(sql, ids))
    starred = db.column(f"SELECT thread_id FROM stars WHERE {chosen}", ids)
    return [Conversation(each, messages[each.id], labels[each.id], each.id in starred) for each in threads]


def folder_path(folder_id: int) -> str:
    return f"/{STANDARD_FOLDERS[folder_id].lower()}" if folder_id in STANDARD_FOLDERS else f"/folders/{folder_id}"


def _by_thread(rows: list[Row]) -> dict[int, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.thread_id].append(row)
    return grouped


def _some(names: list[str]) -> str:
    return ", ".join(names if len(names) <= _NAMES_SHOWN else [names[0], "…", names[-1]])
