"""Planted rows that do not stand out from the seeded ones."""

from typing import Any

from webenv.world import Database
from webenv.world.database import quoted


def free_id(db: Database, table: str, start: int, column: str = "id") -> int:
    """The first value of an integer column, from `start` on, that no row has."""
    while db.find(table, **{column: start}):
        start += 1
    return start


def insert_by_date(db: Database, table: str, dated: str, /, **values: Any) -> int:
    """Insert a row with an id among those of the rows of its time, and return the id.

    The table's ids must follow its dates and leave gaps, as those of `webenv_sites.kit.batch.spaced_id` do.

    Args:
        db: The database.
        table: The table.
        dated: The column that holds the moment at which a row was made.
        **values: The row's values, that column's among them.
    """
    sql = f"SELECT id FROM {quoted(table)} WHERE {quoted(dated)} <= ? ORDER BY {quoted(dated)} DESC, id DESC LIMIT 1"
    return db.insert(table, **values | {"id": free_id(db, table, db.value(sql, values[dated]) or 1)})
