"""`webenv report`"""

from pathlib import Path
from typing import Annotated

import typer


def report(folder: Annotated[Path, typer.Argument(help="A run folder.")]) -> None:
    """Write a run's summary.json and report.html again, also while it runs."""
    from webenv.cli.running import show_report
    from webenv.run import RunFolder

    show_report(RunFolder(folder))
