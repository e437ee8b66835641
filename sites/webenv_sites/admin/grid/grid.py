"""A grid's query, page and export. All its state is in the address."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.admin.grid.actions import MOST_SELECTED, BulkAction, BulkForm, check_size, ticked_ids
from webenv_sites.admin.grid.columns import Column
from webenv_sites.admin.grid.criteria import Criterion
from webenv_sites.admin.grid.memory import end_selection, hold_selection, remember_filters, selection_key
from webenv_sites.admin.roles import may, require
from webenv_sites.kit import (
    PAGE,
    Fields,
    Filters,
    NotFound,
    Page,
    Redirect,
    Refusal,
    Router,
    Visit,
    Where,
    counted,
    csv_download,
    paginate,
)
from webenv_sites.kit.fields import Choice
from webenv_sites.kit.urls import address

PAGE_SIZES = (20, 50, 100)


@dataclass(frozen=True, kw_only=True)
class Grid:
    path: str
    title: str
    noun: str
    table: str
    """With its alias: `orders o`."""
    key: str
    """SQL that tells rows apart. It is selected as `id`, and breaks ties in every order."""
    columns: Sequence[Column]
    sort: str
    """The default: a column's key, with `-desc` for a falling order."""
    search: Criterion | None = None
    criteria: Sequence[Criterion] = ()
    extras: Sequence[str] = ()
    """More to select, for links. `... AS picture` is shown before the row."""
    group_by: str = ""
    """For a report. Its number columns get totals."""
    actions: Sequence[BulkAction | BulkForm] = ()
    adding: tuple[str, str] | None = None
    """The text of the link to `PATH/new`, and the right that it needs."""
    more_fields: Fields = field(default_factory=dict)
    """State in the address that is no condition."""

    @cached_property
    def conditions(self) -> list[Criterion]:
        return [self.search, *self.criteria] if self.search else list(self.criteria)

    @cached_property
    def fields(self) -> Fields:
        sorts = [column.key + ending for column in self.columns for ending in ("", "-desc")]
        return {
            **{criterion.name: criterion.field for criterion in self.conditions},
            **self.more_fields,
            "sort": Choice("Sort", options=sorts, required=False, default=self.sort),
            "size": Choice("Per page", options=PAGE_SIZES, required=False, default=PAGE_SIZES[0]),
            "page": PAGE,
        }

    def show(self, visit: Visit, template: str = "grid.html", **context: Any) -> Response:
        filters = visit.filters(self.fields)
        where = self._where(filters)
        totals = self._totals(visit, where)
        conditions = filters.without("sort", "size")
        if not self.group_by:
            remember_filters(visit, self.path, address(self.path, conditions))
        return visit.render(
            template,
            grid=self,
            filters=filters,
            page=self._page(visit, filters, where, totals.n),
            totals=totals,
            active=list(self._active(filters)),
            links={column.key for column in self.columns if column.link and may(visit, column.right)},
            actions=[action for action in self.actions if may(visit, action.right)],
            export=address(f"{self.path}.csv", filters.without("size")),
            matching=address(f"{self.path}.ids", conditions) if totals.n <= MOST_SELECTED else "",
            selection=selection_key(visit, self.path),
            **context,
        )

    def export(self, visit: Visit) -> Response:
        filters = Filters(self.fields, self.path, visit.query)
        where = self._where(filters)
        if filters.errors or filters.dropped:
            # A file could not say that a filter was left out. The page shows which ones hold.
            raise Redirect(address(self.path, visit.query.pairs))
        found = visit.db.all(f"{self._select(where)} ORDER BY {self._order(filters)}", *where.parameters)
        rows = ([column.exported(row[column.key]) for column in self.columns] for row in found)
        return csv_download(f"{self.path.rpartition('/')[2]}.csv", [column.label for column in self.columns], rows)

    def matching(self, visit: Visit) -> Response:
        """The ids of the rows on all pages, for the script that ticks them."""
        filters = Filters(self.fields, self.path, visit.query)
        where = self._where(filters)
        if filters.errors or filters.dropped:
            raise Refusal("A filter of this list no longer holds. Reload the page.")
        ids = visit.db.column(f"SELECT {self.key} {self._rows(where)} LIMIT {MOST_SELECTED + 1}", *where.parameters)
        check_size(len(ids))
        return JSONResponse({"ids": ids})

    def act(self, visit: Visit) -> Response:
        """Apply the posted bulk action to the ticked rows."""
        action = next((action for action in self.actions if action.key == visit.posted.get("do")), None)
        if action is None:
            raise NotFound("This list has no such action.")
        require(visit, action.right)
        ticked = ticked_ids(visit.posted, self.noun)
        if isinstance(action, BulkForm):
            hold_selection(visit, self.path, ticked)
            return visit.redirect(f"{self.path}/{action.key}")
        try:
            for row_id in ticked:
                action.apply(visit, visit.find(self.table.split()[0], id=row_id))
        except Refusal as refusal:
            raise Refusal(f"{refusal} Nothing was changed.") from None
        end_selection(visit, self.path)
        return visit.back(self.path, f"{counted(len(ticked), self.noun)} {action.done}.")

    def _page(self, visit: Visit, filters: Filters, where: Where, total: int) -> Page:
        """A list first finds the page's keys, so that its columns are looked up for those rows alone."""
        sql = self._select(where) if self.group_by else f"SELECT {self.key} AS id {self._rows(where)}"
        order = self._order(filters)
        page = paginate(visit.db, filters, sql, *where.parameters, order=order, size=filters["size"], total=total)
        if self.group_by or not page.rows:
            return page
        shown = Where()
        shown.among(self.key, tuple(row.id for row in page.rows))
        rows = {row.id: row for row in visit.db.all(self._select(shown), *shown.parameters)}
        return replace(page, rows=[rows[row.id] for row in page.rows])

    def _where(self, filters: Filters) -> Where:
        where = Where()
        for criterion in self.conditions:
            value, least = filters[criterion.name], filters.values.get(criterion.not_below)
            if value is not None and least is not None and value < least:
                filters.reject(criterion.name, f"This is below “{self.fields[criterion.not_below].label}”.")
            criterion.narrow(where, value)
        return where

    def _select(self, where: Where) -> str:
        selected = [f"{self.key} AS id", *(f'{column.sql} AS "{column.key}"' for column in self.columns), *self.extras]
        return f"SELECT {', '.join(selected)} {self._rows(where)}"

    def _rows(self, where: Where) -> str:
        # Without a WHERE clause, SQLite counts a table's rows without visiting them.
        clauses = {"FROM": self.table, "WHERE": where if where.parameters else "", "GROUP BY": self.group_by}
        return " ".join(f"{keyword} {clause}" for keyword, clause in clauses.items() if clause)

    def _order(self, filters: Filters) -> str:
        key, _, direction = filters["sort"].partition("-")
        column = next(column for column in self.columns if column.key == key)
        return f"{column.order} {direction}, {self.key} {direction}"

    def _totals(self, visit: Visit, where: Where) -> Row:
        """How many rows there are, as `n`, and for a report the sum of each number column."""
        if not self.group_by:
            return visit.db.one(f"SELECT count(*) AS n {self._rows(where)}", *where.parameters)
        numbers = [column for column in self.columns if column.is_number]
        sums = ", ".join(f'sum("{column.key}") AS "{column.key}"' for column in numbers)
        parts = ", ".join(f'{column.sql} AS "{column.key}"' for column in numbers)
        sql = f"SELECT count(*) AS n, {sums} FROM (SELECT {parts} {self._rows(where)})"
        return visit.db.one(sql, *where.parameters)

    def _active(self, filters: Filters) -> Iterator[tuple[str, str]]:
        """Each filter in force, in words, and the address of the list without it."""
        for criterion in self.conditions:
            if filters[criterion.name] not in (None, ""):
                spec, text = criterion.field, filters.entered[criterion.name]
                label = "Search" if criterion is self.search else spec.label
                shown = spec.labels[text] if isinstance(spec, Choice) else text
                yield f"{label}: {shown}", filters.url(**{criterion.name: None})


def add_grid(router: Router, path: str, make: Callable[[Visit], Grid]) -> None:
    """The routes of a grid's page, its export, its selection and its bulk actions."""
    router.get(path)(lambda visit: make(visit).show(visit))
    router.get(f"{path}.csv")(lambda visit: make(visit).export(visit))
    router.get(f"{path}.ids")(lambda visit: make(visit).matching(visit))
    router.post(f"{path}/bulk")(lambda visit: make(visit).act(visit))
