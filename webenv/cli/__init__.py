"""The `webenv` command.

Each command is one function. It imports what it needs when it runs, so that `--help` is quick. It raises `UsageError`
for bad input, `EnvError` for a fault of the set-up, and `typer.Exit(1)` for a bad result.
Other packages add such functions as entry points of the group `webenv.commands`.
"""

import io
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from webenv.errors import EnvError, UsageError

__all__ = ["commands", "main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Goals and verdicts may hold what a terminal cannot show.
    try:
        if plain := _plain_step(arguments):
            from webenv.api import shell

            return shell.step(plain[0], **plain[1])
        from webenv.cli.parser import run_command

        return run_command(arguments)
    except UsageError as error:
        return _fail(" ".join(str(error).split("\n")), 2)
    except EnvError as error:
        return _fail(str(error), 1)


def commands() -> Mapping[str, Any]:
    """Every command by name, as the parser has it."""
    import typer

    from webenv.cli.parser import make_app

    return typer.main.get_group(make_app([])).commands


def _plain_step(arguments: Sequence[str]) -> tuple[list[str], dict[str, str]] | None:
    """The actions and flags of an ordinary `episode step`. None for all else, which is left to the parser.

    That command runs thousands of times in an episode, and loading the parser would double its time.
    """
    if arguments[:2] != ["episode", "step"]:
        return None
    actions = []
    flags = {}
    words = iter(arguments[2:])
    for word in words:
        if word in ("--url", "--slot") and (value := next(words, None)):
            flags[word[2:]] = value
        elif word.startswith("-"):
            return None
        else:
            actions.append(word)
    return (actions, flags) if actions else None


def _fail(message: str, status: int) -> int:
    print(f"webenv: {message}", file=sys.stderr)
    return status
