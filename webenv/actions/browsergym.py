"""Reads BrowserGym's calls as actions. Each entry of `FUNCTIONS` has the signature of the call of that name."""

import inspect
import math
import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import Any, cast, get_args

from webenv.actions import types
from webenv.actions.calls import Call, NotACall, read_call
from webenv.actions.gestures import (
    Clicks,
    Focus,
    Gesture,
    GiveFile,
    HoldButton,
    HoldKey,
    Input,
    Move,
    Tick,
    Wheel,
    Write,
)
from webenv.actions.types import IMPOSSIBLE, Action, Button, Invalid

_MODIFIERS = ("Alt", "Control", "ControlOrMeta", "Meta", "Shift")
_MAX_NUMBER = 10**9


def _id(bid: Any) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", str(bid).strip()):
        raise NotACall(f"{str(bid)[:40]!r} is not an element's id, such as '12'")
    return int(bid)


def _text(value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise NotACall(f"a string was expected, not {type(value).__name__}")
    return str(value)


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list | tuple) else [value]))


def _number(value: Any) -> float:
    if type(value) not in (int, float) or abs(value) >= _MAX_NUMBER or math.isnan(value):
        raise NotACall(f"{str(value)[:40]!r} is not a number of pixels")
    return cast(float, value)


def _move(x: Any, y: Any) -> Move:
    return Move(_number(x), _number(y))


def _button(name: Any) -> Button:
    if name not in get_args(Button):
        raise NotACall(f"the button is one of {', '.join(get_args(Button))}")
    return cast(Button, name)


def _file(file: Any) -> str:
    if len(names := _texts(file)) != 1:
        raise NotACall("it takes one file at a time")
    return PurePosixPath(names[0]).name


def _gesture(*inputs: Input, id: int | None = None) -> Gesture:
    return Gesture("", inputs, id)


def _click(bid: Any, button: Any, modifiers: Any, count: int) -> Action:
    clicks = Clicks(_button(button), count, _texts(modifiers))
    if not set(clicks.modifiers) <= set(_MODIFIERS):
        raise NotACall(f"the modifiers are {', '.join(_MODIFIERS)}")
    return types.Click(_id(bid)) if clicks == Clicks() else _gesture(clicks, id=_id(bid))


def _mouse_click(x: Any, y: Any, button: Any, count: int) -> Action:
    return types.ClickAt(math.floor(_number(x)), math.floor(_number(y)), _button(button), count)


def _drag(start: Move, end: Move) -> Gesture:
    return _gesture(start, HoldButton("left", True), end, HoldButton("left", False))


FUNCTIONS: dict[str, Callable[..., Action]] = {
    "send_msg_to_user": lambda text: types.Stop(_text(text)),
    "report_infeasible": lambda reason: types.Stop(IMPOSSIBLE),
    "noop": lambda wait_ms=1000: types.Wait(),
    "click": lambda bid, button="left", modifiers=(): _click(bid, button, modifiers, 1),
    "dblclick": lambda bid, button="left", modifiers=(): _click(bid, button, modifiers, 2),
    "hover": lambda bid: types.Hover(_id(bid)),
    "fill": lambda bid, value, enable_autocomplete_menu=False: types.Type(_id(bid), _text(value), enter=False),
    "select_option": lambda bid, options: types.Select(_id(bid), _texts(options)),
    "press": lambda bid, key_comb: types.Press(_text(key_comb), _id(bid)),
    "focus": lambda bid: _gesture(Focus(), id=_id(bid)),
    "clear": lambda bid: types.Clear(_id(bid)),
    "check": lambda bid: _gesture(Tick(True), id=_id(bid)),
    "uncheck": lambda bid: _gesture(Tick(False), id=_id(bid)),
    "drag_and_drop": lambda from_bid, to_bid: types.Drag(_id(from_bid), _id(to_bid)),
    "upload_file": lambda bid, file: types.Upload(_id(bid), _file(file)),
    "scroll": lambda delta_x, delta_y: _gesture(Wheel(_number(delta_x), _number(delta_y))),
    "scroll_at": lambda x, y, dx, dy: _gesture(_move(x, y), Wheel(_number(dx), _number(dy))),
    "mouse_move": lambda x, y: _gesture(_move(x, y)),
    "mouse_down": lambda x, y, button="left": _gesture(_move(x, y), HoldButton(_button(button), True)),
    "mouse_up": lambda x, y, button="left": _gesture(_move(x, y), HoldButton(_button(button), False)),
    "mouse_click": lambda x, y, button="left": _mouse_click(x, y, button, 1),
    "mouse_dblclick": lambda x, y, button="left": _mouse_click(x, y, button, 2),
    "mouse_drag_and_drop": lambda from_x, from_y, to_x, to_y: _drag(_move(from_x, from_y), _move(to_x, to_y)),
    "mouse_upload_file": lambda x, y, file: _gesture(_move(x, y), GiveFile(_file(file))),
    "keyboard_press": lambda key: types.Press(_text(key)),
    "keyboard_down": lambda key: _gesture(HoldKey(_text(key), True)),
    "keyboard_up": lambda key: _gesture(HoldKey(_text(key), False)),
    "keyboard_type": lambda text: _gesture(Write(_text(text), as_keys=True)),
    "keyboard_insert_text": lambda text: _gesture(Write(_text(text), as_keys=False)),
    "goto": lambda url: types.Goto(_text(url)),
    "go_back": lambda: types.GoBack(),
    "go_forward": lambda: types.GoForward(),
    "new_tab": lambda: types.NewTab(),
    "tab_close": lambda: types.CloseTab(),
    "tab_focus": lambda index: types.TabFocus(_id(index)),
}

_STRING = r'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+\''''
_NAME = rf"(?<![\w.])(?:{'|'.join(FUNCTIONS)})[ \t]*\("
_COMMENT_OR_NAME = re.compile(rf"#[^\n]*|(?P<name>{_NAME})")
_ARGUMENTS = re.compile(rf"""(?:{_STRING}|#[^\n]*|[^()'"#])*+\)""", re.DOTALL)
_AT_THE_START = re.compile(rf"(?:\s|```\w*\n|`|#[^\n]*+)*+{_NAME}")


def calls_in(text: str) -> Iterator[str]:
    """Find the calls in a reply, without the prose and comments around them. A malformed one runs to the end."""
    position = 0
    while found := _COMMENT_OR_NAME.search(text, position):
        position = found.end()
        if found["name"]:
            arguments = _ARGUMENTS.match(text, position)
            position = arguments.end() if arguments else len(text)
            yield text[found.start() : position]


def read_action(text: str) -> Action | Invalid | None:
    """Read one call, which comments or a code fence may surround. None if the text starts otherwise."""
    if not _AT_THE_START.match(text):
        return None
    first, *others = calls_in(text)
    if others:
        return Invalid(f"A step takes one call, and this has {1 + len(others)}.")
    try:
        return to_action(read_call(first))
    except NotACall as error:
        return Invalid(f"Cannot read {first[:80]!r}: {error}.")


def to_action(call: Call) -> Action:
    function = FUNCTIONS[call.name]
    signature = inspect.signature(function)
    try:
        signature.bind(*call.arguments, **call.named)
    except TypeError:
        raise NotACall(f"it is written {call.name}{signature}") from None
    if any(re.search("[\ud800-\udfff]", each) for each in (*call.arguments, *call.named.values()) if type(each) is str):
        raise NotACall("it holds half of a surrogate pair")
    action = function(*call.arguments, **call.named)
    return Gesture(str(call), action.inputs, action.id) if isinstance(action, Gesture) else action
