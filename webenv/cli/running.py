"""What the terminal shows during and after a run."""

import itertools
import signal
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from webenv.cli.terminal import print_table
from webenv.errors import EnvError, UsageError
from webenv.report import write_report
from webenv.run import Job, Plan, Result, RunFolder, pending, run
from webenv.run.signals import Terminated
from webenv.run.summary import TABLE_HEADINGS, remarks, table_rows


def carry_out(plan: Plan, out: Path, workers: int, min_success: float = 0) -> int:
    """Run, report, and return the exit status."""
    from webenv.browser import find_chromium

    find_chromium(headless=plan.settings.options.headless)
    # Ctrl-C can fall between making one of the engine's coroutines and starting it.
    warnings.filterwarnings("ignore", r"coroutine '(\w*Episode|Session)\.\w+' was never awaited")
    folder = RunFolder(out)
    with folder.claim(plan.record):
        done = len(plan.jobs) - len(pending(plan, folder))
        if done:
            print(f"Resuming {out}: {done} of {len(plan.jobs)} episodes are done.", flush=True)
        status = 0
        try:
            with _progress(done, len(plan.jobs)) as tell:
                run(plan, folder, workers, tell)
        except KeyboardInterrupt as interrupt:
            status = 128 + (signal.SIGTERM if isinstance(interrupt, Terminated) else signal.SIGINT)
        except (EnvError, UsageError):
            write_report(folder)
            raise
        summary = show_report(folder)
        if not summary["complete"]:
            print(f"To run the rest, repeat the command with --out {out}")
            return status or 1
        if summary["success_rate"] < min_success:
            print(f"{summary['success_rate']:.1%} passed, which is under {min_success:.1%}.", file=sys.stderr)
            return status or 1
        return status


def show_report(folder: RunFolder) -> Mapping[str, Any]:
    """Write the summary and the report, print the table, and return the summary."""
    summary = write_report(folder)
    by_task, totals = table_rows(summary)
    print()
    print_table(TABLE_HEADINGS, [*by_task, (), *totals])
    print("", *remarks(summary), f"Report: {(folder.path / 'report.html').resolve()}", sep="\n")
    return summary


@contextmanager
def _progress(done: int, total: int) -> Iterator[Callable[[Job, Result], None]]:
    """A bar on a terminal, under a line for each episode that did not pass. Elsewhere, a line for each episode."""
    console = Console()
    live = sys.stdout.isatty()
    columns = (BarColumn(), MofNCompleteColumn(), "{task.description}", TimeElapsedColumn(), TimeRemainingColumn())
    numbers, passed = itertools.count(done + 1), 0
    with Progress(*columns, console=console, disable=not live, transient=True) as bar:
        task = bar.add_task("", total=total, completed=done)

        def tell(job: Job, result: Result) -> None:
            nonlocal passed
            passed += bool(result.success)
            line = f"[{next(numbers)}/{total}] {job}: {_outcome(result)}"
            if not (live and result.success):
                print(line, flush=True)
            bar.update(task, advance=1, description=f"{passed} passed")

        yield tell


def _outcome(result: Result) -> str:
    steps = f"{result.steps} step{'' if result.steps == 1 else 's'}"
    if result.error:
        printable = "".join(letter if letter.isprintable() else " " for letter in result.error[:300])
        return f"{result.end.replace('_', ' ')} after {steps}: {printable}"
    if result.success:
        return f"passed in {steps}"
    return f"failed in {steps}" + (" (out of steps)" if result.end == "out_of_steps" else "")
