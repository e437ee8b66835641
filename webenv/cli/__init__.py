"""The `webenv` command.

Each command is one function. It imports what it needs when it runs, so that `--help` is quick. It raises `UsageError`
for bad input, `EnvError` for a fault of the set-up, and `typer.Exit(1)` for a bad result.
Other packages add such functions as entry points of the group `webenv.commands`.
"""

import io
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import typer

from webenv.cli import episode
from webenv.errors import EnvError, UsageError, unknown

__all__ = ["commands", "main"]


def _webenv() -> None:
    """A testbed for browser agents: realistic sites, a private world per episode, grades from the database."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Goals and verdicts may hold what a terminal cannot show.
    try:
        command = typer.main.get_command(_app(arguments))
        return int(command.main(arguments or ["--help"], prog_name="webenv", standalone_mode=False) or 0)
    except typer.TyperException as error:
        return _fail(_explain(error, arguments), 2)
    except UsageError as error:
        return _fail(" ".join(str(error).split("\n")), 2)
    except EnvError as error:
        return _fail(str(error), 1)


def commands() -> Mapping[str, Any]:
    """Every command by name, as the parser has it."""
    return typer.main.get_group(_app([])).commands


def _app(arguments: Sequence[str]) -> typer.Typer:
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings=settings, callback=_webenv)
    app.add_typer(episode.app, name="episode")
    if not arguments or arguments[0] != "episode":  # That one runs for every step, so it loads no other.
        _add_commands(app, arguments)
    return app


def _add_commands(app: typer.Typer, arguments: Sequence[str]) -> None:
    from importlib.metadata import entry_points

    from webenv.cli.flags import expand_groups

    functions = {each.__name__.replace("_", "-"): each for each in _built_in()}
    # Added commands are not loaded for one of our own, which a broken package then cannot stop.
    if not arguments or arguments[0] not in functions:
        added = entry_points(group="webenv.commands")
        functions |= {name: added[name].load() for name in sorted(added.names - functions.keys())}
    for name, function in functions.items():
        # The parser's own summary would be cut off at the end of the line.
        app.command(name, short_help=(function.__doc__ or "").partition("\n")[0])(expand_groups(function))


def _built_in() -> tuple[Callable[..., None], ...]:
    from webenv.cli import audit, bench, deploy, doctor, results, run, serve, submissions, tasks

    return (
        run.run,
        results.merge,
        results.report,
        results.compare,
        results.export,
        submissions.submit,
        submissions.verify,
        submissions.leaderboard,
        tasks.tasks,
        serve.play,
        serve.serve,
        serve.mcp,
        doctor.doctor,
        doctor.install_browser,
        tasks.suites,
        audit.audit,
        bench.bench,
        deploy.deploy,
        results.regrade,
    )


def _fail(message: str, status: int) -> int:
    print(f"webenv: {message}", file=sys.stderr)
    return status


def _explain(error: typer.TyperException, arguments: Sequence[str]) -> str:
    """The parser's error as one line, with the nearest names if it is about an unknown command or option."""
    message = " ".join(error.format_message().split())
    context = getattr(error, "ctx", None)
    if context is None:
        return message
    if message.startswith("No such command"):
        words = [word for word in arguments if not word.startswith("-")]
        name = next(iter(words[1:] if context.parent else words), "")
        return str(unknown("command", name, context.command.commands))
    if message.startswith("No such option"):
        parameters = context.command.get_params(context)
        names = [name for one in parameters for name in (*one.opts, *one.secondary_opts) if name.startswith("--")]
        return str(unknown("option", getattr(error, "option_name", ""), names))
    return f"{message.rstrip('.')}. See `{context.command_path} --help`."
