"""Edits to posts and comments, and the wordings that they replaced."""

from collections.abc import Mapping
from typing import Any, Literal

from webenv.world import Database, Row

Noun = Literal["post", "comment"]
_WORDING = {"post": ("title", "url", "body"), "comment": ("body",)}


def revise(db: Database, noun: Noun, item: Row, now: str, changes: Mapping[str, Any]) -> None:
    """Change a post or a comment, and keep what it said until now."""
    if all(item[column] == value for column, value in changes.items()):
        return
    wording = {column: item[column] for column in _WORDING[noun]}
    db.insert("revisions", written_at=item.edited_at or item.created_at, **{f"{noun}_id": item.id}, **wording)
    db.update(f"{noun}s", item.id, edited_at=now, **changes)


def versions(db: Database, noun: Noun, item: Row) -> list[Row]:
    """Every wording with its `written_at`, from the present one back to the first."""
    present = Row({**item, "written_at": item.edited_at or item.created_at})
    return [present, *db.all(f"SELECT * FROM revisions WHERE {noun}_id = ? ORDER BY id DESC", item.id)]
