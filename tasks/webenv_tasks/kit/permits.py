"""Permits that `Permit` cannot express, since they look at a row's columns together, or at what it held before."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from webenv.footprint import UNKNOWN, Write
from webenv.grading import Check, Claim, Finding
from webenv.outcome import Outcome
from webenv.world import Row


@dataclass(frozen=True)
class MayEdit(Check):
    """Permits an update of some columns of a row, if it passes a test.

    Args:
        table: The table, as `store.table`.
        where: The values that pick the row out.
        columns: The columns that may change.
        test: Takes the row before and after.
    """

    table: str
    where: Mapping[str, Any]
    columns: Sequence[str]
    test: Callable[[Row, Row], object]

    def judge(self, outcome: Outcome) -> Finding:
        (write,) = self.writes(outcome)
        claims = tuple(
            Claim(change, frozenset(self.columns))
            for change in filter(write.matches, outcome.changes)
            if change.before and change.after and self.test(change.before, change.after)
        )
        return Finding(True, f"some edits of {', '.join(self.columns)} in {self.table}", str(len(claims)), claims)

    def writes(self, outcome: Outcome) -> Sequence[Write]:
        return [Write(self.table, self.where, dict.fromkeys(self.columns, UNKNOWN))]


def may_annotate(table: str, row: Row, column: str) -> Check:
    """Permits ticking off a text's items or adding to it, as long as all of its words stay."""

    def keeps_words(before: Row, after: Row) -> bool:
        old, new = (set(re.findall(r"\w+", each[column])) for each in (before, after))
        return old - {"x"} <= new

    return MayEdit(table, {"id": row.id}, [column], keeps_words)
