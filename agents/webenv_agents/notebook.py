"""Notes that a model keeps for itself. Unlike its earlier steps, they are in every later prompt."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from webenv import UsageError
from webenv_agents.model import Reply, ToolCall
from webenv_agents.replies import before_imagined, ends_within_action, text_tool

DEFAULT_SIZE = 30_000
"""In characters. It leaves a line or two for each errand of the longest shift."""
NOTE_TOOLS = (
    text_tool("note", "Write a note, or replace the one of this name. It costs no step.", "name", "text"),
    text_tool("strike", "Remove the note of this name. It costs no step.", "name"),
)

_NAME = r" ?\[(?P<name>[^\]\n]+)\][*_]*"
_MORE_ITEMS = r"(?:\n[ \t]*(?:[-*•]|\d+\.) (?![*_]*(?:note ?\[|strike ?\[|(?:action|thought)[*_]*:)).*)*"
_WRITE = rf"note{_NAME}(?::[*_]*(?P<text>.*{_MORE_ITEMS})| *\[(?P<bracketed>.*)\][ \t]*$)"
_STRIKE = rf"strike{_NAME.replace('name', 'struck')}[ \t.]*$"
_EDIT = re.compile(rf"^[ \t>#*_-]*(?:{_WRITE}|{_STRIKE})\n?", re.IGNORECASE | re.MULTILINE)
_LONGEST_NAME = 80
_MOST_PROBLEMS = 5


@dataclass(frozen=True)
class Edit:
    """A change to one note. With `text` None it strikes the note."""

    name: str
    text: str | None


@dataclass(frozen=True)
class Edited:
    """What came of the edits in one reply.

    Args:
        lines: For the trace, each edit that was made.
        problems: For the model, why others were not made.
        is_text_lost: Whether a note was refused, so that the model should write it again while it sees the page.
    """

    lines: Sequence[str] = ()
    problems: Sequence[str] = ()
    is_text_lost: bool = False

    def details(self) -> dict[str, Any]:
        """For the trace."""
        named = {"notes": self.lines, "note_problems": self.problems}
        return {name: list(lines) for name, lines in named.items() if lines}


class Notebook:
    """Named notes, in the order in which they were first written, so that a new one leaves a prompt's start alone.

    Args:
        limit: The most characters that names and texts may have together.
    """

    def __init__(self, limit: int) -> None:
        if limit < 0:
            raise UsageError(f"notes is a number of characters, and cannot be {limit}.")
        self.limit = limit
        self._lines: dict[str, str] = {}
        self._size = 0

    def __str__(self) -> str:
        """The notes as a prompt shows them. It is empty if there are none."""
        room = f"({self._size:,} of {self.limit:,} characters are used.)"
        return "\n".join(["Your notes:", *self._lines.values(), room]) if self._lines else ""

    def edit(self, edits: Sequence[Edit]) -> Edited:
        """Make those edits that fit. Of several to one note the last counts, and those that free room go first."""
        latest = {edit.name.casefold(): edit for edit in edits}
        made: list[str] = []
        refused: list[str] = []
        unknown: list[str] = []
        for edit in sorted(latest.values(), key=lambda each: self._growth(each) > 0):
            key = edit.name.casefold()
            if reason := self._objection(edit):
                refused.append(reason)
            elif edit.text is not None:
                self._size += self._growth(edit)
                self._lines[key] = _line(edit)
                made.append(f"Note {_line(edit)}")
            elif key in self._lines:
                self._size -= len(self._lines.pop(key))
                made.append(f"Strike [{edit.name}]")
            else:
                unknown.append(f"There is no note [{edit.name}] to strike.")
        return Edited(made, [*refused, *unknown][:_MOST_PROBLEMS], bool(refused))

    def _growth(self, edit: Edit) -> int:
        return len(_line(edit)) - len(self._lines.get(edit.name.casefold(), ""))

    def _objection(self, edit: Edit) -> str:
        if not edit.name or edit.text == "":
            return "A note was not saved: it needs a name and a text."
        if (size := self._size + self._growth(edit)) > self.limit:
            return (
                f"The note [{edit.name}] was not saved: your notes would have {size:,} characters, and the limit is"
                f" {self.limit:,}. Strike or shorten some, and write it again."
            )
        return ""


def take_edits(reply: Reply) -> tuple[list[Edit], Reply]:
    """The edits in a reply's text and tool calls, and the reply without them, so that none is read as an action."""
    text = reply.text.replace("\r\n", "\n")
    finished = text[: text.rfind("\n") + 1] if reply.is_cut_off else text  # Half a note may say something else.
    meant = before_imagined(finished)
    edits, rest = _from_text(meant)
    names = [tool["name"] for tool in NOTE_TOOLS]
    called = [_from_call(call) for call in reply.tool_calls if call.name in names]
    others = tuple(call for call in reply.tool_calls if call.name not in names)
    earlier = [edit for said in reply.earlier_texts for edit in _from_text(said)[0]]
    return [*earlier, *edits, *called], replace(reply, text=rest + text[len(meant) :], tool_calls=others)


def _from_text(text: str) -> tuple[list[Edit], str]:
    edits = []
    rest = ""
    end = 0
    for found in _EDIT.finditer(text):
        rest += text[end : found.start()]
        end = found.end()
        if ends_within_action(rest):  # It is a line of what the model types.
            rest += found[0]
        elif found["struck"]:
            edits.append(_edit(found["struck"], None))
        else:
            edits.append(_edit(found["name"], found["text"] or found["bracketed"] or ""))
    return edits, rest + text[end:]


def _from_call(call: ToolCall) -> Edit:
    try:
        arguments = json.loads(call.arguments)
        return _edit(str(arguments["name"]), str(arguments["text"] or "") if call.name == "note" else None)
    except (ValueError, RecursionError, KeyError, TypeError):
        return Edit("", "")


def _edit(name: str, text: str | None) -> Edit:
    """Each note is one line, so that none can pass for another part of the prompt."""
    plain_name = " ".join(re.sub(r"[\[\]]", " ", name).split())[:_LONGEST_NAME]
    return Edit(plain_name, text and " ".join(text.split()))


def _line(edit: Edit) -> str:
    return "" if edit.text is None else f"[{edit.name}]: {edit.text}"
