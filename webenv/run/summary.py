"""A run in numbers. Faults are counted apart, and never as failures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from webenv import registry
from webenv.errors import UsageError
from webenv.metrics.intervals import clustered, rate_interval
from webenv.run.result import Result, total_cost, total_usage
from webenv.run.storage import FORMAT
from webenv.suites import headline, load_suite

_SPLIT_NAMES = {"train": "Seen templates (train)", "held-out": "Held-out templates", "external": "External templates"}


def summarize(settings: Mapping[str, Any], results: Iterable[Result]) -> dict[str, Any]:
    """The content of `summary.json`, from that of `run.json` and `results.jsonl`."""
    results = list(results)
    total = _tally(results)
    return {
        "format": FORMAT,
        "agent": settings["agent"],
        "reference": settings["reference"],
        "complete": total["graded"] == settings["episodes"],
        "not_run": settings["episodes"] - len(results),
        **total,
        "headline": _headline(settings, results),
        "ends": dict(sorted(Counter(result.end for result in results).items())),
        "by_split": _grouped(results, lambda result: result.split),
        "by_task": _grouped(results, lambda result: result.task),
        "usage": total_usage(result.usage for result in results),
        "cost": _cost(results),
        "seconds": round(sum(result.seconds for result in results), 3),
        "settings": dict(settings),
    }


def _tally(results: Sequence[Result]) -> dict[str, Any]:
    graded = [result for result in results if result.graded]
    passed = sum(bool(result.success) for result in graded)
    return {
        "episodes": len(results),
        "graded": len(graded),
        "passed": passed,
        "failed": len(graded) - passed,
        "errors": len(results) - len(graded),
        "success_rate": passed / len(graded) if graded else None,
        "interval": rate_interval(clustered((result.task, bool(result.success)) for result in graded)),
        "mean_steps": fmean(result.steps for result in graded) if graded else None,
    }


def _cost(results: Sequence[Result]) -> dict[str, float | None]:
    costs = [result.cost for result in results if result.graded]
    total = total_cost(costs)
    return {"total": total, "per_episode": None if total is None else total / len(costs)}


def _grouped(results: Iterable[Result], name: Callable[[Result], str]) -> dict[str, dict[str, Any]]:
    groups = defaultdict(list)
    for result in results:
        groups[name(result)].append(result)
    return {key: _tally(group) for key, group in sorted(groups.items())}


def _headline(settings: Mapping[str, Any], results: Iterable[Result]) -> dict[str, Any] | None:
    """The suite's score, averaged over trials. While episodes lack a grade there is only the range that it lies in."""
    recorded = settings["suite"]
    if not recorded or not recorded["whole"]:
        return None
    try:
        suite = load_suite(recorded["source"], settings["world_seed"])
        ids = {name: registry.template(name).id for name in suite.templates}  # A suite may name one by its path.
    except UsageError:
        return None
    if suite.hash != recorded["hash"]:
        return None
    grades = {result.key: bool(result.success) for result in results if result.graded}

    def score(trial: int, ungraded: bool) -> float:
        places = ((entry.task, entry.seed) for entry in suite.episodes)
        return headline(suite, {(name, seed): grades.get((ids[name], seed, trial), ungraded) for name, seed in places})

    low, high = (fmean(score(trial, ungraded) for trial in range(settings["trials"])) for ungraded in (False, True))
    if len(grades) < len(suite.episodes) * settings["trials"]:
        return {"score": None, "low": low, "high": high, "interval": None}
    units = (
        (unit[0].task, all(grades.get((ids[entry.task], entry.seed, trial)) for entry in unit))
        for unit in suite.units.values()
        for trial in range(settings["trials"])
    )
    return {"score": low, "low": low, "high": high, "interval": rate_interval(clustered(units))}


TABLE_HEADINGS = ("Tasks", "Passed", "Failed", "Errors", "Success", "Mean steps")


def table_rows(summary: Mapping[str, Any]) -> tuple[list[list[str]], list[list[str]]]:
    """Under `TABLE_HEADINGS`: a row for each template, and the totals. The terminal and the report show the same."""
    totals = [_row(name, summary["by_split"][key]) for key, name in _SPLIT_NAMES.items() if key in summary["by_split"]]
    return [_row(*item) for item in summary["by_task"].items()], [*totals, _row("All", summary)]


def _row(name: str, tally: Mapping[str, Any]) -> list[str]:
    rates = [f"{tally['success_rate']:.1%}", f"{tally['mean_steps']:.1f}"] if tally["graded"] else ["–", "–"]
    return [name, *(str(tally[key]) for key in ("passed", "failed", "errors")), *rates]


def remarks(summary: Mapping[str, Any]) -> list[str]:
    """The headline score, and what a reader must know before quoting it."""
    lines = []
    suite, score = summary["settings"]["suite"], summary["headline"]
    if score:
        span = f"between {score['low']:.1%} and {score['high']:.1%}"
        shown = span if score["score"] is None else f"{score['score']:.1%}"
        lines.append(f"Headline score on {suite['name']} (version {suite['version']}): {shown}")
    elif suite:
        why = "the installed suite is not the one that was run" if suite["whole"] else "these are not fixed episodes"
        lines.append(f"No headline score on {suite['name']}: {why}.")
    if summary["reference"]:
        lines.append("This agent was given the solutions: the run checks the set-up, and is no agent's score.")
    if summary["settings"].get("oracle"):
        lines.append("This agent was told each task's template: the run is a control, and is no agent's score.")
    if crashes := summary["ends"].get("agent_error"):
        lines.append(f"The agent raised in {crashes} of the episodes. They count as failed.")
    if not summary["complete"]:
        lines.append(f"Incomplete: {summary['errors']} ended in an error and {summary['not_run']} were not run.")
    return lines
