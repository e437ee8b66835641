"""Makes a parser of the commands, and runs one."""

from collections.abc import Callable, Sequence

import typer

from webenv.cli import episode
from webenv.errors import UsageError, unknown


def _webenv() -> None:
    """A testbed for browser agents: realistic sites, a private world per episode, grades from the database."""


def run_command(arguments: Sequence[str]) -> int:
    """Return the command's exit status. Raises `UsageError` for arguments that cannot be parsed."""
    try:
        command = typer.main.get_command(make_app(arguments))
        return int(command.main(list(arguments) or ["--help"], prog_name="webenv", standalone_mode=False) or 0)
    except typer.TyperException as error:
        raise UsageError(_explain(error, arguments)) from None


def make_app(arguments: Sequence[str]) -> typer.Typer:
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings=settings, callback=_webenv)
    app.add_typer(episode.app, name="episode")
    if not arguments or arguments[0] != "episode":  # That one must start fast, so it loads no other.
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
