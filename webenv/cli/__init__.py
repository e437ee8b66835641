"""The `webenv` command.

Each command is one function in one module. It imports what it needs when it runs, so that `--help` is quick. It
raises `UsageError` for bad input, `EnvError` for a fault of the set-up, and `typer.Exit(1)` for a bad result.
Other packages add such functions as entry points of the group `webenv.commands`.
"""

import copy
import io
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points

import typer

from webenv.cli import (
    audit,
    bench,
    compare,
    doctor,
    export,
    install_browser,
    leaderboard,
    mcp,
    play,
    report,
    run,
    serve,
    solve,
    submit,
    suites,
    tasks,
    verify,
)
from webenv.cli.usage import explain
from webenv.errors import EnvError, UsageError

__all__ = ["main"]

app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})
app.command()(run.run)
app.command()(run.merge)
app.command()(report.report)
app.command()(compare.compare)
app.command()(export.export)
app.command()(submit.submit)
app.command()(verify.verify)
app.command()(leaderboard.leaderboard)
app.command()(solve.solve)
app.command()(tasks.tasks)
app.command()(play.play)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.command()(doctor.doctor)
app.command()(install_browser.install_browser)
app.command()(suites.suites)
app.command()(audit.audit)
app.command()(bench.bench)


@app.callback()
def _webenv() -> None:
    """A testbed for browser agents: real sites, a private world per episode, grades from the database."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Goals and verdicts may hold what a terminal cannot show.
    try:
        command = typer.main.get_command(_with_added_commands(arguments))
        return int(command.main(arguments or ["--help"], prog_name="webenv", standalone_mode=False) or 0)
    except typer.TyperException as error:
        return _fail(explain(error, arguments), 2)
    except UsageError as error:
        return _fail(" ".join(str(error).split("\n")), 2)
    except EnvError as error:
        return _fail(str(error), 1)


def _with_added_commands(arguments: Sequence[str]) -> typer.Typer:
    """They are not loaded for one of our own commands, which a broken package then cannot stop."""
    ours = typer.main.get_group(app).commands
    if arguments and arguments[0] in ours:
        return app
    whole = copy.copy(app)
    whole.registered_commands = list(app.registered_commands)
    for point in entry_points(group="webenv.commands"):
        if point.name not in ours:
            whole.command(point.name)(point.load())
    return whole


def _fail(message: str, status: int) -> int:
    print(f"webenv: {message}", file=sys.stderr)
    return status
