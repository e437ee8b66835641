"""A table as the row checks see it. Whatever a check names that is not there raises, so a typo is never a grade."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from webenv.errors import unknown
from webenv.grading import Target
from webenv.outcome import Outcome
from webenv.world import Change, Row, Store, World

Key = int | str | Mapping[str, Any]
"""A row's primary key, or values of columns that pick it out."""


@dataclass(frozen=True)
class _Layout:
    columns: list[str]
    key_columns: list[str]
    foreign_keys: list[Row]


@cache
def _layouts(store: Store, world_seed: int) -> dict[str, _Layout]:
    """By table. Read once, since the audit regrades an outcome many times."""
    with World([store], world_seed) as world:
        database = world[store.name]
        return {
            table: _Layout(
                database.column("SELECT name FROM pragma_table_info(?)", table),
                database.key_columns(table),
                database.all("SELECT * FROM pragma_foreign_key_list(?)", table),
            )
            for table in database.tables()
        }


class Table:
    def __init__(self, outcome: Outcome, address: str, columns: Iterable[str] = ()) -> None:
        self.address = address
        self.store, _, self.name = address.partition(".")
        self._outcome, self._database = outcome, outcome.before[self.store]
        store = outcome.before.stores[self.store]
        if self.name not in (layouts := _layouts(store, outcome.before.seed)):
            raise unknown("table", address, (f"{self.store}.{table}" for table in layouts))
        if self.name in store.bookkeeping:
            raise ValueError(f"{address} is bookkeeping, so its changes are not recorded.")
        self._layout = layouts[self.name]
        self._require(columns)
        self.key_columns = self._layout.key_columns
        self.changes = [change for change in outcome.changes if (change.store, change.table) == (self.store, self.name)]

    def where(self, key: Key) -> Mapping[str, Any]:
        """A key as values by column."""
        if not isinstance(key, Mapping) and len(self.key_columns) > 1:
            raise ValueError(f"The key of {self.address} is a mapping of {', '.join(self.key_columns)}.")
        where = key if isinstance(key, Mapping) else {self.key_columns[0]: key}
        self._require(where)
        return where

    def identifying(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the values that say which row is meant: keys and references."""
        keys = {*self.key_columns, *(part["from"] for part in self._layout.foreign_keys)}
        return {column: value for column, value in values.items() if column in keys or column.endswith("_id")}

    def row(self, key: Key) -> Row:
        """The one row that had this key at the start."""
        where = self.where(key)
        rows = self._database.find(self.name, **where)
        if len(rows) != 1:
            raise LookupError(f"{self.address} starts with {len(rows)} rows with {dict(where)}, not one.")
        return rows[0]

    def target(self, key: Key) -> Target:
        return Target(self.store, self.name, self.row(key))

    def referred_to(self, values: Mapping[str, Any]) -> list[Target]:
        """The rows that a new row with these values would refer to by its foreign keys."""
        links = [part for part in self._layout.foreign_keys if part["from"] in values]
        keys = [
            (part.table, part.to or self._database.key_columns(part.table)[part.seq], part["from"]) for part in links
        ]
        return [
            Target(self.store, table, row)
            for table, key, column in keys
            for row in self._database.find(table, **{key: values[column]})
        ]

    def change_to(self, row: Row) -> Change | None:
        key = {column: row[column] for column in self.key_columns}
        if None in key.values():  # Other rows may have the same key.
            return next((change for change in self.changes if row in (change.before, change.after)), None)
        return next((change for change in self.changes if dict(change.key) == key), None)

    def now(self, row: Row) -> Row | None:
        """What has become of a row."""
        key = {column: row[column] for column in self.key_columns}
        if None in key.values():
            return change.after if (change := self.change_to(row)) else row
        rows = self._outcome.after[self.store].find(self.name, **key)
        return rows[0] if rows else None

    def links_to(self, parent: "Table", *, cascading: bool = False) -> list[dict[str, str]]:
        """The foreign keys to another table, each as this table's columns mapped to the parent's."""
        links: dict[int, dict[str, str]] = {}
        for part in self._layout.foreign_keys:
            if (self.store, part.table) == (parent.store, parent.name) and (
                not cascading or part.on_delete == "CASCADE"
            ):
                links.setdefault(part.id, {})[part["from"]] = part.to or parent.key_columns[part.seq]
        return list(links.values())

    def _require(self, columns: Iterable[str]) -> None:
        for column in columns:
            if column not in self._layout.columns:
                raise unknown(f"column of {self.address}", column, self._layout.columns)


def label(address: str, key: Key) -> str:
    shown = ", ".join(f"{name}={value!r}" for name, value in key.items()) if isinstance(key, Mapping) else repr(key)
    return f"{address} ({shown})"
