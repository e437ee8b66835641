"""`webenv report`"""

from pathlib import Path
from typing import Annotated

import typer


def report(folder: Annotated[Path, typer.Argument(help="A run folder.")]) -> None:
    """Write a run's summary and report again."""
    from webenv.cli.running import show_report
    from webenv.run import RunFolder

    show_report(RunFolder(folder))
