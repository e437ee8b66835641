"""The `webenv` command.

Each command is one function in one module. It imports what it needs when it runs, so that `--help` is quick. It
raises `UsageError` for bad input, `EnvError` for a fault of the set-up, and `typer.Exit(1)` for a bad result.
Other packages add such functions as entry points of the group `webenv.commands`.
"""

import io
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import entry_points
from typing import Any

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
    merge,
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

__all__ = ["commands", "main"]

_OURS = (
    run.run,
    merge.merge,
    report.report,
    compare.compare,
    export.export,
    submit.submit,
    verify.verify,
    leaderboard.leaderboard,
    solve.solve,
    tasks.tasks,
    play.play,
    serve.serve,
    mcp.mcp,
    doctor.doctor,
    install_browser.install_browser,
    suites.suites,
    audit.audit,
    bench.bench,
)


def _webenv() -> None:
    """A testbed for browser agents: real sites, a private world per episode, grades from the database."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Goals and verdicts may hold what a terminal cannot show.
    try:
        command = typer.main.get_command(_app(arguments))
        return int(command.main(arguments or ["--help"], prog_name="webenv", standalone_mode=False) or 0)
    except typer.TyperException as error:
        return _fail(explain(error, arguments), 2)
    except UsageError as error:
        return _fail(" ".join(str(error).split("\n")), 2)
    except EnvError as error:
        return _fail(str(error), 1)


def commands() -> Mapping[str, Any]:
    """Every command by name, as the parser has it."""
    return typer.main.get_group(_app([])).commands


def _app(arguments: Sequence[str]) -> typer.Typer:
    functions: dict[str, Callable[..., None]] = {each.__name__.replace("_", "-"): each for each in _OURS}
    # Added commands are not loaded for one of our own, which a broken package then cannot stop.
    if not arguments or arguments[0] not in functions:
        added = entry_points(group="webenv.commands")
        functions |= {name: added[name].load() for name in sorted(added.names - functions.keys())}
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings=settings, callback=_webenv)
    for name, function in functions.items():
        # The parser's own summary would be cut off at the end of the line.
        app.command(name, short_help=(function.__doc__ or "").partition("\n")[0])(function)
    return app


def _fail(message: str, status: int) -> int:
    print(f"webenv: {message}", file=sys.stderr)
    return status
