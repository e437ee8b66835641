"""Sends mouse and keyboard input. Events go together, in order, without waiting for each to be handled."""

import asyncio
import re
import string
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

from playwright.async_api import Error

from webenv.actions import gestures
from webenv.browser.tab import Interrupted, Point, Refused, Tab

_MAX_KEYSTROKES = 256
"""A longer text is inserted in one piece, as by an input method, and only its last character is typed."""

_MOVE_STEPS = 2
"""A drag begins with the first move, and reaches its target only with the second."""

_SHIFT = 8
# The US layout: each key's code, virtual key number, and its characters without and with Shift.
_KEYS = [
    *((f"Key{letter}", ord(letter), letter.lower() + letter) for letter in string.ascii_uppercase),
    *(
        (f"Digit{digit}", ord(digit), digit + shifted)
        for digit, shifted in zip(string.digits, ")!@#$%^&*(", strict=True)
    ),
    *[("Space", 32, " "), ("Semicolon", 186, ";:"), ("Equal", 187, "=+"), ("Comma", 188, ",<"), ("Minus", 189, "-_")],
    *[("Period", 190, ".>"), ("Slash", 191, "/?"), ("Backquote", 192, "`~"), ("BracketLeft", 219, "[{")],
    *[("Backslash", 220, "\\|"), ("BracketRight", 221, "]}"), ("Quote", 222, "'\"")],
]
_KEY_OF = {
    character: {"code": code, "windowsVirtualKeyCode": number, "modifiers": _SHIFT * shifted}
    for code, number, characters in _KEYS
    for shifted, character in enumerate(characters)
}
_MODIFIERS = ("Control", "Shift", "Alt", "Meta")
_KEY_NAMES = (
    *_MODIFIERS,
    *("Enter", "Tab", "Escape", "Backspace", "Delete", "Insert", "Space", "Home", "End", "PageUp", "PageDown"),
    *("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"),
    *(f"F{number}" for number in range(1, 13)),
    *(code for code, _, _ in _KEYS),
)
_SPELLINGS = {
    **{name.lower(): name for name in _KEY_NAMES},
    **{name.removeprefix("Arrow").lower(): name for name in _KEY_NAMES},
    # Editing shortcuts use Meta on macOS and Control elsewhere. An agent cannot know which it is on.
    **dict.fromkeys(("ctrl", "control", "meta", "cmd", "command", "controlormeta"), "ControlOrMeta"),
    **{"esc": "Escape", "return": "Enter", "del": "Delete", "option": "Alt", "pgup": "PageUp", "pgdn": "PageDown"},
    **{"super": "ControlOrMeta", "win": "ControlOrMeta", "kpenter": "Enter", "prior": "PageUp", "next": "PageDown"},
}


_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
_MODIFIER_BITS = {"Alt": 1, "Shift": _SHIFT, "ControlOrMeta": 4 if sys.platform == "darwin" else 2}


def pointer_position(tab: Tab) -> Point:
    """Return where the pointer is. After a navigation it counts as being at the top left."""
    return tab.pointer or {"x": 0, "y": 0}


def check_within(x: float, y: float, size: tuple[int, int], name: str) -> None:
    """Raise `Refused` unless the point lies in an area of this size."""
    if not (0 <= x < size[0] and 0 <= y < size[1]):
        raise Refused(f"The point ({x}, {y}) is outside the {name}, which is {size[0]} by {size[1]} pixels.")


async def _dispatch(tab: Tab, events: list[tuple[str, dict[str, Any]]]) -> None:
    # An event may close its own tab.
    with suppress(Interrupted):
        await asyncio.gather(*(tab.send(f"Input.{method}", **parameters) for method, parameters in events))


async def move(tab: Tab, point: Point) -> None:
    tab.pointer = point
    await _dispatch(tab, [("dispatchMouseEvent", {"type": "mouseMoved", **point})])


async def after_release(tab: Tab, point: Point) -> None:
    """Move to where a drag ended. The page does not follow a dragging pointer, and would hover where it began."""
    if await tab.flush_input():
        with tab.drawing():
            await move(tab, point)


async def click(tab: Tab, point: Point, button: str = "left", count: int = 1, modifiers: Iterable[str] = ()) -> None:
    """Click at a point. `modifiers` are spelt as by `read_keys`."""
    tab.pointer = point
    events: list[dict[str, Any]] = [{"type": "mouseMoved", **point}]
    for number in range(1, count + 1):
        if number > 1 and not await tab.flush_input():
            return
        await _send_mouse(tab, *events, *_press_and_release(tab, point, button, number, modifiers))
        events.clear()


async def hold(tab: Tab, point: Point, meanwhile: Callable[[], Awaitable[Point | None]]) -> None:
    """Click with a pause between the press and the release. `meanwhile` may give another point for the release."""
    tab.pointer = point
    press, release = _press_and_release(tab, point)
    await _send_mouse(tab, {"type": "mouseMoved", **point}, press)
    try:
        with suppress(Interrupted):  # The press has left the page.
            release |= await meanwhile() or {}
    except Refused:
        await _send_mouse(tab, release | {"x": -1, "y": -1})
        raise
    await _send_mouse(tab, release)


