"""What each member of staff left a grid at. It is bookkeeping, and never changes what an address shows."""

import json
from collections.abc import Sequence

from webenv_sites.kit import Visit


def remember_filters(visit: Visit, path: str, address: str) -> None:
    """`address` is that of the grid with its search and filters."""
    visit.db.run(
        "INSERT INTO grid_states (staff_id, path, address) VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET address = excluded.address",
        *(visit.me.id, path, address),
    )


def remembered(visit: Visit, path: str) -> str:
    """Where a link to a page leads: for a grid, to the filters that it was left with."""
    return str(_recall(visit, path, "address") or path)


def hold_selection(visit: Visit, path: str, ids: Sequence[int]) -> None:
    """Keep the ticked rows for an action that has a page of its own."""
    visit.db.run(
        "INSERT INTO grid_states (staff_id, path, address, selection) VALUES (?1, ?2, ?2, ?3)"
        " ON CONFLICT DO UPDATE SET selection = excluded.selection",
        *(visit.me.id, path, json.dumps(ids)),
    )


def held_selection(visit: Visit, path: str) -> list[int]:
    return list(json.loads(str(_recall(visit, path, "selection") or "[]")))


def end_selection(visit: Visit, path: str) -> None:
    """An action is done, so the browser is to forget its ticks."""
    sql = "UPDATE grid_states SET selection = '[]', actions = actions + 1 WHERE staff_id = ? AND path = ?"
    visit.db.run(sql, visit.me.id, path)


def selection_key(visit: Visit, path: str) -> str:
    """The browser keeps its ticks for as long as this stays the same: until the filters change or an action is done."""
    return f"{visit.me.id} {_recall(visit, path, 'actions')} {remembered(visit, path)}"


def _recall(visit: Visit, path: str, column: str) -> object:
    return visit.db.value(f"SELECT {column} FROM grid_states WHERE staff_id = ? AND path = ?", visit.me.id, path)
