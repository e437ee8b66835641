"""The measures of a run's shifts: the `horizon` of its summary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from webenv.results import metrics
from webenv.results.horizon import fit_horizon
from webenv.results.intervals import Cluster, clustered, rate_interval
from webenv.run.result import Result

_SHIFT = re.compile(r"shift\.(?:train\.)?([1-9][0-9]{0,2})")


def size_of(task: str) -> int:
    """The number of errands in a task, or 0 if it is no shift. It is read from the id: a crash leaves no verdict."""
    found = _SHIFT.fullmatch(task)
    return int(found[1]) if found else 0


def cluster_of(result: Result) -> str:
    """What an episode's outcome goes together with: its template. Each seed of a shift has templates of its own."""
    return f"{result.task}/{result.seed}" if size_of(result.task) else result.task


def errands_right(result: Result) -> int:
    if result.errands is None:
        return size_of(result.task) if result.success else 0
    return sum(bool(errand["success"]) for errand in result.errands)


def kind_of(errand: Mapping[str, Any]) -> str:
    """An errand's id without its number: `admin.cancel_order` for `007-admin.cancel_order`."""
    return re.sub(r"^[0-9]+-", "", errand["id"])


def summarize_shifts(results: Iterable[Result]) -> dict[str, Any] | None:
    """The horizon, and the figures by size and by kind of errand. None if no episode is a shift."""
    shifts = [result for result in results if size_of(result.task)]
    if not shifts:
        return None
    groups = dict(sorted(metrics.grouped(shifts, lambda result: size_of(result.task)).items()))
    horizon = fit_horizon({size: _seeds(group) for size, group in groups.items()})
    return {
        **asdict(horizon),
        "interval": list(horizon.interval),
        **_per_errand(shifts),
        "by_size": [_of_size(size, group) for size, group in groups.items()],
        "by_errand": _by_errand(shifts),
    }


def _seeds(shifts: Iterable[Result]) -> list[Cluster]:
    return clustered((cluster_of(result), bool(result.success)) for result in shifts if result.graded)


def _of_size(size: int, shifts: Sequence[Result]) -> dict[str, Any]:
    tally = metrics.tally(shifts)
    counts = {key: tally[key] for key in ("episodes", "graded", "passed", "failed", "errors", "success_rate")}
    seeds = _seeds(shifts)
    return {"size": size, **counts, "seeds": len(seeds), "interval": rate_interval(seeds), **_per_errand(shifts)}


def _per_errand(shifts: Iterable[Result]) -> dict[str, Any]:
    graded = [result for result in shifts if result.graded]
    errands = sum(size_of(result.task) for result in graded)
    right = sum(map(errands_right, graded))
    cost = metrics.cost(graded)["total"]
    tokens = [(result.usage or {}).get(name) for result in graded for name in ("input", "output")]
    return {
        "errands": errands,
        "errands_right": right,
        "errand_rate": metrics.share(right, errands),
        "steps_per_errand": metrics.share(sum(result.steps for result in graded), errands),
        "cost_per_errand": None if cost is None else cost / errands,
        "tokens_per_errand": None if None in tokens else metrics.share(sum(filter(None, tokens)), errands),
    }


def _by_errand(shifts: Iterable[Result]) -> list[dict[str, Any]]:
    """The kinds of errand, the worst first."""
    failures = defaultdict(list)
    for result in shifts:
        for errand in (result.errands or ()) if result.graded else ():
            failures[kind_of(errand)].append(not errand["success"])

    def order(kind: str) -> tuple[float, int, str]:
        # By the least rate that is plausible, so that one failure in one comes after twenty in thirty.
        interval = rate_interval([Cluster(failed, 1) for failed in sorted(failures[kind])]) or [0]
        return -interval[0], -sum(failures[kind]), kind

    counts = ((kind, len(failures[kind]), sum(failures[kind])) for kind in sorted(failures, key=order))
    return [
        {"kind": kind, "errands": errands, "failed": failed, "failure_rate": failed / errands}
        for kind, errands, failed in counts
    ]
