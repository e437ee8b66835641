"""The records of all orders, gathered so that their ids can run in the order of time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from webenv.world import Database
from webenv_sites.kit.batch import spaced_id
from webenv_sites.shop.pricing import Totals
from webenv_sites.shop.seed.order_plans import Plan

# Returns come before the refunds that refer to them.
_TABLES = ("order_events", "order_comments", "invoices", "shipments", "returns", "refunds")


@dataclass(frozen=True)
class Line:
    id: int
    price: int
    quantity: int
    is_backordered: bool


@dataclass(frozen=True)
class Sale:
    """An order as the till rang it up."""

    id: int
    plan: Plan
    method: str
    totals: Totals
    lines: Sequence[Line]


@dataclass
class Record:
    when: datetime
    values: dict[str, Any]
    lines: Sequence[Mapping[str, int]]
    request: "Record | None"


class Ledger:
    def __init__(self) -> None:
        self._records: defaultdict[str, list[Record]] = defaultdict(list)

    def add(
        self,
        table: str,
        when: datetime,
        lines: Sequence[Mapping[str, int]] = (),
        request: Record | None = None,
        /,
        **values: Any,
    ) -> Record:
        """An invoice or a shipment without `lines` is for the whole order. `request` is a refund's return."""
        record = Record(when, values, lines, request)
        self._records[table].append(record)
        return record

    def write(self, db: Database) -> None:
        for table in _TABLES:
            records = sorted(self._records[table], key=lambda record: record.when)
            for position, record in enumerate(records, 1):
                record.values.update(_keys(table, position, record))
            db.insert_many(table, [record.values for record in records])
            link = f"{table[:-1]}_id"
            lines = [{**line, link: record.values["id"]} for record in records for line in record.lines]
            db.insert_many(f"{table[:-1]}_items", lines)
        for kind in ("invoice", "shipment"):
            db.run(
                f"INSERT INTO {kind}_items (item_id, {kind}_id, quantity) SELECT i.id, r.id, i.quantity"
                f" FROM order_items i CROSS JOIN {kind}s r USING (order_id)"
                f" WHERE r.id NOT IN (SELECT {kind}_id FROM {kind}_items)"
            )


def _keys(table: str, position: int, record: Record) -> dict[str, Any]:
    match table:
        case "invoices":
            return {"id": position, "number": f"{position:09}"}
        case "returns":
            return {"id": spaced_id(position)}
        case "refunds":
            return {"id": position, "return_id": record.request and record.request.values["id"]}
    return {"id": position}
