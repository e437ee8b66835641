"""A grid's columns, and how their values read on a page and in an export."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from webenv.world import Row
from webenv_sites.kit import day, moment
from webenv_sites.kit.money import dollars


@dataclass(frozen=True)
class Column:
    key: str
    """Its name in the query's rows, and in `?sort=`."""
    label: str
    sql: str
    kind: Literal["text", "code", "prose", "count", "money", "day", "moment", "badge"] = "text"
    _: KW_ONLY
    labels: Mapping[Any, str] | None = None
    """The words for stored values."""
    link: str = ""
    """An address, with the row's columns in braces."""
    right: str = ""
    """What the visitor needs in order to follow the link."""

    @property
    def is_number(self) -> bool:
        return self.kind in ("count", "money")

    @property
    def order(self) -> str:
        return f"{self.sql} COLLATE NOCASE" if self.kind in ("text", "prose") else self.sql

    def address(self, row: Row) -> str:
        return self.link.format_map(vars(row))

    def shown(self, value: Any) -> str:
        if value is None:
            return ""
        if self.labels:
            return self.labels[value]
        match self.kind:
            case "money":
                return dollars(value)
            case "count":
                return f"{value:,}"
            case "day":
                return day(value)
            case "moment":
                return moment(value)
        return str(value)

    def exported(self, value: Any) -> Any:
        if value is None:
            return ""
        if self.kind == "money":
            return f"{value / 100:.2f}"
        return self.labels[value] if self.labels else value
