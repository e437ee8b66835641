"""Long lists, a page at a time."""

from dataclasses import dataclass
from typing import Any

from webenv.world import Database, Row
from webenv_sites.kit.errors import Redirect
from webenv_sites.kit.fields import Integer
from webenv_sites.kit.forms import Filters


class _PageNumber(Integer):
    typed = False


PAGE = _PageNumber("Page", required=False, default=1, least=1)
"""The field that a paged list's filters hold as `page`."""


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    number: int
    size: int
    total: int
    filters: Filters

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def summary(self) -> str:
        """`25-48 of 131`"""
        skipped = (self.number - 1) * self.size
        return f"{skipped + 1:,}-{skipped + len(self.rows):,} of {self.total:,}"

    @property
    def numbers(self) -> list[int | None]:
        """The pages to link to, with None for each gap."""
        shown: list[int | None] = []
        previous = 0
        for number in sorted({1, self.last, *range(max(1, self.number - 2), min(self.last, self.number + 2) + 1)}):
            shown += [number] if number == previous + 1 else [None, number]
            previous = number
        return shown

    def url(self, number: int) -> str:
        return self.filters.url(page=number)


def paginate(
    db: Database, filters: Filters, sql: str, *parameters: Any, order: str, size: int, total: int | None = None
) -> Page:
    """The page of a query's rows that the filters name. Past the end, the visitor is sent to the last page.

    `order` must leave no ties, or a row could show on two pages. A caller that knows the `total` saves a count.
    """
    number = filters["page"]
    if total is None:
        total = db.value(f"SELECT count(*) FROM ({sql})", *parameters)
    rows = db.all(f"{sql} ORDER BY {order} LIMIT ? OFFSET ?", *parameters, size, (number - 1) * size)
    page = Page(rows, number, size, total, filters)
    if number > page.last:
        raise Redirect(page.url(page.last))
    return page
