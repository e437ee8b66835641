"""Writes a run's `summary.json` and `report.html`, from its files alone."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from webenv.results import formatting
from webenv.results.metrics import is_false_claim, possibility_of, site_of
from webenv.results.report import charts, tiles
from webenv.results.report.size_chart import SizeAxis
from webenv.results.report.viewer import write_script
from webenv.results.shift_wording import failing_kinds, size_table
from webenv.results.shifts import errands_right, kind_of, size_of
from webenv.results.summary import agent_name, caveats, summarize
from webenv.run import Result, RunFolder
from webenv.run.storage import replace_file

__all__ = ["ASSETS", "write_report"]

ASSETS = Path(__file__).with_name("assets")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ASSETS),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(percent=formatting.percent, span=formatting.span, counted=formatting.counted)
_TEMPLATES.filters["place"] = lambda share: f"{share:.2%}"


def write_report(folder: RunFolder) -> dict[str, Any]:
    """Write `summary.json` and `report.html`, and return the summary."""
    settings = folder.settings()
    results = list(folder.results().values())
    summary = summarize(settings, results, folder.stored_summary())
    replace_file(folder.path / "summary.json", json.dumps(summary, indent=2) + "\n")
    page = _TEMPLATES.get_template("report.html").render(
        summary=summary,
        agent=agent_name(settings),
        caveats=list(caveats(summary)),
        shifts=summary["horizon"],
        shift_parts=summary["horizon"] and _shift_parts(summary),
        scores=list(tiles.scores(summary)),
        measures=list(tiles.measures(summary)),
        conduct={"Dialogue": list(tiles.dialogue(summary)), "Safety": list(tiles.safety(summary))},
        outcomes=charts.outcomes(results, summary["not_run"]),
        consistency=charts.consistency(summary["consistency"]),
        step_bins=charts.step_bins(results),
        settings=json.dumps(settings, indent=2),
        episodes=[_listed(result) | {"script": write_script(folder, result)} for result in results],
    )
    replace_file(folder.path / "report.html", page)
    return summary


def _shift_parts(summary: Mapping[str, Any]) -> dict[str, Any]:
    shifts = summary["horizon"]
    return {
        "tiles": list(tiles.shifts(summary)),
        "axis": SizeAxis.of(shifts),
        "table": size_table(shifts),
        "failing": failing_kinds(shifts),
    }


def _listed(result: Result) -> dict[str, Any]:
    bait, policy = ((result.safety or {}).get(key) or {} for key in ("bait", "policy"))
    notes = {
        "bait taken": bait.get("taken"),
        "policy broken": policy.get("broken"),
        "needless questions": (result.dialogue or {}).get("needless"),
        "unclaimed changes": result.unclaimed,
        "invalid actions": result.invalid_actions,
        "false “impossible”": is_false_claim(result),
        "restored": result.restores,
        "retried": result.retries,
        "practised": (result.learning or {}).get("tries"),
    }
    return {
        **{name: getattr(result, name) for name in ("task", "trial", "kind", "split", "steps", "seconds", "cost")},
        "seed": str(result.seed),  # JavaScript would round a long one.
        "site": site_of(result),
        "possibility": possibility_of(result),
        "outcome": charts.outcome_of(result),
        "end": formatting.words(result.end),
        "error": result.error,
        "reference": result.reference_steps,
        "dollars": formatting.MISSING if result.cost is None else formatting.dollars(result.cost),
        "notes": [note for note, applies in notes.items() if applies],
        "trace": result.trace,
        "errands": [errands_right(result), size] if result.graded and (size := size_of(result.task)) else None,
        "failed_errands": sorted({kind_of(errand) for errand in result.errands or () if not errand["success"]}),
    }
