"""What the terminal shows: tables, a run's progress and its results. Commands import this only when they run."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from webenv._support.processes import Terminated
from webenv.errors import EnvError, UsageError
from webenv.results.formatting import counted, printable, words
from webenv.results.junit import write_junit
from webenv.results.report import write_report
from webenv.results.shift_wording import shift_remarks, size_table
from webenv.results.summary import TABLE_HEADINGS, remarks, table_rows
from webenv.run import Job, Plan, Resources, Result, RunFolder, pending
from webenv.run import run as run_pending
from webenv.run.plan import Key
from webenv.run.runner import OnResult, check_costs_known, spent
from webenv.run.storage import StorageError

Runner = Callable[[Plan, RunFolder, Resources, OnResult], None]
"""Plays the episodes of a plan that a folder still lacks, and reports each result."""
_UNWRAPPED = 10_000


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table whose cells are plain text, never markup. Without a terminal, no row is wrapped."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, no_wrap=index == 0, overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = _UNWRAPPED
    console.print(table)


@contextmanager
def run_with_progress(
    plan: Plan, folder: RunFolder, resources: Resources, runner: Runner | None = None
) -> Iterator[int]:
    """Run a plan, and keep its folder claimed for the block. Yields the exit status of a signal, or 0 if none came."""
    from webenv.browser import find_chromium

    check_costs_known(plan, resources)
    if not resources.ray and plan.record["track"] != "own-browser":
        find_chromium(headless=plan.settings.options.headless)
    with folder.claim(plan.record):
        done = len(plan.jobs) - len(pending(plan, folder))
        if done:
            print(f"Resuming {folder.path}: {done} of {len(plan.jobs)} episodes are done.", flush=True)
        status = 0
        try:
            with _progress(done, len(plan.jobs)) as on_result:
                (runner or run_pending)(plan, folder, resources, on_result)
        except KeyboardInterrupt as interrupt:
            status = 128 + (signal.SIGTERM if isinstance(interrupt, Terminated) else signal.SIGINT)
        except (EnvError, UsageError):
            with suppress(StorageError):  # The first error is the one to report.
                write_report(folder)
            raise
        total = spent(folder.results().values())
        if resources.max_cost is not None and total >= resources.max_cost and pending(plan, folder):
            print(f"The run has cost ${total:.4f}, so no more episodes were started. Raise --max-cost to go on.")
        yield status


def print_summary(folder: RunFolder, junit: Path | None, min_success: float, planned: Sequence[Key] = ()) -> int:
    """Write the reports, print the results, and return the exit status."""
    summary = show_report(folder)
    if junit:
        write_junit(folder, junit, planned)
    if not summary["complete"]:
        print(f"To run the rest, repeat the run's command with --out {folder.path}")
        return 1
    if summary["graded"] and summary["success_rate"] < min_success:
        print(f"{summary['success_rate']:.1%} passed, which is under {min_success:.1%}.", file=sys.stderr)
        return 1
    return 0


def show_report(folder: RunFolder) -> Mapping[str, Any]:
    """Write the summary and the report, print the table, and return the summary."""
    summary = write_report(folder)
    by_task, totals = table_rows(summary)
    print()
    if summary["horizon"]:
        print_table(*size_table(summary["horizon"]))
        print("", *shift_remarks(summary), "", sep="\n")
    print_table(TABLE_HEADINGS, [*by_task, (), *totals])
    print("", *remarks(summary), f"Report: {(folder.path / 'report.html').resolve()}", sep="\n")
    return summary


@contextmanager
def _progress(done: int, total: int) -> Iterator[OnResult]:
    """Show a run's progress: a line for each episode, or on a terminal a bar and a line for each that did not pass."""
    console = Console()
    live = sys.stdout.isatty()
    columns = (BarColumn(), MofNCompleteColumn(), "{task.description}", TimeElapsedColumn(), TimeRemainingColumn())
    passed = 0
    with Progress(*columns, console=console, disable=not live, transient=True) as bar:
        task = bar.add_task("", total=total, completed=done)

        def on_result(job: Job, result: Result) -> None:
            nonlocal done, passed
            done += result.graded
            passed += bool(result.success)
            line = f"[{done}/{total}] {job}: {_outcome(result)}"
            if not (live and result.success):
                print(line, flush=True)
            bar.update(task, completed=done, description=f"{passed} passed")

        yield on_result


def _outcome(result: Result) -> str:
    steps = counted(result.steps, "step")
    if result.error:
        return f"{words(result.end)} after {steps}: {printable(result.error[:300])}"
    if result.success:
        return f"passed in {steps}"
    return f"failed in {steps}" + (" (out of steps)" if result.end == "out_of_steps" else "")
