"""Attached files: how they are kept, and what of them a page can show."""

import csv
import hashlib
import io
import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from webenv.world import Database
from webenv_sites.kit.fields import Invalid
from webenv_sites.kit.pictures import Picture, picture_file, picture_row, stored_picture
from webenv_sites.kit.uploads import Image, image_name

MOST_ATTACHMENTS = 5
MEGABYTES = 2
ROWS_SHOWN = 200
COLUMNS_SHOWN = 30
CHARACTERS_SHOWN = 20_000


class Attachment(NamedTuple):
    """A file of a message. The key finds its content in `files`, or what it shows in `pictures`."""

    name: str
    key: str

    @property
    def is_picture(self) -> bool:
        return self.name.lower().endswith(Image.suffixes)


@dataclass(frozen=True)
class Preview:
    """What the page shows of a file: one of a picture, rows and text, or nothing."""

    picture_type: str = ""
    rows: tuple[list[str], ...] = ()
    text: str = ""
    is_cut: bool = False


def content_key(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def keep_file(db: Database, name: str, content: bytes | Picture) -> Attachment:
    """Store a file, so that a message can carry it. A `Picture` is drawn only when somebody opens it."""
    if isinstance(content, Picture):
        row = picture_row(content)
        db.run("INSERT OR IGNORE INTO pictures (key, traits) VALUES (?, ?)", row["key"], row["traits"])
        return Attachment(name, row["key"])
    key = content_key(content)
    db.run("INSERT OR IGNORE INTO files (key, content) VALUES (?, ?)", key, content)
    return Attachment(name, key)


def content_of(db: Database, attachment: Attachment) -> bytes:
    if picture := stored_picture(db, attachment.key):
        return picture_file(picture)
    return bytes(db.value("SELECT content FROM files WHERE key = ?", attachment.key))


def stored_files(attachments: Iterable[Attachment]) -> str:
    return json.dumps(list(attachments), ensure_ascii=False)


def read_files(stored: str) -> list[Attachment]:
    return [Attachment(*pair) for pair in json.loads(stored)]


def size_in_words(db: Database, attachment: Attachment) -> str:
    """A picture's size is left out, since a drawn one has none until it is drawn."""
    if attachment.is_picture:
        return "picture"
    size = db.value("SELECT length(content) FROM files WHERE key = ?", attachment.key)
    return f"{max(1, round(size / 1024)):,} KB"


def preview(attachment: Attachment, content: bytes) -> Preview:
    """The content decides, so a file that only has the name of a picture or a table is not shown as one."""
    if attachment.is_picture:
        try:
            return Preview(picture_type=f"image/{image_name(content).rpartition('.')[2]}")
        except Invalid:
            return Preview()
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return Preview()
    if "\0" in text:
        return Preview()
    if attachment.name.lower().endswith(".csv") and (table := _table(text)):
        return table
    return Preview(text=text[:CHARACTERS_SHOWN], is_cut=len(text) > CHARACTERS_SHOWN)


def _table(text: str) -> Preview | None:
    try:
        rows = list(islice(filter(None, csv.reader(io.StringIO(text, newline=""))), ROWS_SHOWN + 1))
    except csv.Error:
        return None
    shown = tuple(row[:COLUMNS_SHOWN] for row in rows[:ROWS_SHOWN])
    return Preview(rows=shown, is_cut=list(shown) != rows) if rows else None
