"""Records row-level changes with SQLite's session extension, which needs no scan of a table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import apsw

from webenv.errors import EnvError
from webenv.world.changes import Change
from webenv.world.database import Database, Row, quoted
from webenv.world.store import Store
from webenv.world.tables import GradedTables, graded_tables, schema_version

RowsByTable = Mapping[str, Counter[Row]]


@dataclass(frozen=True)
class Changeset:
    """What a recorder of a forked world needs in order to go on where this one is."""

    session: bytes
    null_keyed: RowsByTable
    """The rows that had a NULL in their key when the recording began."""


class Recorder:
    """Records the net changes to a database from the moment it is made, on top of an `earlier` changeset."""

    def __init__(
        self, store: Store, database: Database, tables: GradedTables, earlier: Changeset | None = None
    ) -> None:
        self._store = store
        self._database = database
        self._tables = tables
        self._checked_version = tables.schema_version
        self._earlier = earlier or Changeset(b"", self._null_keyed())
        self._session = apsw.Session(database.connection, "main")
        for table in tables.by_name:
            self._session.attach(table)

    def changeset(self) -> Changeset | None:
        """Return what a fork needs to go on recording, or None if there is nothing to carry over."""
        session = self._session_changeset()
        null_keyed = self._earlier.null_keyed
        return Changeset(session, null_keyed) if session or null_keyed else None

    def changes(self) -> list[Change]:
        self._check_schema()
        recorded = [self._read(entry) for entry in apsw.Changeset.iter(self._session_changeset())]
        graded = [change for change in (*recorded, *self._null_keyed_changes()) if change.columns]
        return sorted(self._without_recreated_rows(graded), key=lambda change: (change.table, _sortable(change.key)))

    def copy_to(self, database: Database) -> bytes:
        """Make the recorded changes in another copy of the database, and return what they came to there."""
        if any(self._null_keyed_changes()):
            raise EnvError(f"An event wrote a row of {self._store.name} that has NULL in its key.")
        connection = database.connection
        # What triggers and cascades did is among the changes already.
        connection.config(apsw.SQLITE_DBCONFIG_ENABLE_TRIGGER, 0)
        database.run("PRAGMA foreign_keys = OFF")
        with closing(Recorder(self._store, database, self._tables)) as there:
            apsw.Changeset.apply(self._session_changeset(), connection, conflict=_overwrite)
            return there._session_changeset()

    def rebase(self, moved: bytes) -> None:
        """Count from another start: the old one with the changes `moved` made to it."""
        undoing = apsw.Changeset.invert(moved)
        self._earlier = replace(self._earlier, session=apsw.Changeset.concat(undoing, self._earlier.session))

    def close(self) -> None:
        self._session.close()

    def _session_changeset(self) -> bytes:
        later = self._session.changeset()
        return apsw.Changeset.concat(self._earlier.session, later) if self._earlier.session else later

    def _check_schema(self) -> None:
        if (version := schema_version(self._database)) == self._checked_version:
            return
        name = self._store.name
        found = graded_tables(self._database, name, self._store.bookkeeping).by_name
        if changed := sorted({*found.items()} ^ {*self._tables.by_name.items()}, key=lambda item: item[0]):
            raise EnvError(f"The table {name}.{changed[0][0]} was made, altered or dropped after the seeding.")
        self._checked_version = version

    def _read(self, entry: apsw.TableChange) -> Change:
        table = self._tables.by_name[entry.name]
        old = _known(table.columns, entry.old)
        new = _known(table.columns, entry.new)
        key = {column: (old or new)[column] for column in table.key}
        after = None if entry.op == "DELETE" else self._database.find(entry.name, **key)[0]
        before = None if entry.op == "INSERT" else Row({**(after or {}), **old})
        return self._change(entry.name, before, after)

    def _change(self, name: str, before: Row | None, after: Row | None) -> Change:
        table = self._tables.by_name[name]
        row = after or before
        assert row is not None
        touched = [column for column in table.columns if not (before and after) or before[column] != after[column]]
        graded = tuple(column for column in touched if self._store.grades(name, column))
        return Change(self._store.name, name, _key(table.key, row), before, after, graded)

    def _null_keyed(self) -> RowsByTable:
        """Return, by table, the rows with a NULL in their key, which the session cannot see."""
        rows = {}
        for name, table in self._tables.by_name.items():
            if table.nullable_key:
                condition = " OR ".join(f"{quoted(column)} IS NULL" for column in table.nullable_key)
                rows[name] = Counter(self._database.all(f"SELECT * FROM {quoted(name)} WHERE {condition}"))
        return rows

    def _null_keyed_changes(self) -> Iterator[Change]:
        """Yield the changes to those rows. They may share a key, so those that went and came are paired in order."""
        for name, now in self._null_keyed().items():
            then = self._earlier.null_keyed[name]
            key = self._tables.by_name[name].key
            gone: dict[object, list[Row]] = {}
            for row in (then - now).elements():
                gone.setdefault(_key(key, row), []).append(row)
            for row in (now - then).elements():
                alike = gone.get(_key(key, row))
                yield self._change(name, alike.pop(0) if alike else None, row)
            yield from (self._change(name, row, None) for rows in gone.values() for row in rows)

    def _without_recreated_rows(self, changes: list[Change]) -> list[Change]:
        """Leave out each row that was deleted and made again, the same but for its new serial number."""

        def content(change: Change) -> tuple[Any, ...]:
            serial = self._tables.by_name[change.table].serial
            return (change.table, *(change.row[column] for column in change.columns if column != serial))

        deleted: dict[tuple[Any, ...], list[Change]] = {}
        for change in changes:
            if change.kind == "deleted" and len(content(change)) > 1:
                deleted.setdefault(content(change), []).append(change)
        undone = set()
        for change in changes:
            if change.kind == "inserted" and deleted.get(content(change)):
                undone |= {change, deleted[content(change)].pop()}
        return [change for change in changes if change not in undone]


def _overwrite(reason: int, change: apsw.TableChange) -> int:
    """A row that differs is overwritten. One that is not there, since the agent made it, is left out."""
    differs = reason in (apsw.SQLITE_CHANGESET_DATA, apsw.SQLITE_CHANGESET_CONFLICT)
    return apsw.SQLITE_CHANGESET_REPLACE if differs else apsw.SQLITE_CHANGESET_OMIT


def _key(columns: Iterable[str], row: Row) -> tuple[tuple[str, Any], ...]:
    return tuple((column, row[column]) for column in columns)


def _known(names: Iterable[str], values: Iterable[Any] | None) -> Mapping[str, Any]:
    pairs = zip(names, values, strict=True) if values else ()
    return {name: value for name, value in pairs if value is not apsw.no_change}


def _sortable(key: tuple[tuple[str, Any], ...]) -> list[tuple[str, Any]]:
    return [(type(value).__name__, value) for _, value in key]
