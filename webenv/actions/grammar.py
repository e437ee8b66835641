"""The action grammar. One table of verbs gives the parser, the help for prompts and the tool schemas."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from webenv.actions import browsergym, types
from webenv.actions.types import Action, Invalid

MAX_ACTION_CHARS = 100_000
MAX_BATCH = 50
"""The most actions in a list that `step` takes."""
_MAX_PATH_POINTS = 100


@dataclass(frozen=True)
class Verb:
    """One kind of action: how it is written and what it does."""

    action: type[Action]
    usage: str
    help: str
    pattern: str = ""
    """Matches what follows the verb. Its groups are named after the action's fields."""

    @property
    def name(self) -> str:
        return self.action.verb()

    @property
    def needs_id(self) -> bool:
        """Whether it is of no use to an agent that is shown no ids."""
        return "id" in self.action.__annotations__ and not hasattr(self.action, "id")


def _number(name: str) -> str:
    return rf"\s*\[\s*(?P<{name}>[0-9]{{1,9}})\s*\]"


def _pixel(name: str) -> str:
    return rf"\s*\[\s*(?P<{name}>-?[0-9]{{1,9}})(?:\.[0-9]*)?\s*\]"


def _text(name: str) -> str:
    return rf"\s*\[(?P<{name}>.*)\]"


_ID = _number("id")
_TYPED = r"\s*\[(?P<text>.*?)\](?:\s*+\[(?:press_enter_after=)?(?P<enter>[01])\])?"
_DIRECTION = r"\s*+\[?\s*+(?:direction=)?(?P<direction>(?ai:up|down|left|right))\s*+\]?"
_POINT = _pixel("x") + _pixel("y")
_CLICKS = r"(?:\s*\[\s*(?P<button>(?ai:left|right|middle))\s*\])?(?:\s*\[\s*(?P<count>[123])\s*\])?"
_PATH = r"(?P<path>(?:\s*+\[\s*+(?:-?[0-9]{1,9}(?:\.[0-9]*)?)?\s*+\])*+)"

VERBS = (
    Verb(types.Click, "click [id]", "Click an element.", _ID),
    Verb(types.Hover, "hover [id]", "Move the pointer over an element.", _ID),
    Verb(
        types.Type,
        "type [id] [text] [0|1]",
        "Replace a field's content with the text, then press Enter unless the flag is 0.",
        _ID + _TYPED,
    ),
    Verb(types.Clear, "clear [id]", "Empty a field.", _ID),
    Verb(
        types.Press,
        "press [keys] or press [id] [keys]",
        "Press a key or a combination, such as Enter or Control+a, on an element if one is given.",
        f"(?:{_ID})?" + r"\s*\[(?P<keys>.+)\]",
    ),
    Verb(
        types.Select,
        "select [id] [label] [label]...",
        "Choose options of a dropdown or list by their labels.",
        _ID + r"\s*(?P<labels>\[.*\])",
    ),
    Verb(
        types.Scroll,
        "scroll [up|down|left|right] or scroll [id] [up|down|left|right]",
        "Scroll the page, or the pane that holds an element.",
        f"(?:{_ID})?{_DIRECTION}",
    ),
    Verb(types.Drag, "drag [id] [id]", "Drag the first element onto the second.", _ID + _number("to")),
    Verb(types.Upload, "upload [id] [file name]", "Give a file to a file field.", _ID + _text("file")),
    Verb(
        types.ClickAt,
        "click_at [x] [y] [left|right|middle] [1|2|3]",
        "Click a point, in pixels from the top left of the screenshot. The button and the count are optional.",
        _POINT + _CLICKS,
    ),
    Verb(types.HoverAt, "hover_at [x] [y]", "Move the pointer to a point.", _POINT),
    Verb(
        types.DragAt, "drag_at [x] [y] [x] [y]...", "Drag from the first point, through any others, to the last.", _PATH
    ),
    Verb(
        types.ScrollAt,
        "scroll_at [x] [y] [dx] [dy]",
        "Scroll what lies at a point by dx pixels to the right and dy down. Either may be negative.",
        _POINT + _pixel("dx") + _pixel("dy"),
    ),
    Verb(types.Write, "write [text]", "Type at the focus. It replaces nothing, and presses no Enter.", _text("text")),
    Verb(
        types.Zoom,
        "zoom [x] [y] [width] [height]",
        "Show a part of the screenshot enlarged.",
        _POINT + _pixel("width") + _pixel("height"),
    ),
    Verb(types.Find, "find [text]", "Show only the places on the page that have a text.", r"\s*\[(?P<text>\s*+.+)\]"),
    Verb(types.Goto, "goto [url]", "Open a URL in the current tab.", _text("url")),
    Verb(types.GoBack, "go_back", "Go to the previous page."),
    Verb(types.GoForward, "go_forward", "Undo go_back."),
    Verb(types.Reload, "reload", "Load the page again."),
    Verb(types.NewTab, "new_tab", "Open an empty tab."),
    Verb(types.TabFocus, "tab_focus [n]", "Switch to tab n; the first is 0.", _number("index")),
    Verb(types.CloseTab, "close_tab or close_tab [n]", "Close the current tab, or tab n.", f"(?:{_number('index')})?"),
    Verb(types.Wait, "wait", "Wait for a page that is still busy, and look again."),
    Verb(types.Ask, "ask [question]", "Ask the user a question.", _text("question")),
    Verb(
        types.Stop,
        "stop [answer]",
        "End the task, with the answer if one was asked for.",
        f"(?:{_text('answer')})?",
    ),
)
VERBS_BY_NAME = {verb.name: verb for verb in VERBS}


