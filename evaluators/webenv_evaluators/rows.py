"""Checks on rows that already existed, and permission for harmless extras.

Everything but a column is passed by position, so a column may have any name.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, Literal, Self

from webenv.errors import unknown
from webenv.footprint import UNKNOWN, Write
from webenv.grading import Check, Claim, Examined, Finding, Target
from webenv.outcome import Outcome
from webenv.world import Change, Row
from webenv_evaluators.matchers import (
    ANY,
    Exactly,
    Matcher,
    Satisfies,
    brief,
    contrast,
    demands,
    in_words,
    listed,
    matcher,
)
from webenv_evaluators.table import Key, Table, label

ChangeKind = Literal["inserted", "updated", "deleted"]
KINDS: tuple[ChangeKind, ...] = ("inserted", "updated", "deleted")


def _outside_inserted(value: Any) -> bool:
    raise ValueError("PARENT means something only in a check that is nested in Inserted.")


PARENT = Satisfies("that of the new row", _outside_inserted)
"""In a check nested in `Inserted`, the key of the new row."""


class RowCheck(Check):
    """A check that wants values in the columns of a table."""

    def __init__(self, table: str, columns: Mapping[str, Any]) -> None:
        self.table = table
        self.columns: dict[str, Matcher] = {name: matcher(value) for name, value in columns.items()}
        self.ties: frozenset[str] = frozenset()
        """The columns that tie a nested check to its parent's row."""

    def demanded_text(self) -> Sequence[str]:
        return demands(self.columns)

    def given(self, values: Mapping[str, Any]) -> Self:
        """The same check, tied to a parent's row by these values."""
        twin = copy(self)
        twin.columns = self.columns | {name: Exactly(value) for name, value in values.items()}
        twin.ties = frozenset(values)
        return twin

    def misses(self, row: Row) -> dict[str, str]:
        """The values of a row that are not as wanted."""
        return {name: brief(row[name]) for name, wanted in self.columns.items() if not wanted.matches(row[name])}

    @property
    def exact(self) -> dict[str, Any]:
        """The values that are wanted as they are, by column."""
        return {name: wanted.value for name, wanted in self.columns.items() if isinstance(wanted, Exactly)}

    def examined(self, change: Change) -> frozenset[Examined]:
        return frozenset(Examined(change, name, wanted is ANY) for name, wanted in self.columns.items())


class Updated(RowCheck):
    """A row ends with these values: `Updated("shop.orders", 12, status="cancelled")`. Only they are claimed.

    If the key is a mapping of other columns than `id`, the row may also have been removed and added anew.
    """

    def __init__(self, table: str, key: Key, /, **columns: Any) -> None:
        if not columns:
            raise ValueError(f"Updated({table!r}) needs the columns that are to change.")
        super().__init__(table, columns)
        self.key = key

    def __str__(self) -> str:
        return label(self.table, self.key) + in_words(self.columns)

    def judge(self, outcome: Outcome) -> Finding:
        table = Table(outcome, self.table, self.columns)
        before = table.row(self.key)
        row, change = table.now(before), table.change_to(before)
        claims = [Claim(change, frozenset(self.columns))] if change else []
        examined = self.examined(change) if change else frozenset()
        if change and row is None and (successor := self._successor(table, change)):
            row, claims = successor.row, [Claim(change), Claim(successor)]
            kept = (Examined(successor, name) for name in successor.columns if name not in self.columns)
            examined = self.examined(successor).union(kept)
        if row is None:
            return Finding(False, str(self), "that row deleted")
        if misses := self.misses(row):
            difference = f"The row {label(self.table, self.key)} has {contrast(misses, self.columns)}."
            found = f"that row{in_words(misses)}"
            return Finding(False, str(self), found, difference=difference, near_misses=tuple(claims))
        values = {name: brief(row[name]) for name in self.columns}
        return Finding(True, str(self), f"that row{in_words(values)}", tuple(claims), examined=examined)

    def targets(self, outcome: Outcome) -> Sequence[Target]:
        return [Table(outcome, self.table).target(self.key)]

    def writes(self, outcome: Outcome) -> Sequence[Write]:
        where = Table(outcome, self.table).where(self.key)
        return [Write(self.table, where, dict.fromkeys(self.columns, UNKNOWN) | self.exact)]

    def _successor(self, table: Table, deletion: Change) -> Change | None:
        if not isinstance(self.key, Mapping):
            return None
        kept = {*self.key, *(name for name in deletion.columns if name != "id" and name not in self.columns)}
        inserted = (change for change in table.changes if change.kind == "inserted")
        return next((new for new in inserted if all(new.row[name] == deletion.row[name] for name in kept)), None)


