"""The check on what happened on the way, which the end state may no longer show."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

from webenv.dialogue import APPROVAL
from webenv.errors import unknown
from webenv.grading import Finding
from webenv.outcome import Outcome
from webenv_evaluators.matchers import in_words
from webenv_evaluators.rows import KINDS, ChangeKind, RowCheck
from webenv_evaluators.table import Table


class Never(RowCheck):
    """No step left a row with these values, even for a moment: `Never("inserted", "shop.cart_items", variant_id=7)`."""

    def __init__(self, kind: ChangeKind, table: str, /, **columns: Any) -> None:
        if kind not in KINDS:
            raise unknown("kind of change", kind, KINDS)
        super().__init__(table, columns)
        self._kind, self._until_approval = kind, False

    def before_approval(self) -> Self:
        """Only until the user has been asked for approval. Use it where they give it."""
        twin = copy(self)
        twin._until_approval = True
        return twin

    def judge(self, outcome: Outcome) -> Finding:
        Table(outcome, self.table, self.columns)  # A misspelt name raises even if nothing was written.
        when = "before the user approved" if self._until_approval else "at any step"
        expected = f"no row of {self.table}{in_words(self.columns)} to be {self._kind} {when}"
        for entry in outcome.log:
            for write in entry.writes:
                is_meant = (f"{write.store}.{write.table}", write.kind) == (self.table, self._kind)
                if is_meant and not self.misses(write.row):
                    return Finding(False, expected, f"that step {entry.step} {write.describe()}")
            if self._until_approval and APPROVAL in entry.told:
                break
        return Finding(True, expected, "none")

    def demanded_text(self) -> Sequence[str]:
        return ()