def _read_labels(text: str) -> tuple[str, ...]:
    """Read labels that are written as `[a] [b]`, `["a", "b"]` or `[["a", "b"]]`."""
    for candidate in (text, text[1:-1]):
        try:
            labels = json.loads(candidate) if not candidate.startswith("[[[") else None
        except (ValueError, RecursionError):
            continue
        if isinstance(labels, list) and all(isinstance(label, str) for label in labels):
            return tuple(labels)
    return tuple(re.split(r"\]\s*+\[", text[1:-1]))


def _read_path(text: str) -> tuple[tuple[int, int], ...]:
    numbers = [int(number) for number in re.findall(r"\[\s*(-?[0-9]+)", text)]
    if len(numbers) % 2 or not 2 <= len(numbers) // 2 <= _MAX_PATH_POINTS:
        has = f"has {len(numbers):,} numbers" if numbers else "is empty"
        raise ValueError(f"The path {has}. Give 2 to {_MAX_PATH_POINTS} points, as: drag_at [x] [y] [x] [y]")
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


@dataclass(frozen=True)
class _Field:
    """How an action's field is read from text, and its JSON Schema. `read` may raise `ValueError`."""

    read: Callable[[str], Any]
    schema: Mapping[str, Any]


_INTEGER = _Field(int, {"type": "integer"})
_STRING = _Field(str, {"type": "string"})
_PAIR = {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2}
FIELDS = {
    **dict.fromkeys(("id", "to", "index", "x", "y", "dx", "dy", "width", "height"), _INTEGER),
    **dict.fromkeys(("text", "keys", "file", "url", "question", "answer"), _STRING),
    "enter": _Field(lambda flag: flag == "1", {"type": "boolean"}),
    "labels": _Field(_read_labels, {"type": "array", "items": {"type": "string"}}),
    "direction": _Field(str.lower, {"type": "string", "enum": ["up", "down", "left", "right"]}),
    "button": _Field(str.lower, {"type": "string", "enum": ["left", "right", "middle"]}),
    "count": _Field(int, {"type": "integer", "minimum": 1, "maximum": 3}),
    "path": _Field(_read_path, {"type": "array", "items": _PAIR, "description": "Points, each as [x, y]."}),
}


def parse(text: object) -> Action | Invalid:
    """Read an action from its text. This never raises, and never executes anything.

    Args:
        text: One action, such as `click [12]`, or one of BrowserGym's calls, such as `click('12')`.

    Returns:
        The action, or `Invalid` with the reason why the text is not one.
    """
    if not isinstance(text, str):
        return Invalid(f"An action is a string such as 'click [12]', not {type(text).__name__}.")
    if len(text) > MAX_ACTION_CHARS:
        return Invalid(f"The action has {len(text):,} characters; the limit is {MAX_ACTION_CHARS:,}.")
    text = text.strip()
    if not text:
        return Invalid("The action is empty. Give one action, such as 'click [12]'.")
    if text.startswith("["):
        return _not_a_batch(text)
    action = _read(text)
    if isinstance(action, Invalid) and "(" in text:
        action = browsergym.read_action(text) or action
    if isinstance(action, Action) and re.search("[\ud800-\udfff]", str(action)):  # An escape can bring one.
        return Invalid("The action is not valid Unicode: it holds half of a surrogate pair.")
    return action


def _read(text: str) -> Action | Invalid:
    name = re.split(r"[^A-Za-z_]", text, maxsplit=1)[0]
    verb = VERBS_BY_NAME.get(name.lower())
    if verb is None:
        return unknown_verb(name or text)
    match = re.fullmatch(verb.pattern, text[len(name) :], re.DOTALL)
    if match is None:
        return Invalid(f"Cannot read {text[:80]!r}. Write one action, as: {verb.usage}")
    try:
        values = {key: FIELDS[key].read(value) for key, value in match.groupdict().items() if value is not None}
    except ValueError as error:
        return Invalid(str(error))
    return verb.action(**values)


def _not_a_batch(text: str) -> Invalid:
    """Say what is wrong with a list of actions as JSON, which is how a batch that is refused is written down."""
    try:
        count = len(json.loads(text))
    except (ValueError, RecursionError):
        return unknown_verb(text)
    if 1 <= count <= MAX_BATCH:
        return Invalid("Give a batch as a list of actions, and not as one text.")
    return Invalid(f"The batch has {count:,} actions, so none was taken. It may have 1 to {MAX_BATCH}.")


def unknown_verb(name: str) -> Invalid:
    nearest = get_close_matches(name[:40].lower(), VERBS_BY_NAME, n=1)
    hint = f"Did you mean {nearest[0]}?" if nearest else f"The actions are: {', '.join(VERBS_BY_NAME)}."
    return Invalid(f"Unknown action {name[:40]!r}. {hint}")


def usable_verbs(ids: bool) -> list[Verb]:
    return [verb for verb in VERBS if ids or not verb.needs_id]


def help_text(ids: bool = True) -> str:
    """Describe the actions for a prompt, with one line for each verb.

    Args:
        ids: Whether the agent is shown ids. If not, the verbs that need one are left out.
    """
    return "\n".join(f"{verb.usage}: {verb.help}" for verb in usable_verbs(ids))
