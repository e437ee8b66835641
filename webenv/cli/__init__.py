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
        if (status := _run_without_parser(arguments)) is not None:
            return status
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


def _run_without_parser(arguments: Sequence[str]) -> int | None:
    """Run a plain `episode step` or `episode look`. Return None for all else, which is left to the parser.

    They run thousands of times in an episode, and loading the parser would nearly double their time.
    """
    if arguments[:2] not in (["episode", "step"], ["episode", "look"]):
        return None
    from webenv.api import DEFAULT_SLOT, shell

    flags = {}
    others = []
    words = iter(arguments[2:])
    for word in words:
        if word in ("--url", "--slot") and (value := next(words, None)):
            flags[word] = value
        else:
            others.append(word)
    place = flags.get("--url"), flags.get("--slot", DEFAULT_SLOT)
    if arguments[1] == "look":
        return shell.look(*place, with_goal=bool(others)) if others in ([], ["--goal"]) else None
    return shell.step(others, *place) if others and not any(word.startswith("-") for word in others) else None


def _fail(message: str, status: int) -> int:
    print(f"webenv: {message}", file=sys.stderr)
    return status
