"""Outcomes with several valid forms, and checks that are plain functions."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from webenv.events import Event
from webenv.footprint import Write
from webenv.grading import Check, Claim, Examined, Finding, Target
from webenv.grading.grader import first_come, fitting_together
from webenv.outcome import Outcome
from webenv.world import Change

_MOST_DIFFERENCES = 2


class ManyWays(Check):
    """A check that may pass on any of several rows or tabs. Alone, it takes the first."""

    @abstractmethod
    def ways(self, outcome: Outcome) -> Sequence[Finding]: ...

    def judge(self, outcome: Outcome) -> Finding:
        return self.ways(outcome)[0]


class _Group(ManyWays):
    def __init__(self, *checks: Check) -> None:
        if not checks:
            raise ValueError(f"{type(self).__name__} needs at least one check.")
        self.checks = checks

    def right_answer(self) -> str | None:
        return next((answer for check in self.checks if (answer := check.right_answer()) is not None), None)

    def instruction(self) -> str:
        return " ".join(dict.fromkeys(filter(None, (check.instruction() for check in self.checks))))

    def targets(self, outcome: Outcome) -> Sequence[Target]:
        return [target for check in self.checks for target in check.targets(outcome)]

    def writes(self, outcome: Outcome) -> Sequence[Write]:
        return [write for check in self.checks for write in check.writes(outcome)]


class AllOf(_Group):
    """Every one of these checks, as one form of an outcome within `OneOf`."""

    def ways(self, outcome: Outcome) -> Sequence[Finding]:
        return all_together([check.ways(outcome) for check in self.checks])

    def demanded_text(self) -> Sequence[str]:
        return [text for check in self.checks for text in check.demanded_text()]


class After(AllOf):
    """Checks that fail until an event has happened: `After(delivery, Updated(...))`. They may name its new rows."""

    def __init__(self, event: Event, /, *checks: Check) -> None:
        super().__init__(*checks)
        self.event = event

    def ways(self, outcome: Outcome) -> Sequence[Finding]:
        if self.event.name in outcome.events:
            return super().ways(outcome)
        return [Finding(False, f"what follows from {self.event.cue!r}", "that the episode ended before that came")]

    def targets(self, outcome: Outcome) -> Sequence[Target]:
        return super().targets(outcome) if self.event.name in outcome.events else ()


class OneOf(_Group):
    """Any one of these checks. Only that one's changes are claimed, so doing two of them fails."""

    def ways(self, outcome: Outcome) -> Sequence[Finding]:
        choices = [check.ways(outcome) for check in self.checks]
        expected = "either " + "; or ".join(ways[0].expected for ways in choices)
        passing = [replace(way, expected=expected) for ways in choices for way in ways if way.passed]
        found = "; ".join(dict.fromkeys(ways[0].found for ways in choices))
        nearest_first = sorted((way for ways in choices for way in ways), key=_distance)
        failure = choices[0][0].failure
        return passing or [replace(way, expected=expected, found=found, failure=failure) for way in nearest_first]

    def demanded_text(self) -> Sequence[str]:
        """Those of the least demanding form: the goal has to make one of them possible."""
        return min((check.demanded_text() for check in self.checks), key=len)


@dataclass(frozen=True)
class Custom(Check):
    """A plain function for anything else. If it returns true, the changes that `claims` picks are accounted for."""

    description: str
    """Completes "Expected ..."."""
    test: Callable[[Outcome], object]
    claims: Callable[[Change], object] = lambda change: False
    demands: Sequence[str] = ()
    """Text that the agent has to type just so."""
    examines: Sequence[str] = ()
    """The columns of the claimed rows that the test looks at. A new row's others must keep their defaults."""
    free: Sequence[str] = ()
    """The columns of the claimed rows that may hold anything, because the user would not care."""

    def judge(self, outcome: Outcome) -> Finding:
        if not self.test(outcome):
            return Finding(False, self.description, "that it is not so")
        claims = tuple(Claim(change) for change in outcome.changes if self.claims(change))
        names = (*self.examines, *self.free)
        examined = frozenset(Examined(claim.change, name, name in self.free) for claim in claims for name in names)
        return Finding(True, self.description, "that it is so", claims, examined=examined)

    def demanded_text(self) -> Sequence[str]:
        return self.demands


def all_together(choices: Sequence[Sequence[Finding]]) -> list[Finding]:
    """The ways in which several checks pass at once, or else one failure that says which do not."""
    picks = list(fitting_together(choices)) if all(ways[0].passed for ways in choices) else []
    return [_joined(picked) for picked in picks] or [_joined(first_come(choices))]


def _distance(failure: Finding) -> tuple[int, int]:
    """The nearest failure accounts for the most changes, and has the least to say about them."""
    return -len(failure.near_misses), len(failure.difference) if failure.near_misses else 0


def _joined(parts: Iterable[Finding]) -> Finding:
    findings = list(parts)
    expected = " and ".join(finding.expected for finding in findings)
    claims = tuple(claim for finding in findings for claim in finding.claims)
    uses = frozenset(used for finding in findings for used in finding.uses)
    if failed := [finding for finding in findings if not finding.passed]:
        return Finding(
            False,
            expected,
            " and ".join(finding.found for finding in failed),
            failure=failed[0].failure,
            uses=uses,
            difference=" ".join(finding.sentence for finding in failed[:_MOST_DIFFERENCES]),
            near_misses=(*claims, *(claim for finding in failed for claim in finding.near_misses)),
        )
    examined = frozenset(each for finding in findings for each in finding.examined)
    found = " and ".join(finding.found for finding in findings)
    return Finding(True, expected, found, claims, uses=uses, examined=examined)
