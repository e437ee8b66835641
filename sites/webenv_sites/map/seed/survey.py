"""Roads and outlines, gathered as they are laid out."""

import hashlib
import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from webenv.world import Database
from webenv_sites.kit.places import City, Street
from webenv_sites.map.geometry import Point, distance
from webenv_sites.map.words import key

_SPEEDS = {
    "motorway": {"car": 120, "bicycle": 0, "foot": 0},
    "highway": {"car": 75, "bicycle": 18, "foot": 5},
    "avenue": {"car": 40, "bicycle": 15, "foot": 5},
    "street": {"car": 24, "bicycle": 16, "foot": 5},
    "approach": {"car": 50, "bicycle": 16, "foot": 5},
    "cycleway": {"car": 0, "bicycle": 20, "foot": 5},
    "footpath": {"car": 0, "bicycle": 0, "foot": 5},
}
_TABLES = ("streets", "nodes", "edges", "shapes")


class Survey:
    """Roads meet only where they share a point."""

    def __init__(self) -> None:
        self.street_ids: dict[tuple[str, str], int] = {}
        """By city and name."""
        self._node_ids: dict[Point, int] = {}
        self._rows: dict[str, list[dict[str, Any]]] = {table: [] for table in _TABLES}
        self._written = dict.fromkeys(_TABLES, 0)

    def street(self, city: City, street: Street, last_number: int) -> int:
        where = {"district": street.district, "city": city.name, "region": city.region, "postcode": street.postcode}
        street_id = self._add("streets", name=street.name, key=key(street.name), last_number=last_number, **where)
        self.street_ids[city.name, street.name] = street_id
        return street_id

    def road(self, points: Sequence[Point], kind: str, name: str, street_id: int | None = None, flow: int = 0) -> None:
        for a, b in pairwise(points):
            span = {"start": self._node(a), "finish": self._node(b), "metres": distance(a, b)}
            self._add("edges", kind=kind, name=name, street_id=street_id, flow=flow, **span, **_SPEEDS[kind])

    def shape(self, kind: str, points: Sequence[Point], title: str = "") -> None:
        self._add("shapes", kind=kind, title=title, points=json.dumps(points, separators=(",", ":")))

    def write(self, db: Database) -> None:
        """Insert whatever was added since the last time."""
        for table, rows in self._rows.items():
            db.insert_many(table, rows[self._written[table] :])
            self._written[table] = len(rows)

    def seal(self, db: Database) -> None:
        """Name the edition, and refuse any later change to it."""
        self.write(db)
        db.insert("edition", digest=hashlib.sha256(json.dumps(self._rows).encode()).hexdigest())
        refusal = "SELECT raise(ABORT, 'The roads and outlines of the map are held in memory and cannot change.')"
        for table in _TABLES:
            for change in ("INSERT", "UPDATE", "DELETE"):
                db.run(f"CREATE TRIGGER no_{change}_{table} BEFORE {change} ON {table} BEGIN {refusal}; END")

    def _node(self, point: Point) -> int:
        if point not in self._node_ids:
            self._node_ids[point] = self._add("nodes", x=point.x, y=point.y)
        return self._node_ids[point]

    def _add(self, table: str, /, **values: Any) -> int:
        rows = self._rows[table]
        rows.append({"id": len(rows) + 1, **values})
        return len(rows)
