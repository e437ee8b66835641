"""`webenv episode new`, `step` and `look`, which play a server's episodes from a shell.

They run once for every step, so nothing here may import Gymnasium, NumPy or the API's models on the way to one.
"""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from webenv.errors import UsageError

if TYPE_CHECKING:
    from webenv.api.connection import Json
    from webenv.api.slot import Slot

app = typer.Typer(help="Play the episodes of `webenv serve` from a shell.", rich_markup_mode=None)

_Url = Annotated[str | None, Option(help="The API's address. By default that of the slot's episode.")]
_SlotName = Annotated[str, Option(help="A name for the episode, so that several can be open.")]
_DEFAULT_SLOT = "default"


@app.command()
def new(
    url: Annotated[str | None, Option(help="The API's address. By default WEBENV_URL, or the slot's last.")] = None,
    slot: _SlotName = _DEFAULT_SLOT,
    task: Annotated[str | None, Option(help="A template's id. Not in a run.")] = None,
    suite: Annotated[str | None, Option(help="A suite to draw from. Not in a run.")] = None,
    seed: Annotated[int | None, Option(min=0, help="The instance's seed. Not in a run.")] = None,
    option: Annotated[list[str] | None, Option(help="An option of the env, as text=diff. Repeat it for more.")] = None,
    force: Annotated[bool, Option("--force", help="Stop the slot's open episode, which is then graded.")] = False,
) -> None:
    """Start an episode, and print its goal and first page."""
    from webenv.api.connection import RunOver
    from webenv.api.slot import open_slot

    request = {"task": task, "suite": suite, "seed": seed, "options": _read_options(option) if option else {}}
    with open_slot(slot, url) as held:
        try:
            _show(held, held.new(request, force), with_goal=True)
        except RunOver as over:
            print(*held.notes, f"No episode is left. {over}", sep="\n")
            raise typer.Exit(1) from None


@app.command()
def step(
    actions: Annotated[list[str], Argument(help="Such as 'click [12]', each in quotes. Several are one batch.")],
    url: _Url = None,
    slot: _SlotName = _DEFAULT_SLOT,
) -> None:
    """Take actions, and print the page that they lead to."""
    from webenv.api.slot import open_slot

    with open_slot(slot, url) as held:
        state, were_taken = held.step(actions)
        if not were_taken:
            held.notes.append("The actions of this command were not taken. Give them again if they still apply.")
        _show(held, state, with_goal=not were_taken)
    raise typer.Exit(0 if were_taken else 1)


@app.command()
def look(
    url: _Url = None,
    slot: _SlotName = _DEFAULT_SLOT,
    goal: Annotated[bool, Option("--goal", help="Print the goal too.")] = False,
) -> None:
    """Print the whole page again, which costs no step."""
    from webenv.api.slot import open_slot

    with open_slot(slot, url) as held:
        _show(held, held.look(), with_goal=goal)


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


def _show(slot: "Slot", state: "Json", with_goal: bool) -> None:
    lines = _ending(slot, state["ending"]) if state["ending"] else _page(slot, state, with_goal)
    try:
        print("\n".join([*(f"Note: {note}" for note in slot.notes), *lines]), flush=True)
    except BrokenPipeError:  # The reader has all that it wants, as `head` soon does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    slot.mark_shown(state)


def _page(slot: "Slot", state: "Json", with_goal: bool) -> Iterator[str]:
    seen = state["observation"]
    if with_goal:
        yield f"Goal: {seen['goal']}\n"
    yield f"URL: {seen['url']}"
    yield seen["tabs"]
    if seen["error"]:
        yield f"Error: {seen['error']}"
    yield f"Steps left: {state['steps_left']}"
    if state.get("reward"):
        yield f"Reward: {state['reward']:g}"
    yield from _images(slot, state, with_goal)
    if seen["text"]:
        yield f"\n{seen['text']}"


def _images(slot: "Slot", state: "Json", with_goal: bool) -> Iterator[str]:
    seen = state["observation"]
    goal_images = enumerate(seen["goal_images"] or (), 1) if with_goal else ()
    images = [(f"Goal image {number}", f"goal-{number}", png) for number, png in goal_images]
    if seen["image"]:
        images.append(("Screenshot", f"step-{state['steps']}", seen["image"]))
    images += [(f"Picture [{id}]", f"step-{state['steps']}-picture-{id}", png) for id, png in seen["pictures"] or ()]
    paths = slot.save_images({name: png for _, name, png in images})
    return (f"{label}: {paths[name]}" for label, name, _ in images)


def _ending(slot: "Slot", ending: "Json") -> Iterator[str]:
    yield "The episode is over."
    for name, value in ending.items():
        if value is not None:
            yield f"{name.capitalize()}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
    if (left := slot.episodes_left()) is not None:
        yield f"Episodes left: {left}" if left else "No episode is left."
