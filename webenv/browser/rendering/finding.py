"""Picks the lines that answer `find`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile

from webenv.browser.rendering.line import Line
from webenv.observation.diffs import FOUND

_MOST_MATCHES = 20
_RECORD_ROLES = ("article", "row")
_MOST_LINES_OF_A_RECORD = 20


def find_lines(lines: Sequence[Line], text: str) -> tuple[str, list[Line]]:
    """Return a heading, and the lines that have the text, each with its ancestors and the rest of its row or card."""
    wanted = _plain(text)
    kept: dict[int, Line] = {}
    ancestors: list[int] = []
    matches = 0
    for index, line in enumerate(lines):
        while ancestors and lines[ancestors[-1]].depth >= line.depth:
            ancestors.pop()
        ancestors.append(index)
        if (match := _matching(line, wanted)) and (matches := matches + 1) <= _MOST_MATCHES:
            record = next((at for at in reversed(ancestors) if lines[at].role in _RECORD_ROLES), index)
            kept = {at: lines[at] for at in (*ancestors, *_within(lines, record))} | kept | {index: match}
    count = {0: "no line has", 1: "1 line has"}.get(matches, f"{matches:,} lines have")
    shown = f" These are the first {_MOST_MATCHES}." if matches > _MOST_MATCHES else ""
    return f"{FOUND}{count} {text[:100]!r}.{shown})", [kept[index] for index in sorted(kept)]


def _within(lines: Sequence[Line], parent: int) -> list[int]:
    """The indexes of an element's descendants, unless there are too many."""
    below = takewhile(lambda at: lines[at].depth > lines[parent].depth, range(parent + 1, len(lines)))
    found = list(islice(below, _MOST_LINES_OF_A_RECORD + 1))
    return found if len(found) <= _MOST_LINES_OF_A_RECORD else []


def _matching(line: Line, wanted: str) -> Line | None:
    """The line if it has the text. Of a list, only the options that have it are kept."""
    states = line.states or {}
    if any(wanted in _plain(str(each)) for each in (line.name, states.get("value", ""), states.get("placeholder", ""))):
        return line
    options = [option for option in states.get("options", ()) if wanted in _plain(option)]
    return replace(line, states=states | {"options": options}) if options else None


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()
