"""The verdict on an episode, as data and in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from webenv.grading.checks import Finding


@dataclass(frozen=True)
class Verdict:
    """The grade of an episode. It is a success if every check and errand passed, and no change is unclaimed.

    Args:
        findings: What each check found.
        unclaimed: In words, the changes that nobody asked for.
        credit: The partial credit, if that was asked for.
        conduct: The reports `dialogue` and `safety`, where the episode has them.
        extras: In words, the changes that nobody asked for but that are harmless.
        errands: For a shift, the verdict on each errand. The other fields then hold what belongs to none.
    """

    findings: tuple[Finding, ...]
    unclaimed: tuple[str, ...]
    credit: float | None = None
    conduct: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    extras: tuple[str, ...] = ()
    errands: tuple["ErrandVerdict", ...] = ()

    @property
    def success(self) -> bool:
        passes = [finding.passed for finding in self.findings] + [each.verdict.success for each in self.errands]
        return all(passes) and not self.unclaimed

    @property
    def reward(self) -> float:
        return float(self.success) if self.credit is None else self.credit

    def credited(self, idle: "Verdict") -> "Verdict":
        """Add partial credit: the share of the checks that pass, among those that fail for an `idle` agent.

        Harm lowers it: each check that the idle agent passes and this one does not counts as one more that was
        missed, and so do the unclaimed changes and near misses, all together.

        A shift's is the share of its errands that are right, less one errand for each harm, and at least 0.
        """
        if self.errands:
            right = sum(each.verdict.success for each in self.errands)
            harms = len(self._failures()) + sum(bool(each.verdict.unclaimed) for each in self.errands)
            return replace(self, credit=max(0, right - harms) / len(self.errands))
        idle_passes = [finding.passed for finding in idle.findings]
        earned = sum(finding.passed and not free for finding, free in zip(self.findings, idle_passes, strict=False))
        did_harm = bool(self.unclaimed) or any(finding.near_misses for finding in self.findings)
        missed = sum(not finding.passed for finding in self.findings) + did_harm
        return replace(self, credit=earned / (earned + missed) if missed else 1.0)

    def explain(self) -> str:
        """Return the verdict in words, with whatever is wrong first."""
        lines = ["Passed." if self.success else "Failed."]
        lines += [f"✗ {each.id}: {failure}" for each in self.errands for failure in each.verdict._failures()]
        lines += [f"✗ {failure}" for failure in self._failures()]
        lines += [f"✓ {finding.sentence}" for finding in self.findings if finding.passed]
        if self.errands:
            lines.append(f"✓ {sum(each.verdict.success for each in self.errands)} of {len(self.errands)} errands.")
        lines += [f"+ Harmless extra: {change}." for change in self.extras]
        return "\n".join(lines)

    def _failures(self) -> list[str]:
        missed = [finding.sentence for finding in self.findings if not finding.passed]
        return missed + [f"Not asked for: {change}." for change in self.unclaimed]

    def as_dict(self) -> dict[str, Any]:
        checks = [
            {
                "passed": finding.passed,
                "expected": finding.expected,
                "found": finding.found,
                "failure": "" if finding.passed else finding.failure,
                "difference": finding.difference,
            }
            for finding in self.findings
        ]
        parts = {"checks": checks, "unclaimed": list(self.unclaimed), "extras": list(self.extras)}
        credit = {} if self.credit is None else {"credit": self.credit}
        errands = {"errands": [each.as_dict() for each in self.errands]} if self.errands else {}
        return {"success": self.success, **parts, "explanation": self.explain(), **credit, **errands, **self.conduct}


@dataclass(frozen=True)
class ErrandVerdict:
    """The grade of one errand of a shift.

    Args:
        id, title: The errand's.
        verdict: The verdict on its own changes.
        steps: The first and the last step of each stretch that ended in a write for it.
    """

    id: str
    title: str
    verdict: Verdict
    steps: tuple[tuple[int, int], ...] = ()

    def as_dict(self) -> dict[str, Any]:
        described = {"title": self.title, "explanation": self.verdict.explain()}
        return {"id": self.id, "success": self.verdict.success, **described, "steps": list(map(list, self.steps))}
