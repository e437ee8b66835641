"""Mistakes on the command line, each as one line."""

from collections.abc import Sequence

import typer

from webenv.errors import unknown


def explain(error: typer.TyperException, arguments: Sequence[str]) -> str:
    """The parser's complaint, with the nearest names if it is about an unknown command or option."""
    message = " ".join(error.format_message().split())
    context = getattr(error, "ctx", None)
    if context is None:
        return message
    if message.startswith("No such command"):
        name = next((word for word in arguments if not word.startswith("-")), "")
        return str(unknown("command", name, context.command.commands))
    if message.startswith("No such option"):
        parameters = context.command.get_params(context)
        names = [name for one in parameters for name in (*one.opts, *one.secondary_opts) if name.startswith("--")]
        return str(unknown("option", getattr(error, "option_name", ""), names))
    return f"{message.rstrip('.')}. See `{context.command_path} --help`."
