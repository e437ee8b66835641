"""What `webenv episode` does and prints. Each public function is a command, and returns its exit status.

They run once for every step, so nothing here may import Gymnasium, NumPy or pydantic.
"""

import os
import sys
from collections.abc import Iterator, Sequence

from webenv.api.connection import Json, RunOver
from webenv.api.slot import Slot, open_slot


def new(request: Json, url: str | None, slot: str, force: bool) -> int:
    with open_slot(slot, url) as held:
        try:
            _show(held, held.new(request, force), with_goal=True)
        except RunOver as over:
            print(*held.notes, f"No episode is left. {over}", sep="\n")
            return 1
    return 0


def step(actions: Sequence[str], url: str | None, slot: str) -> int:
    with open_slot(slot, url) as held:
        state, were_taken = held.step(actions)
        if not were_taken:
            held.notes.append("The actions of this command were not taken. Give them again if they still apply.")
        _show(held, state, with_goal=not were_taken)
    return 0 if were_taken else 1


def look(url: str | None, slot: str, with_goal: bool) -> int:
    with open_slot(slot, url) as held:
        _show(held, held.look(), with_goal)
    return 0


def _show(slot: Slot, state: Json, with_goal: bool) -> None:
    lines = _ending(slot, state["ending"]) if state["ending"] else _page(slot, state, with_goal)
    try:
        print("\n".join([*(f"Note: {note}" for note in slot.notes), *lines]), flush=True)
    except BrokenPipeError:  # The reader has all that it wants, as `head` soon does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    slot.mark_shown(state)


def _page(slot: Slot, state: Json, with_goal: bool) -> Iterator[str]:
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


def _images(slot: Slot, state: Json, with_goal: bool) -> Iterator[str]:
    seen = state["observation"]
    goal_images = enumerate(seen["goal_images"] or (), 1) if with_goal else ()
    images = [(f"Goal image {number}", f"goal-{number}", png) for number, png in goal_images]
    if seen["image"]:
        images.append(("Screenshot", f"step-{state['steps']}", seen["image"]))
    images += [(f"Picture [{id}]", f"step-{state['steps']}-picture-{id}", png) for id, png in seen["pictures"] or ()]
    paths = slot.save_images({name: png for _, name, png in images})
    return (f"{label}: {paths[name]}" for label, name, _ in images)


def _ending(slot: Slot, ending: Json) -> Iterator[str]:
    yield "The episode is over."
    # A long shift's whole verdict would fill a hundred kilobytes.
    shown = {**ending, "verdict": ending["verdict"] and ending["verdict"]["explanation"]}
    yield from (f"{name.capitalize()}: {value}" for name, value in shown.items() if value is not None)
    if (left := slot.episodes_left()) is not None:
        yield f"Episodes left: {left}" if left else "No episode is left."
