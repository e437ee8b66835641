"""What all the shop's generators share: where the words are, the store's timeline, and a batch of rows."""

from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from webenv.clock import START
from webenv.world import Database

DATA = Path(__file__).parent / "data"

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
OPENED = START - 1500 * DAY
FIRST_ORDER = START - 730 * DAY


class Batch:
    """Rows gathered for several tables, since inserting them one by one is slow."""

    def __init__(self) -> None:
        self._rows: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)

    def add(self, table: str, /, **values: Any) -> int:
        """Returns the id that the row will get, given that its table is empty."""
        self._rows[table].append(values)
        return len(self._rows[table])

    def write(self, db: Database) -> None:
        for table, rows in self._rows.items():
            db.insert_many(table, rows)
