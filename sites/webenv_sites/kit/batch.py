"""Seed rows, gathered before they are inserted."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from webenv.world import Database


def spaced_id(position: int) -> int:
    """The id of a table's row at this position, from 1 on. Every other id stays free, for rows that tasks plant."""
    return 2 * position - zlib.crc32(str(position).encode()) // 7 % 2


class Batch:
    """Rows gathered for several tables, since inserting them one by one is slow.

    The tables in `spaced` get their ids from `spaced_id`.
    """

    def __init__(self, spaced: Collection[str] = ()) -> None:
        self._spaced = spaced
        self._rows: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)

    def add(self, table: str, /, **values: Any) -> int:
        """Returns the id that the row will get, given that its table is empty."""
        self._rows[table].append(values)
        if table not in self._spaced:
            return len(self._rows[table])
        values["id"] = row_id = spaced_id(len(self._rows[table]))
        return row_id

    def write(self, db: Database, last: Sequence[str] = ()) -> None:
        """Tables are filled in the order in which they were first added to, but for those named in `last`."""
        for table in [*(table for table in self._rows if table not in last), *last]:
            db.insert_many(table, self._rows[table])
