"""From an outcome to a verdict: every check must pass, and every change must be claimed by one of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from webenv.errors import EvaluatorError
from webenv.outcome import Outcome
from webenv.world import Change

IMPOSSIBLE = "N/A"
_IMPOSSIBLE_CLAIM = re.compile(r"\W{0,20}n/a\b", re.IGNORECASE)


@dataclass(frozen=True)
class Claim:
    """A change that a check accounts for: all of it, or only some columns of an updated row."""

    change: Change
    columns: frozenset[str] | None = None


@dataclass(frozen=True)
class Finding:
    """What one check expected and what it found, in words."""

    passed: bool
    expected: str
    found: str
    claims: tuple[Claim, ...] = ()
    failure: Literal["fact", "format"] = "fact"
    """`format` if an answer failed because it could not be read with certainty."""


class Check(ABC):
    """A pure function of the outcome. The other methods tell the goal and the audit what the check demands."""

    @abstractmethod
    def judge(self, outcome: Outcome) -> Finding: ...

    def right_answer(self) -> str | None:
        """An answer that passes, if this is a check on the answer."""
        return None

    def instruction(self) -> str:
        """A sentence on the form of answer that is wanted. It is appended to the goal."""
        return ""

    def demanded_text(self) -> Sequence[str]:
        """Text that the agent has to write just so, and which the goal must therefore quote."""
        return ()


@dataclass(frozen=True)
class Verdict:
    findings: tuple[Finding, ...]
    unclaimed: tuple[str, ...]
    """In words, the changes that nobody asked for."""

    @property
    def success(self) -> bool:
        return all(finding.passed for finding in self.findings) and not self.unclaimed

    def explain(self) -> str:
        lines = ["Passed." if self.success else "Failed."]
        for finding in self.findings:
            lines.append(f"{'✓' if finding.passed else '✗'} Expected {finding.expected}; found {finding.found}.")
        lines += [f"✗ Not asked for: {change}." for change in self.unclaimed]
        return "\n".join(lines)

    def as_dict(self) -> dict[str, Any]:
        checks = [
            {"passed": f.passed, "expected": f.expected, "found": f.found, "failure": "" if f.passed else f.failure}
            for f in self.findings
        ]
        unclaimed = list(self.unclaimed)
        return {"success": self.success, "checks": checks, "unclaimed": unclaimed, "explanation": self.explain()}


def grade(checks: Sequence[Check], outcome: Outcome, permits: Sequence[Check] = ()) -> Verdict:
    """Judge an outcome. `permits` claim harmless extras, and need not pass."""
    findings = [_judge(check, outcome) for check in checks]
    permitted = [_judge(permit, outcome) for permit in permits]
    claims = [claim for finding in findings + permitted for claim in finding.claims]
    if _IMPOSSIBLE_CLAIM.match(outcome.answer or "") and all(check.right_answer() is None for check in checks):
        findings.append(Finding(False, "the task to be done", "a claim that it cannot be done"))
    return Verdict(tuple(findings), tuple(_unclaimed(outcome.changes, claims)))


def _judge(check: Check, outcome: Outcome) -> Finding:
    try:
        return check.judge(outcome)
    except Exception as error:
        raise EvaluatorError(f"The check {type(check).__name__} raised {error!r}") from error


def _unclaimed(changes: Iterable[Change], claims: Iterable[Claim]) -> Iterable[str]:
    claimed: dict[Change, set[str]] = {}
    for claim in claims:
        columns = claim.change.columns if claim.columns is None else claim.columns
        claimed.setdefault(claim.change, set()).update(columns)
    for change in changes:
        if rest := [column for column in change.columns if column not in claimed.get(change, ())]:
            yield change.describe(rest)
