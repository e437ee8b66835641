"""The rows that an errand reads and writes. They keep a shift's errands apart, and say whose a change is."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from webenv.world import Change, Row, Store, World
from webenv.world.database import quoted

UNKNOWN = object()
"""A value that the agent or the site chooses."""
OF_NEW_ROW = object()
"""The key of a row that the same errand inserts."""


@dataclass(frozen=True)
class Write:
    """Rows that an errand may insert, update or delete: `Write("gitlab.branches", {"project_id": 12})`.

    It stands for the rows that hang on a new or a deleted one too.

    Args:
        table: The table, as `store.table`.
        where: The values that the rows have, usually keys and references.
        sets: For an update, the columns that change, each with its new value or `UNKNOWN`.
    """

    table: str
    where: Mapping[str, Any] = field(default_factory=dict)
    sets: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, change: Change) -> "Write":
        """The write that a change was."""
        sets = {column: change.row[column] for column in change.columns} if change.kind == "updated" else {}
        return cls(f"{change.store}.{change.table}", dict(change.before or change.row), sets)

    def matches(self, change: Change) -> bool:
        """Whether a change is one of those that it stands for."""
        row = change.before or change.row
        is_in_table = self.table == f"{change.store}.{change.table}"
        return is_in_table and all(row[column] == value for column, value in self.where.items())

    def overlaps(self, other: "Write") -> bool:
        """Whether one row could be meant by both."""
        shared = self.where.keys() & other.where.keys()
        return self.table == other.table and all(self.where[column] == other.where[column] for column in shared)


class Rows:
    """Rows that an errand's outcome depends on, with all that refers to them: `Rows("gitlab.projects", 12)`.

    Args:
        table: The table, as `store.table`.
        *ids: The rows' ids. Without any, it is every row, also those yet to come.
        where: An SQL condition on the table's own columns, in place of ids.
        columns: The only columns that matter. Rows that come and go still do, but those that refer to them do not.
    """

    def __init__(self, table: str, /, *ids: int, where: str = "", columns: Sequence[str] = ()) -> None:
        self.table = table
        self.ids = frozenset(ids)
        self.where = where
        self.columns = frozenset(columns)

    def __repr__(self) -> str:
        return f"Rows({self.table!r}, {self.where or sorted(self.ids) or 'all'})"

    def distance(self, write: Write, lineage: "Lineage") -> int | None:
        """How many references lead from the written row to one of these, or None if the write leaves them alone."""
        for distance, table, row in lineage.of(write):
            if distance and self.columns:
                return None
            if table == self.table and self._is_affected(row, write.sets if distance == 0 else {}, lineage.world):
                return distance
        return None

    def _is_affected(self, row: Mapping[str, Any], sets: Mapping[str, Any], world: World) -> bool:
        if self.ids and row.get("id") not in self.ids:
            return False
        if not sets.keys().isdisjoint(re.findall(r"\w+", self.where)):
            return True
        if sets and self.columns and self.columns.isdisjoint(sets):
            return False
        return not self.where or self._may_meet_condition(row, world)

    def _may_meet_condition(self, row: Mapping[str, Any], world: World) -> bool:
        """A column whose value is not known yet is NULL, and then so is a condition that depends on it."""
        store, _, table = self.table.partition(".")
        names = _schema(world.stores[store], world.seed)[table].columns
        values = [None if (value := row.get(name)) in (UNKNOWN, OF_NEW_ROW) else value for name in names]
        columns = ", ".join(f"? AS {quoted(name)}" for name in names)
        result = world[store].value(f"SELECT ({self.where}) FROM (SELECT {columns})", *values)
        return bool(result) or (result is None and not row.keys() >= {*names})


Ancestor = tuple[int, str, Mapping[str, Any]]
"""How many references lead to a row, its table as `store.table`, and what is known of its values."""


class Lineage:
    """Follows foreign keys from a written row to all that it hangs on. It keeps the rows that it has looked up.

    Args:
        world: Where the rows are.
        earlier: Where those are that have been deleted since.
    """

    def __init__(self, world: World, earlier: World | None = None) -> None:
        self.world = world
        self._worlds = [world, earlier] if earlier else [world]
        self._rows: dict[tuple[str, str, Any], Mapping[str, Any]] = {}
        self._found: dict[int, tuple[Write, list[Ancestor]]] = {}

    def of(self, write: Write) -> list[Ancestor]:
        """The written row, and then the rows that it refers to before or after the write, nearest first."""
        if id(write) not in self._found:
            self._found[id(write)] = (write, list(self._walk(write)))
        return self._found[id(write)][1]

    def may_meet(self, one: Write, other: Write) -> bool:
        """Whether one row could be meant by both. A row that is named by its id is compared with all of its values."""

        def in_full(write: Write) -> Write:
            return Write(write.table, self.of(write)[0][2]) if "id" in write.where else write

        return one.overlaps(other) and in_full(one).overlaps(in_full(other))

    def _walk(self, write: Write) -> Iterator[Ancestor]:
        store, _, name = write.table.partition(".")
        schema = _schema(self.world.stores[store], self.world.seed)
        row = write.where
        if write.sets or "id" in row:
            row = {**next(iter(self._find(store, name, row)), {}), **row}
        yield 0, write.table, row
        seen = set()
        level = [(name, row), (name, write.sets)]
        distance = 0
        while level:
            distance += 1
            references = [
                (parent, key, values[column])
                for table, values in level
                for column, parent, key in schema[table].references
                if values.get(column) not in (None, UNKNOWN, OF_NEW_ROW)
            ]
            fresh = [each for each in dict.fromkeys(references) if each not in seen]
            seen.update(fresh)
            level = [(parent, self._parent(store, parent, key, value)) for parent, key, value in fresh]
            yield from ((distance, f"{store}.{table}", values) for table, values in level)

    def _parent(self, store: str, table: str, key: str, value: Any) -> Mapping[str, Any]:
        if (store, table, value) not in self._rows:
            self._rows[store, table, value] = next(iter(self._find(store, table, {key: value})), {key: value})
        return self._rows[store, table, value]

    def _find(self, store: str, table: str, where: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
        key = _schema(self.world.stores[store], self.world.seed)[table].key
        known = {column: where[column] for column in (key if where.keys() >= {*key} else where)}
        if OF_NEW_ROW not in known.values():
            yield from (vars(row) for world in self._worlds for row in world[store].find(table, **known))


@dataclass(frozen=True)
class Footprint:
    """All that one errand reads and writes."""

    reads: Sequence[Rows] = ()
    writes: Sequence[Write] = ()

    def is_disturbed_by(self, writes: Sequence[Write], lineage: Lineage) -> bool:
        """Whether those writes could change what it reads, or meet its own."""
        tables = [each.table for each in self.reads] + [each.table for each in self.writes]
        stores = {table.partition(".")[0] for table in tables}
        for write in (each for each in writes if each.table.partition(".")[0] in stores):
            if any(lineage.may_meet(write, own) for own in self.writes):
                return True
            if any(rows.distance(write, lineage) is not None for rows in self.reads):
                return True
        return False


@dataclass(frozen=True)
class _Table:
    columns: tuple[str, ...]
    key: tuple[str, ...]
    references: tuple[tuple[str, str, str], ...]
    """Each foreign key's column, with the table and the column that it refers to."""


@cache
def _schema(store: Store, world_seed: int) -> dict[str, _Table]:
    with World([store], world_seed) as world:
        database = world[store.name]

        def reference(link: Row) -> tuple[str, str, str]:
            return link["from"], link.table, link.to or database.key_columns(link.table)[link.seq]

        return {
            table: _Table(
                tuple(database.column("SELECT name FROM pragma_table_info(?)", table)),
                tuple(database.key_columns(table)),
                tuple(map(reference, database.all("SELECT * FROM pragma_foreign_key_list(?)", table))),
            )
            for table in database.tables()
        }