def _press_and_release(
    tab: Tab, point: Point, button: str = "left", number: int = 1, modifiers: Iterable[str] = ()
) -> tuple[dict[str, Any], dict[str, Any]]:
    bits = sum(_MODIFIER_BITS.get(key, 0) for key in {*modifiers, *tab.held_keys})
    shared = {"button": button, "clickCount": number, "modifiers": bits, **point}
    press = {"type": "mousePressed", "buttons": _BUTTON_BITS[button], "force": 0.5, **shared}
    return press, {"type": "mouseReleased", **shared}


async def _send_mouse(tab: Tab, *events: dict[str, Any]) -> None:
    async with tab.pause_frames():
        await _dispatch(tab, [("dispatchMouseEvent", event) for event in events])


async def insert_text(tab: Tab, text: str) -> None:
    """Put a text in at the focus in one piece, as an input method does."""
    async with tab.pause_frames():
        await _dispatch(tab, [("insertText", {"text": text})])


async def type_text(tab: Tab, text: str) -> None:
    if len(text) > _MAX_KEYSTROKES:
        await insert_text(tab, text[:-1])
        text = text[-1]
    # As keys, a tab would move the focus and a line break might send the form.
    for run in re.findall(r"[\x00-\x1f\x7f]+|[^\x00-\x1f\x7f]+", text):
        is_control = run[0] < " " or run[0] == "\x7f"
        events = [("insertText", {"text": run})] if is_control else [event for key in run for event in _keystroke(key)]
        async with tab.pause_frames():
            await _dispatch(tab, events)


def _keystroke(character: str) -> list[tuple[str, dict[str, Any]]]:
    key = {"key": character, **_KEY_OF.get(character, {})}
    down = {"type": "keyDown", "text": character, "unmodifiedText": character, **key}
    return [("dispatchKeyEvent", down), ("dispatchKeyEvent", {"type": "keyUp", **key})]


def read_keys(keys: str) -> list[str]:
    """Return the keys of a combination such as `ctrl+A`, as Playwright spells them."""
    parts = ["Space"] if keys == " " else [part.strip() for part in re.split(r"(?<=[^+])\+", keys.strip())]
    spelt = []
    for part in parts:
        name = part if part in _KEY_OF else _SPELLINGS.get(re.sub(r"[\s_]", "", part.lower()))
        if name is None or len(parts) > len(_MODIFIERS) + 1:
            raise Refused(f"Unknown key {part[:40]!r}. Keys are like Enter, Tab, ArrowDown, a, or Control+a.")
        spelt.append(name.lower() if len(name) == 1 and "ControlOrMeta" in spelt and "Shift" not in spelt else name)
    return spelt


async def press(tab: Tab, keys: list[str]) -> None:
    with suppress(Error):
        async with tab.pause_frames():
            await tab.page.keyboard.press("+".join(keys))


async def send_clicks(tab: Tab, point: Point, clicks: gestures.Clicks) -> None:
    modifiers = [key for name in clicks.modifiers for key in read_keys(name)]
    await click(tab, point, clicks.button, clicks.count, modifiers)


async def send_input(tab: Tab, sent: gestures.Input) -> None:
    """Send an input of a gesture that aims at no element, and is not the wheel."""
    point = pointer_position(tab)
    mouse = tab.page.mouse
    match sent:
        case gestures.Move(x, y):
            tab.pointer = {"x": x, "y": y}
            with tab.drawing():  # Playwright's mouse knows which buttons are held, and drags with them.
                for _ in range(_MOVE_STEPS):
                    await mouse.move(x, y)
        case gestures.Clicks():
            await send_clicks(tab, point, sent)
        case gestures.HoldButton(button, down):
            async with tab.pause_frames():
                await (mouse.down if down else mouse.up)(button=button)
            if not down:
                await after_release(tab, point)
        case gestures.HoldKey(key, down):
            await _hold_key(tab, key, down)
        case gestures.Write(text, as_keys):
            await (_write_as_keys(tab, text) if as_keys else insert_text(tab, text))


async def _hold_key(tab: Tab, name: str, down: bool) -> None:
    key, *others = read_keys(name)
    if others:
        raise Refused("Only one key at a time can be held or let go.")
    (tab.held_keys.add if down else tab.held_keys.discard)(key)
    async with tab.pause_frames():
        await (tab.page.keyboard.down if down else tab.page.keyboard.up)(key)


async def _write_as_keys(tab: Tab, text: str) -> None:
    """Type until a key leaves the page, and drop the rest. Of a long text, only a last line break is Enter."""
    text = text.replace("\r\n", "\n")
    # Each key lays the field out anew.
    if len(text) > _MAX_KEYSTROKES or (len(text) > 1 and await tab.top.call("focusedFieldIsLarge")):
        await insert_text(tab, text[:-1])
        text = text[-1]
    for key in text:
        await (press(tab, ["Enter"]) if key == "\n" else type_text(tab, key))
        if not await tab.flush_input():
            return
