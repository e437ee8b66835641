"""`webenv episode new`, `step` and `look`, which play a server's episodes from a shell."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer import Argument, Option

from webenv.api import DEFAULT_SLOT
from webenv.errors import UsageError

app = typer.Typer(help="Play the episodes of `webenv serve` from a shell.", rich_markup_mode=None)

_Url = Annotated[str | None, Option(help="The API's address. By default that of the slot's episode.")]
_SlotName = Annotated[str, Option(help="A name for the episode, so that several can be open.")]


@app.command()
def new(
    url: Annotated[str | None, Option(help="The API's address. By default WEBENV_URL, or the slot's last.")] = None,
    slot: _SlotName = DEFAULT_SLOT,
    task: Annotated[str | None, Option(help="A template's id. Not in a run.")] = None,
    suite: Annotated[str | None, Option(help="A suite to draw from. Not in a run.")] = None,
    seed: Annotated[int | None, Option(min=0, help="The instance's seed. Not in a run.")] = None,
    option: Annotated[list[str] | None, Option(help="An option of the env, as text=diff. Repeat it for more.")] = None,
    force: Annotated[bool, Option("--force", help="Stop the slot's open episode, which is then graded.")] = False,
) -> None:
    """Start an episode, and print its goal and first page."""
    from webenv.api import shell

    request = {"task": task, "suite": suite, "seed": seed, "options": _read_options(option) if option else {}}
    raise typer.Exit(shell.new(request, url, slot, force))


@app.command()
def step(
    actions: Annotated[list[str], Argument(help="Such as 'click [12]', each in quotes. Several are one batch.")],
    url: _Url = None,
    slot: _SlotName = DEFAULT_SLOT,
) -> None:
    """Take actions, and print the page that they lead to."""
    from webenv.api import shell

    raise typer.Exit(shell.step(actions, url, slot))


@app.command()
def look(
    url: _Url = None,
    slot: _SlotName = DEFAULT_SLOT,
    goal: Annotated[bool, Option("--goal", help="Print the goal too.")] = False,
) -> None:
    """Print the whole page again, which costs no step."""
    from webenv.api import shell

    raise typer.Exit(shell.look(url, slot, goal))


def _read_options(pairs: Sequence[str]) -> dict[str, Any]:
    from webenv.env.options import Options

    given = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"--option takes NAME=VALUE, as in text=diff, not {pair!r}.")
        try:
            given[name.replace("-", "_")] = json.loads(value.lower())
        except ValueError:
            given[name.replace("-", "_")] = value
    options = Options.read(given)
    read = {name: getattr(options, name) for name in given}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in read.items()}
