"""A grid's filters: each is a field, and the condition that its value stands for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from webenv_sites.kit import Where
from webenv_sites.kit.fields import Choice, Date, Field, Integer, Money, Text

Narrow = Callable[[Where, Any], None]


@dataclass(frozen=True)
class Criterion:
    name: str
    field: Field
    condition: str | Narrow
    """SQL in which every `?` is the value, or a function that adds a condition for it."""
    not_below: str = ""
    """For the upper end of a range, the name of the lower."""

    def narrow(self, where: Where, value: Any) -> None:
        if isinstance(self.condition, str):
            where.given(self.condition, value)
        elif value not in (None, ""):
            self.condition(where, value)


def words(name: str, label: str, condition: str | Narrow) -> Criterion:
    return Criterion(name, Text(label, required=False, longest=200), condition)


def among(name: str, label: str, options: Mapping[Any, str] | Sequence[Any], condition: str | Narrow) -> Criterion:
    return Criterion(name, Choice(label, options=options, required=False, blank="Any"), condition)


def days(column: str, lead: str = "") -> tuple[Criterion, Criterion]:
    """Whole days, both included. The column is compared as it is, so that its index serves."""
    first, last = (f"{lead} from", f"{lead} to") if lead else ("From", "To")
    return (
        Criterion("from", Date(first, required=False), f"{column} >= ?"),
        Criterion("to", Date(last, required=False), f"{column} < date(?, '+1 day')", not_below="from"),
    )


def amounts(name: str, label: str, sql: str) -> tuple[Criterion, Criterion]:
    return _range(Money, name, label, sql)


def quantities(name: str, label: str, sql: str) -> tuple[Criterion, Criterion]:
    return _range(Integer, name, label, sql)


def _range(kind: type[Field], name: str, label: str, sql: str) -> tuple[Criterion, Criterion]:
    return (
        Criterion(f"{name}_min", kind(f"{label} from", required=False), f"{sql} >= ?"),
        Criterion(f"{name}_max", kind(f"{label} to", required=False), f"{sql} <= ?", not_below=f"{name}_min"),
    )
