"""Chooses the lines that an observation shows: those in the viewport, and as many as fit the budget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from webenv.browser.rendering.finding import find_lines
from webenv.browser.rendering.formats import FORMATS, is_marked
from webenv.browser.rendering.line import Line
from webenv.browser.rendering.tree import as_tree
from webenv.browser.settings import BrowserSettings

_CUT_ABOVE = "(Cut: {} lines above. scroll [up] shows them.)"
_CUT_BELOW = "(Cut: {} lines below. scroll [down] shows them.)"
_ROOM_FOR_CUTS = len(_CUT_ABOVE + _CUT_BELOW) + 14


@dataclass(frozen=True)
class Excerpt:
    """The run of lines that fitted `max_chars`, out of all that there were."""

    lines: Sequence[Line] = ()
    sizes: Sequence[int] = ()
    room: int = 0
    start: int = 0
    end: int = 0

    def turned(self, direction: str) -> int | None:
        """Return where the next (`down`) or the previous (`up`) excerpt starts, if there is one."""
        if direction == "down":
            return self.end if self.end < len(self.lines) else None
        if self.start == 0:
            return None
        return self.start - _fitting(self.sizes[: self.start][::-1], self.room)


class TextRenderer:
    """Writes an observation's text, and keeps in `excerpt` which part of a text that was too long it showed."""

    def __init__(self, settings: BrowserSettings) -> None:
        self._settings = settings
        self._format = FORMATS[settings.text or "tree"]
        self.excerpt = Excerpt()

    def render(self, notices: Sequence[str], lines: Sequence[Line], start: int | None, scrolled: bool) -> str:
        """Write the text. A cut one begins at `start`, or follows the viewport if the page has `scrolled`."""
        if self._settings.viewport_only or self._settings.text == "marks":
            lines, more = _in_sight(lines)
            notices = [*notices, *more]
        if self._settings.text == "marks":
            lines = [line for line in _unfolded(lines) if line.box and (line.name or is_marked(line))]
        texts = [*notices, *(as_tree(lines, condensed=True) if self._format is as_tree else self._format(lines))]
        self.excerpt = Excerpt()
        budget = self._settings.max_chars
        if budget is None or sum(map(len, texts)) + len(texts) <= budget + 1:
            return "\n".join(texts)
        return self._cut(_shortened("\n".join(notices), budget // 3), lines, budget, start, scrolled)

    def render_found(self, notices: Sequence[str], lines: Sequence[Line], wanted: str) -> str:
        """Write the answer to `find`, from the whole page."""
        heading, found = find_lines(_unfolded(lines), wanted)
        text = "\n".join([*notices, heading, *self._format(found)])
        return _shortened(text, self._settings.max_chars or len(text))

    def _cut(self, notices: str, lines: Sequence[Line], budget: int, start: int | None, scrolled: bool) -> str:
        room = budget - len(notices) - _ROOM_FOR_CUTS
        lines = [piece for line in lines for piece in self._pieces(line, (budget - budget // 3 - _ROOM_FOR_CUTS) - 1)]
        texts = [_shortened(text, room - 1) for text in self._format(lines)]
        sizes = [len(text) + 1 for text in texts]
        start = min(start or 0, len(lines) - 1)
        if scrolled:
            anchor = _viewport_start(lines)
            start = start if start <= anchor < start + _fitting(sizes[start:], room) else anchor
        end = start + _fitting(sizes[start:], room)
        self.excerpt = Excerpt(lines, sizes, room, start, end)
        above = _CUT_ABOVE.format(start) if start else ""
        below = _CUT_BELOW.format(len(lines) - end) if end < len(lines) else ""
        return "\n".join(filter(None, [notices, above, *texts[start:end], below]))

    def _pieces(self, line: Line, longest: int) -> list[Line]:
        """Split a line whose name is too long for the budget into several, each with a part of the name."""
        if len(line.name) < longest // 12 or len(self._format([replace(line, states=None)])[0]) <= longest:
            return [line]
        middle = line.name.rfind(" ", len(line.name) // 3, len(line.name) // 2) + 1 or len(line.name) // 2
        halves = replace(line, name=line.name[:middle]), replace(line, name=line.name[middle:], states=None)
        return [piece for half in halves for piece in self._pieces(half, longest)]


def _unfolded(lines: Sequence[Line]) -> list[Line]:
    """The lines without those that only HTML needs, since their row has their text."""
    return [line for line in lines if not (line.markup and line.markup["folded"])]


def _fitting(sizes: Sequence[int], room: int) -> int:
    for count, size in enumerate(sizes):
        room -= size
        if room < 0:
            return count
    return len(sizes)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 6] + "…(cut)"


def _viewport_start(lines: Sequence[Line]) -> int:
    """Return the start of the longest run of lines in sight. Shorter runs are fixed headers and the like."""
    runs = [list(run) for in_sight, run in groupby(range(len(lines)), lambda at: bool(lines[at].box)) if in_sight]
    return max(runs, key=len)[0] if runs else 0


def _in_sight(lines: Sequence[Line]) -> tuple[list[Line], list[str]]:
    """Return the lines in the viewport with their ancestors, and a notice if there are others."""
    kept: list[Line] = []
    wanted_above = 1
    for line in reversed(lines):
        if line.box or line.depth < wanted_above:
            kept.append(line)
            wanted_above = max(line.depth, 1)
    hidden = len(lines) - len(kept)
    return kept[::-1], ["Only the viewport is shown. scroll reaches the rest."] if hidden else []
