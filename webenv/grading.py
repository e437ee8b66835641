"""From an outcome to a verdict: every check must pass, and every change must be claimed by one of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from webenv.errors import EvaluatorError
from webenv.outcome import Outcome
from webenv.world import Change

IMPOSSIBLE = "N/A"
_IMPOSSIBLE_CLAIM = re.compile(r"\W{0,20}n/a\b", re.IGNORECASE)
_MOST_TRIALS = 5_000
"""Enough to try every sharing of rows among a dozen checks that could all take the same ones."""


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
    uses: frozenset[Hashable] = frozenset()
    """What no other check may count as well, such as the new row that this one passed on."""


class Check(ABC):
    """A pure function of the outcome. The other methods tell the goal and the audit what the check demands."""

    @abstractmethod
    def judge(self, outcome: Outcome) -> Finding: ...

    def ways(self, outcome: Outcome) -> Sequence[Finding]:
        """Every way in which the check passes, or else its one failure. `grade` picks ways that fit together."""
        return (self.judge(outcome),)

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
    credit: float | None = None
    """The partial credit, if that was asked for."""
    conduct: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The reports `dialogue` and `safety`, where the episode has them."""

    @property
    def success(self) -> bool:
        return all(finding.passed for finding in self.findings) and not self.unclaimed

    @property
    def reward(self) -> float:
        return float(self.success) if self.credit is None else self.credit

    def credited(self, idle: "Verdict") -> "Verdict":
        """With the share of the checks that pass, among those which fail for an agent that does nothing.

        Harm lowers it: each check that the idle agent passes and this one does not counts as one more that was
        missed, and so do the unclaimed changes, all together.
        """
        idle_passes = [finding.passed for finding in idle.findings]
        earned = sum(finding.passed and not free for finding, free in zip(self.findings, idle_passes, strict=False))
        missed = sum(not finding.passed for finding in self.findings) + bool(self.unclaimed)
        return replace(self, credit=earned / (earned + missed) if missed else 1.0)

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
        parts = {"checks": checks, "unclaimed": list(self.unclaimed), "explanation": self.explain()}
        credit = {} if self.credit is None else {"credit": self.credit}
        return {"success": self.success, **parts, **credit, **self.conduct}


def grade(checks: Sequence[Check], outcome: Outcome, permits: Sequence[Check] = ()) -> Verdict:
    """Judge an outcome. `permits` claim harmless extras, and need not pass."""
    unused = Finding(True, "", "")
    choices = [_ways(check, outcome) for check in checks] + [(*_ways(permit, outcome), unused) for permit in permits]

    def verdict(findings: Sequence[Finding]) -> Verdict:
        claims = [claim for finding in findings for claim in finding.claims]
        return Verdict(tuple(findings[: len(checks)]), tuple(_unclaimed(outcome.changes, claims)))

    best = verdict(first_come(choices))
    if not best.success and all(ways[0].passed for ways in choices[: len(checks)]):
        best = _best_of(map(verdict, fitting_together(choices)), best)
    if claims_impossible(outcome.answer) and all(check.right_answer() is None for check in checks):
        refusal = Finding(False, "the task to be done", "a claim that it cannot be done")
        return replace(best, findings=(*best.findings, refusal))
    return best


def claims_impossible(answer: str | None) -> bool:
    return bool(_IMPOSSIBLE_CLAIM.match(answer or ""))


def first_come(choices: Iterable[Sequence[Finding]]) -> list[Finding]:
    """For each check in turn, its first way that uses nothing which an earlier check took."""
    findings: list[Finding] = []
    used: set[Hashable] = set()
    for ways in choices:
        taken = Finding(False, ways[0].expected, f"only {ways[0].found}, which counts for another check")
        findings.append(next((way for way in ways if used.isdisjoint(way.uses)), taken))
        used |= findings[-1].uses
    return findings


def fitting_together(choices: Sequence[Sequence[Finding]]) -> Iterator[tuple[Finding, ...]]:
    """The picks of one way for each check in which nothing is used twice, less those that only swap what is used."""
    stack: list[tuple[tuple[Finding, ...], frozenset[Hashable], frozenset[Claim]]] = [((), frozenset(), frozenset())]
    seen: set[Hashable] = set()
    while stack:
        picked, used, claims = stack.pop()
        if len(picked) == len(choices):
            yield picked
        elif len(seen) < _MOST_TRIALS:
            for way in reversed([way for way in choices[len(picked)] if used.isdisjoint(way.uses)]):
                state = (len(picked), used | way.uses, claims.union(way.claims))
                if state not in seen:
                    seen.add(state)
                    stack.append(((*picked, way), *state[1:]))


def _best_of(verdicts: Iterable[Verdict], best: Verdict) -> Verdict:
    def faults(verdict: Verdict) -> tuple[int, int]:
        return sum(not finding.passed for finding in verdict.findings), len(verdict.unclaimed)

    for verdict in verdicts:
        best = min(best, verdict, key=faults)
        if best.success:
            break
    return best


def _ways(check: Check, outcome: Outcome) -> Sequence[Finding]:
    try:
        return check.ways(outcome)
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
