"""Checks, and the findings that they make on an outcome."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from webenv.actions import IMPOSSIBLE
from webenv.footprint import Write
from webenv.outcome import Outcome
from webenv.world import Change, Row

_IMPOSSIBLE_CLAIM = re.compile(rf"\W{{0,20}}{re.escape(IMPOSSIBLE)}\b", re.IGNORECASE)


@dataclass(frozen=True)
class Claim:
    """A change that a check accounts for, so that it is no side effect.

    Args:
        change: The change.
        columns: The columns of an updated row that are accounted for, or None for all.
    """

    change: Change
    columns: frozenset[str] | None = None


@dataclass(frozen=True)
class Examined:
    """A column of a changed row, or a field of an unsent form, that a check has looked at.

    Args:
        subject: The change, or the form's action.
        name: The column's or the field's name.
        free: Whether any value will do, because the user who asked would not care.
    """

    subject: Change | str
    name: str
    free: bool = False


@dataclass(frozen=True)
class Target:
    """A row that an agent has to find in order to pass a check.

    Args:
        store: The name of its database.
        table: The name of its table.
        row: The row as the episode starts with it.
    """

    store: str
    table: str
    row: Row


@dataclass(frozen=True)
class Finding:
    """The result of one check.

    Args:
        passed: Whether the check passed.
        expected: What it wanted, in words that follow "Expected".
        found: What was there, in words that follow "found".
        claims: The changes that it accounts for.
        failure: `format` if an answer failed because it could not be read with certainty, and otherwise `fact`.
        uses: What no other check may count as well, such as the new row that this one passed on.
        examined: The columns that it looked at. A claimed new row's other columns must keep their defaults.
        difference: For a failure, one short sentence on what differs.
        near_misses: For a failure, the changes that were a wrong try at it. They are not reported as side effects too.
    """

    passed: bool
    expected: str
    found: str
    claims: tuple[Claim, ...] = ()
    failure: Literal["fact", "format"] = "fact"
    uses: frozenset[Hashable] = frozenset()
    examined: frozenset[Examined] = frozenset()
    difference: str = ""
    near_misses: tuple[Claim, ...] = ()

    @property
    def sentence(self) -> str:
        return self.difference or f"Expected {self.expected}; found {self.found}."


class Check(ABC):
    """A test of an episode's outcome. A subclass gives `judge`, which must depend on nothing but the outcome."""

    @abstractmethod
    def judge(self, outcome: Outcome) -> Finding:
        """Return what the check expected of the outcome, and what it found."""

    def ways(self, outcome: Outcome) -> Sequence[Finding]:
        """Return every way in which the check passes, or else its failures, nearest first. `grade` picks among them."""
        return (self.judge(outcome),)

    def right_answer(self) -> str | None:
        """Return an answer that passes, if this is a check on the answer."""
        return None

    def instruction(self) -> str:
        """Return a sentence on the form of answer that is wanted. It is appended to the goal."""
        return ""

    def demanded_text(self) -> Sequence[str]:
        """Return the texts that the agent has to write exactly, and which the goal must therefore quote."""
        return ()

    def targets(self, outcome: Outcome) -> Sequence[Target]:
        """Return the existing rows that the agent has to change or refer to, for the audit."""
        return ()

    def writes(self, outcome: Outcome) -> Sequence[Write]:
        """Return the rows that it expects or permits to be written, for the footprint of an errand."""
        return ()


def claims_impossible(answer: str | None) -> bool:
    """Return whether an answer says that the task cannot be done."""
    return bool(_IMPOSSIBLE_CLAIM.match(answer or ""))
