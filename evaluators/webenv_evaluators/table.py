"""A table as the row checks see it. Whatever a check names that is not there raises, so a typo is never a grade."""

from collections.abc import Iterable, Mapping
from typing import Any

from webenv.errors import unknown
from webenv.outcome import Outcome
from webenv.world import Change, Row

Key = int | str | Mapping[str, Any]
"""A row's primary key, or values of columns that pick it out."""


class Table:
    def __init__(self, outcome: Outcome, address: str, columns: Iterable[str] = ()) -> None:
        self.address = address
        self.store, _, self.name = address.partition(".")
        self._outcome, self._database = outcome, outcome.before[self.store]
        self._columns = self._database.column("SELECT name FROM pragma_table_info(?)", self.name)
        if self.name not in (tables := self._database.tables()):
            raise unknown("table", address, (f"{self.store}.{table}" for table in tables))
        if self.name in outcome.before.stores[self.store].bookkeeping:
            raise ValueError(f"{address} is bookkeeping, so its changes are not recorded.")
        self._require(columns)
        self.key_columns = self._database.key_columns(self.name)
        self.changes = [change for change in outcome.changes if (change.store, change.table) == (self.store, self.name)]

    def row(self, key: Key) -> Row:
        """The one row that had this key at the start."""
        if not isinstance(key, Mapping) and len(self.key_columns) > 1:
            raise ValueError(f"The key of {self.address} is a mapping of {', '.join(self.key_columns)}.")
        where = key if isinstance(key, Mapping) else {self.key_columns[0]: key}
        self._require(where)
        rows = self._database.find(self.name, **where)
        if len(rows) != 1:
            raise LookupError(f"{self.address} starts with {len(rows)} rows with {dict(where)}, not one.")
        return rows[0]

    def change_to(self, row: Row) -> Change | None:
        key = {column: row[column] for column in self.key_columns}
        return next((change for change in self.changes if dict(change.key) == key), None)

    def now(self, row: Row) -> Row | None:
        """What has become of a row."""
        rows = self._outcome.after[self.store].find(self.name, **{column: row[column] for column in self.key_columns})
        return rows[0] if rows else None

    def links_to(self, parent: "Table", *, cascading: bool = False) -> list[dict[str, str]]:
        """The foreign keys to another table, each as this table's columns mapped to the parent's."""
        links: dict[int, dict[str, str]] = {}
        for part in self._database.all("SELECT * FROM pragma_foreign_key_list(?)", self.name):
            if (self.store, part.table) == (parent.store, parent.name) and (
                not cascading or part.on_delete == "CASCADE"
            ):
                links.setdefault(part.id, {})[part["from"]] = part.to or parent.key_columns[part.seq]
        return list(links.values())

    def _require(self, columns: Iterable[str]) -> None:
        for column in columns:
            if column not in self._columns:
                raise unknown(f"column of {self.address}", column, self._columns)


def label(address: str, key: Key) -> str:
    shown = ", ".join(f"{name}={value!r}" for name, value in key.items()) if isinstance(key, Mapping) else repr(key)
    return f"{address} ({shown})"
