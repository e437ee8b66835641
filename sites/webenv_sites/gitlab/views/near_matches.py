"""What a search nearly finds. Pages list it apart, below the results, so that it is in no count."""

from dataclasses import dataclass

from webenv.world import Database, Row
from webenv_sites.kit import Where, search_index

_MOST_SHOWN = 8


@dataclass(frozen=True)
class Near:
    rows: list[Row]
    """The nearest first."""
    corrected: str
    """The words with their misspellings mended, if they had any."""


NOTHING_NEAR = Near([], "")


def find_near(db: Database, index: str, table: str, text: str, where: Where) -> Near:
    """The ids of the near matches that meet a condition. `table` may have an alias, as in `issues AS tickets`."""
    if not text:
        return NOTHING_NEAR
    found = search_index(db, index, text)
    rows = db.all(
        f"SELECT m.id, m.near FROM {found} m CROSS JOIN {table} ON {table.split()[-1]}.id = m.id"
        f" WHERE m.near AND {where} ORDER BY m.near, m.score, m.id LIMIT {_MOST_SHOWN}",
        *where.parameters,
    )
    # A correction comes from the whole index. Unless a row here has all of it, it could be a private project's word.
    return Near(rows, found.corrected if rows and rows[0].near == 1 else "")
