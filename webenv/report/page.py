"""Writes the report: one page, and beside it a script for each episode, which the page loads when it is asked for.

A page that is opened from disk may not fetch files, but it may load scripts.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import jinja2

from webenv.errors import UsageError
from webenv.run import Result, RunFolder, read_trace, summarize
from webenv.run.storage import replace_file, writing
from webenv.run.summary import TABLE_HEADINGS, remarks, table_rows


def write_report(folder: RunFolder) -> dict[str, Any]:
    """Write `summary.json` and `report.html`, and return the summary."""
    settings, results = folder.settings(), folder.results().values()
    summary = summarize(settings, results)
    replace_file(folder.path / "summary.json", json.dumps(summary, indent=2) + "\n")
    episodes = [asdict(result) | {"script": _script(folder.path, result)} for result in results]
    by_task, totals = table_rows(summary)
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    page = templates.get_template("report.html").render(
        summary=summary,
        remarks=remarks(summary),
        headings=TABLE_HEADINGS,
        by_task=by_task,
        totals=totals,
        settings=json.dumps(settings, indent=2),
        episodes=episodes,
    )
    replace_file(folder.path / "report.html", page)
    return summary


def _script(folder: Path, result: Result) -> str | None:
    """The path of the episode's script, which is made unless it is newer than the trace. None if there is no trace."""
    name = Path(result.trace)
    trace = folder / name
    script = folder.joinpath("report", *name.parts[1:]).with_suffix(".js")
    inside = all(path.resolve().is_relative_to(folder.resolve()) for path in (trace, script))
    if name.parts[:1] != ("traces",) or not inside or not trace.is_file():
        return None
    if not script.exists() or script.stat().st_mtime_ns <= trace.stat().st_mtime_ns:
        try:
            lines = read_trace(trace)
        except UsageError:
            return None
        with writing(script):
            draft = script.with_suffix(".draft")
            draft.write_text(f"episodeLoaded({json.dumps(result.trace)}, {json.dumps(lines)});\n", encoding="utf-8")
            draft.replace(script)
    return script.relative_to(folder).as_posix()
