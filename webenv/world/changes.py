"""Row-level changes, read from SQLite's session extension without scanning a table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import apsw

from webenv.world.database import Database, Row
from webenv.world.store import Store

_LONGEST_SHOWN_VALUE = 80


@dataclass(frozen=True)
class Change:
    """One row that was inserted (no `before`), deleted (no `after`) or updated."""

    store: str
    table: str
    key: tuple[tuple[str, Any], ...]
    """The primary key, as pairs of column and value."""
    before: Row | None
    after: Row | None
    columns: tuple[str, ...]
    """The columns that changed, less bookkeeping. For an insert or a delete, all of them."""

    @property
    def kind(self) -> Literal["inserted", "updated", "deleted"]:
        if self.before is None:
            return "inserted"
        return "deleted" if self.after is None else "updated"

    @property
    def row(self) -> Row:
        """The row as it last was."""
        row = self.after or self.before
        assert row is not None
        return row

    def describe(self, columns: Iterable[str] | None = None) -> str:
        """The change in words, optionally only some of its columns."""
        shown = self.columns if columns is None else columns
        key = ", ".join(f"{column}={_brief(value)}" for column, value in self.key)
        if self.before and self.after:
            details = [f"{name} {_brief(self.before[name])} → {_brief(self.after[name])}" for name in shown]
        else:
            details = [f"{name}={_brief(self.row[name])}" for name in shown if name not in dict(self.key)]
        heading = f"{self.kind} {self.store}.{self.table} ({key})"
        return f"{heading}: {', '.join(details)}" if details else heading


def _brief(value: Any) -> str:
    text = f"<{len(value)} bytes>" if isinstance(value, bytes) else repr(value)
    return text if len(text) <= _LONGEST_SHOWN_VALUE else text[: _LONGEST_SHOWN_VALUE - 1] + "…"


class Recorder:
    """Records the net changes to a database from the moment it is made, on top of an `earlier` changeset."""

    def __init__(self, store: Store, database: Database, tables: Iterable[str], earlier: bytes = b"") -> None:
        self._store, self._database, self._earlier = store, database, earlier
        self._session = apsw.Session(database.connection, "main")
        for table in tables:
            if table not in store.bookkeeping:
                self._session.attach(table)

    def changeset(self) -> bytes:
        later = self._session.changeset()
        return apsw.Changeset.concat(self._earlier, later) if self._earlier else later

    def changes(self) -> list[Change]:
        changes = [self._read(entry) for entry in apsw.Changeset.iter(self.changeset())]
        graded = [change for change in changes if change.columns]
        return sorted(_without_recreated_rows(graded), key=lambda change: (change.table, _sortable(change.key)))

    def close(self) -> None:
        self._session.close()

    def _read(self, entry: apsw.TableChange) -> Change:
        table = entry.name
        names = self._database.column("SELECT name FROM pragma_table_info(?)", table)
        old, new = _known(names, entry.old), _known(names, entry.new)
        key = {names[index]: (old or new)[names[index]] for index in sorted(entry.pk_columns)}
        after = None if entry.op == "DELETE" else self._database.find(table, **key)[0]
        before = None if entry.op == "INSERT" else Row({**(after or {}), **old})
        touched = [name for name in names if not (before and after) or before[name] != after[name]]
        columns = tuple(name for name in touched if self._store.grades(table, name))
        return Change(self._store.name, table, tuple(key.items()), before, after, columns)


def _known(names: list[str], values: Iterable[Any] | None) -> Mapping[str, Any]:
    pairs = zip(names, values, strict=True) if values else ()
    return {name: value for name, value in pairs if value is not apsw.no_change}


def _sortable(key: tuple[tuple[str, Any], ...]) -> list[tuple[str, Any]]:
    return [(type(value).__name__, value) for _, value in key]


def _without_recreated_rows(changes: list[Change]) -> list[Change]:
    """A row that was deleted and made again, the same but for its new id, is no change."""

    def content(change: Change) -> tuple[Any, ...]:
        return (change.table, *(change.row[column] for column in change.columns if column != "id"))

    deleted: dict[tuple[Any, ...], list[Change]] = {}
    for change in changes:
        if change.kind == "deleted" and len(content(change)) > 1:
            deleted.setdefault(content(change), []).append(change)
    undone = set()
    for change in changes:
        if change.kind == "inserted" and deleted.get(content(change)):
            undone |= {change, deleted[content(change)].pop()}
    return [change for change in changes if change not in undone]
