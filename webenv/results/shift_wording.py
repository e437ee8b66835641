"""A summary's `horizon` as the terminal, the report and the leaderboard write it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from webenv.results.formatting import MISSING, brief, dollars, percent, printable, span

Shifts = Mapping[str, Any]
"""A summary's `horizon`."""
_KINDS_NAMED = 5
_REASONS = {
    "above": "The fit stays over one half up to the largest shift that was run.",
    "below": "The fit is under one half from the smallest shift that was run.",
    "not_falling": "Success does not fall as shifts grow.",
    "one_size": "A fit needs shifts of two sizes or more.",
    "no_grades": "No shift has a grade.",
}


def horizon_value(shifts: Shifts) -> str:
    sizes = [row["size"] for row in shifts["by_size"] if row["graded"]]
    if shifts["status"] == "above":
        return f"over {sizes[-1]}"
    if shifts["status"] == "below":
        return f"under {sizes[0]}"
    return "not measured" if shifts["estimate"] is None else f"{shifts['estimate']:.1f}"


def horizon_span(interval: Sequence[float | None]) -> str:
    low, high = interval
    if low is None:
        return "unbounded" if high is None else f"{high:.1f} or less"
    return f"{low:.1f} or more" if high is None else f"{low:.1f} to {high:.1f}"


def horizon_phrase(shifts: Shifts) -> str:
    """The horizon with its unit and its interval."""
    unit = " errands" if shifts["status"] in ("measured", "above", "below") else ""
    interval = f" (95% interval {horizon_span(shifts['interval'])})" if unit or any(shifts["interval"]) else ""
    return horizon_value(shifts) + unit + interval


def horizon_reason(shifts: Shifts) -> str:
    """Why there is no estimate. It is empty if there is one."""
    return _REASONS.get(shifts["status"], "")


def horizon_label(summary: Mapping[str, Any]) -> str:
    return "Horizon" if summary["complete"] and not summary["settings"].get("shard") else "Horizon so far"


def steps_text(steps: float | None) -> str:
    return MISSING if steps is None else f"{steps:,.1f}"


def size_table(shifts: Shifts) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each size. Tokens and errors have a column only if there are any."""
    rows = shifts["by_size"]
    columns = {
        "N": [str(row["size"]) for row in rows],
        "Passed": [f"{row['passed']} of {row['graded']}" for row in rows],
        "Errors": [str(row["errors"] or MISSING) for row in rows],
        "Success": [percent(row["success_rate"]) for row in rows],
        "95% interval": [span(row["interval"]) for row in rows],
        "Errands right": [percent(row["errand_rate"]) for row in rows],
        "Steps an errand": [steps_text(row["steps_per_errand"]) for row in rows],
        "Cost an errand": [_known(row["cost_per_errand"], dollars) for row in rows],
        "Tokens an errand": [_known(row["tokens_per_errand"], brief) for row in rows],
    }
    shown = {heading: cells for heading, cells in columns.items() if set(cells) != {MISSING}}
    return list(shown), [list(row) for row in zip(*shown.values(), strict=True)]


def _known(value: float | None, write: Callable[[float], str]) -> str:
    return MISSING if value is None else write(value)


def failing_kinds(shifts: Shifts) -> list[Mapping[str, Any]]:
    return [kind for kind in shifts["by_errand"] if kind["failed"]]


def shift_remarks(summary: Mapping[str, Any]) -> Iterator[str]:
    """The lines under the terminal's table of sizes."""
    shifts = summary["horizon"]
    yield f"{horizon_label(summary)}: {horizon_phrase(shifts)}. {horizon_reason(shifts)}".rstrip()
    if shifts["errands"]:
        right = f"{shifts['errands_right']:,} of {shifts['errands']:,} right ({percent(shifts['errand_rate'])})"
        cost = "" if shifts["cost_per_errand"] is None else f" and {dollars(shifts['cost_per_errand'])}"
        yield f"Errands: {right}, at {steps_text(shifts['steps_per_errand'])} steps{cost} each."
    if worst := failing_kinds(shifts)[:_KINDS_NAMED]:
        named = ", ".join(f"{printable(each['kind'])} ({each['failed']} of {each['errands']})" for each in worst)
        yield f"Failed most: {named}."