class Deleted(Check):
    """A row is gone: `Deleted("shop.reviews", 7)`. So may be the rows that `ON DELETE CASCADE` takes with it."""

    def __init__(self, table: str, key: Key, /) -> None:
        self.table, self.key = table, key

    def judge(self, outcome: Outcome) -> Finding:
        table = Table(outcome, self.table)
        change = table.change_to(table.row(self.key))
        expected = f"{label(self.table, self.key)} to be deleted"
        if change is None or change.kind != "deleted":
            return Finding(False, expected, "it still there")
        return Finding(True, expected, "it gone", tuple(map(Claim, _cascade(outcome, change))))

    def targets(self, outcome: Outcome) -> Sequence[Target]:
        return [Table(outcome, self.table).target(self.key)]

    def writes(self, outcome: Outcome) -> Sequence[Write]:
        return [Write(self.table, Table(outcome, self.table).where(self.key))]


class Unchanged(Check):
    """A table, a row or some of its columns are as they were, even if the task permits changes to them."""

    def __init__(self, table: str, key: Key | None = None, /, *columns: str) -> None:
        self.table, self.key, self.columns = table, key, columns

    def judge(self, outcome: Outcome) -> Finding:
        table = Table(outcome, self.table, self.columns)
        changes = table.changes if self.key is None else filter(None, [table.change_to(table.row(self.key))])
        found = [change.describe() for change in changes if not self.columns or {*self.columns} & {*change.columns}]
        subject = self.table if self.key is None else label(self.table, self.key)
        part = f"{', '.join(self.columns)} of " if self.columns else ""
        return Finding(not found, f"no change to {part}{subject}", listed(found) or "none")


class Permit(RowCheck):
    """For `Task.permits`: any changes to the rows with these values, `Permit("shop.cart_items", customer_id=7)`.

    An updated row must have the values both before and after.
    """

    def __init__(self, table: str, /, **columns: Any) -> None:
        super().__init__(table, columns)
        self._kinds = KINDS
        self._changing: tuple[str, ...] = ()

    def only(self, *kinds: ChangeKind) -> Self:
        """Permit only rows that were "inserted", "updated" or "deleted"."""
        for kind in kinds:
            if kind not in KINDS:
                raise unknown("kind of change", kind, KINDS)
        twin = copy(self)
        twin._kinds = kinds
        return twin

    def changing(self, *columns: str) -> Self:
        """Permit only updates, and only of these columns."""
        twin = self.only("updated")
        twin._changing = columns
        return twin

    def judge(self, outcome: Outcome) -> Finding:
        claims = tuple(
            Claim(change, frozenset(self._changing) or None)
            for change in Table(outcome, self.table, [*self.columns, *self._changing]).changes
            if change.kind in self._kinds and not any(row and self.misses(row) for row in (change.before, change.after))
        )
        expected = f"any {' or '.join(self._kinds)} rows of {self.table}{in_words(self.columns)}"
        return Finding(True, expected, str(len(claims)), claims)

    def demanded_text(self) -> Sequence[str]:
        return ()

    def writes(self, outcome: Outcome) -> Sequence[Write]:
        where = Table(outcome, self.table).identifying(self.exact)
        return [Write(self.table, where, dict.fromkeys(self._changing, UNKNOWN))]


def _cascade(outcome: Outcome, deletion: Change) -> Iterator[Change]:
    others = [change for change in outcome.changes if change.kind == "deleted" and change != deletion]
    schema = {place: Table(outcome, ".".join(place)) for place in {(c.store, c.table) for c in [deletion, *others]}}
    gone = [deletion]
    while gone:
        parent = gone.pop()
        yield parent
        links = {
            place: table.links_to(schema[parent.store, parent.table], cascading=True) for place, table in schema.items()
        }
        for change in list(others):
            if any(refers(change.row, link, parent.row) for link in links[change.store, change.table]):
                others.remove(change)
                gone.append(change)


def refers(child: Row, link: Mapping[str, str], parent: Row) -> bool:
    return all(child[column] == parent[parent_column] for column, parent_column in link.items())
