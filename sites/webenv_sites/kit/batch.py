"""Seed rows, gathered before they are inserted."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from webenv.world import Database


class Batch:
    """Rows gathered for several tables, since inserting them one by one is slow."""

    def __init__(self) -> None:
        self._rows: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)

    def add(self, table: str, /, **values: Any) -> int:
        """Returns the id that the row will get, given that its table is empty."""
        self._rows[table].append(values)
        return len(self._rows[table])

    def write(self, db: Database, last: Sequence[str] = ()) -> None:
        """Tables are filled in the order in which they were first added to, but for those named in `last`."""
        for table in [*(table for table in self._rows if table not in last), *last]:
            db.insert_many(table, self._rows[table])
