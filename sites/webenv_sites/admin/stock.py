"""A variant's stock status. Staff set `in_stock`, but the status that they see also follows from what is left."""

from collections.abc import Mapping
from typing import Any

from webenv.world import Row

OUT_OF_STOCK, IN_STOCK, BACK_ORDER = range(3)
STOCK_STATUSES = {IN_STOCK: "In stock", BACK_ORDER: "On back order", OUT_OF_STOCK: "Out of stock"}
STOCK_STATUS = (
    f"(CASE WHEN NOT v.in_stock THEN {OUT_OF_STOCK} WHEN v.stock THEN {IN_STOCK}"
    f" WHEN v.restock_on NOT NULL THEN {BACK_ORDER} ELSE {OUT_OF_STOCK} END)"
)
"""A column for any query in which `v` is a variant."""


def supply_problem(variant: Row, changes: Mapping[str, Any], today: str) -> tuple[str, str] | None:
    """The field that is at odds with the rest of the variant, and why. `changes` may have a `status`."""
    after = {**variant, **changes}
    if (changes.get("restock_on") or today) < today:
        return "restock_on", "Enter today or a later day."
    if changes.get("status") == IN_STOCK and not (after["stock"] or after["restock_on"]):
        return "status", "In stock needs a quantity above 0."
    if changes.get("status") == BACK_ORDER and not after["restock_on"]:
        return "status", "A back order needs a restock date."
    return None


def variant_columns(changes: Mapping[str, Any]) -> dict[str, Any]:
    """What to write for these changes. Of a `status`, only whether the variant is sold is stored."""
    columns = dict(changes)
    if "status" in columns:
        columns["in_stock"] = int(columns.pop("status") != OUT_OF_STOCK)
    return columns
