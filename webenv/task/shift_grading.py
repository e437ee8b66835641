"""Grades a shift. Each change goes to the errand that it belongs to, and each errand is graded on its own changes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from webenv.footprint import Lineage, Write
from webenv.grading import Check, ErrandVerdict, Finding, Harmless, Verdict, grade
from webenv.outcome import Outcome
from webenv.task.shift import Errand, Shift
from webenv.world import Change

_NOT_ARRIVED = Finding(False, "the errand to be done", "that the episode ended before it arrived")


def grade_shift(shift: Shift, outcome: Outcome, permits: Sequence[Check], harmless: Sequence[Harmless]) -> Verdict:
    """Grade each errand as it stands after the events so far. What belongs to none is graded with `permits` alone."""
    owners = Owners(shift.errands, outcome)
    shares: dict[str | None, list[Change]] = {}
    for change in outcome.changes:
        shares.setdefault(owners.of(change), []).append(change)
    steps = _steps_by_errand(outcome, owners)
    errands = []
    for errand in shift.errands:
        verdict = _grade_errand(errand, replace(outcome, changes=tuple(shares.get(errand.id, ()))), permits, harmless)
        errands.append(ErrandVerdict(errand.id, errand.title, verdict, tuple(steps.get(errand.id, ()))))
    asked = [claim.change for each in errands for finding in each.verdict.findings for claim in finding.claims]
    # A site's rule may need to know what was asked for, such as the order whose buyer got a note.
    rules = [_knowing(asked, rule) for rule in harmless]
    rest = grade([], replace(outcome, changes=tuple(shares.get(None, ())), answer=""), permits, rules)
    return replace(rest, errands=tuple(errands))


def _grade_errand(errand: Errand, outcome: Outcome, permits: Sequence[Check], harmless: Sequence[Harmless]) -> Verdict:
    outcome = replace(outcome, answer="")
    if stage := errand.stage(outcome.events):
        return grade(stage.checks, outcome, [*stage.permits, *permits], harmless if stage.extras else ())
    return replace(grade([], outcome, permits, harmless), findings=(_NOT_ARRIVED,))


def _knowing(asked: Sequence[Change], rule: Harmless) -> Harmless:
    return lambda world, change, _: rule(world, change, asked)


def _steps_by_errand(outcome: Outcome, owners: "Owners") -> Mapping[str, list[tuple[int, int]]]:
    """Ranges of steps. Those that lead up to a write count for the errand that the write belongs to."""
    ranges: dict[str, list[tuple[int, int]]] = {}
    last = 0
    for entry in outcome.log:
        if owner := next(filter(None, map(owners.of, entry.writes)), None):
            own = ranges.setdefault(owner, [])
            first = own.pop()[0] if own and own[-1][1] == last else last + 1
            own.append((first, entry.step))
            last = entry.step
    return ranges


class Owners:
    """Says which errand a change belongs to.

    That is the one that was to write the row, or the new or deleted row on which it hangs. Failing that, it is the
    nearest that reads the row and writes to the same database.
    """

    def __init__(self, errands: Iterable[Errand], outcome: Outcome) -> None:
        self._errands = list(errands)
        self._lineage = Lineage(outcome.after, outcome.before)
        self._writers: dict[str, list[tuple[Write, str]]] = {}
        for errand in self._errands:
            for write in errand.footprint.writes:
                self._writers.setdefault(write.table, []).append((write, errand.id))
        self._made_or_deleted = {
            (f"{change.store}.{change.table}", change.value("id")): owner
            for change in outcome.changes
            if change.kind != "updated" and change.value("id") is not None and (owner := self._writer(change))
        }

    def of(self, change: Change) -> str | None:
        """The errand's id, or None."""
        write = Write.of(change)
        parents = ((table, row.get("id")) for _, table, row in reversed(self._lineage.of(write)[1:]))
        inherited = next(filter(None, map(self._made_or_deleted.get, parents)), None)
        return inherited or self._writer(change) or self._reader(change.store, write)

    def _writer(self, change: Change) -> str | None:
        writers = self._writers.get(f"{change.store}.{change.table}", ())
        return next((owner for write, owner in writers if write.matches(change)), None)

    def _reader(self, store: str, write: Write) -> str | None:
        distances = [
            (distance, errand.id)
            for errand in self._errands
            if any(each.table.startswith(f"{store}.") for each in errand.footprint.writes)
            for rows in errand.footprint.reads
            if (distance := rows.distance(write, self._lineage)) is not None
        ]
        return min(distances)[1] if distances else None
