"""Reads a tab: the lines of all its frames in document order, each bound to its node."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from webenv.browser.closed_roots import adopt_closed_roots
from webenv.browser.rendering import Box, Line
from webenv.browser.tab import Frame, Interrupted, Tab

_MAX_FRAME_DEPTH = 30
_DOCUMENTS_PER_COLLECTION = 6
"""Left to itself, Chromium lets dozens of earlier pages pile up in each tab, at about 3 MB each."""


class ClickMissed(Exception):
    """The page shifted under a click, which was therefore swallowed."""


@dataclass(slots=True)
class Target:
    """The element that an id stands for."""

    frame: Frame
    index: int | None
    """Its line in the frame's own snapshot. The page itself has none."""
    line: Line
    document: str
    """Tells its document from all others that the tab has shown."""
    key: int
    """Tells its element from all others of that document."""

    def __str__(self) -> str:
        return f"[{self.line.id}] {self.line.role} {self.line.name[:60]!r}"


@dataclass
class Reading:
    """The lines of a tab at one moment, and the elements that their ids stand for."""

    lines: list[Line] = field(default_factory=list)
    targets: dict[int, Target] = field(default_factory=dict)
    """By id. It is empty until `assign_ids` is called."""
    frames: list[Frame] = field(default_factory=list)
    reports: list[dict[str, Any]] = field(default_factory=list)
    """What `observe` in `page/api.js` said of each frame, the top one first."""
    candidates: list[Target] = field(default_factory=list)
    """The elements that are to have an id, the page itself first."""

    def assign_ids(self) -> None:
        """Give each element the id that it had, or else the next. A new document starts again at 1.

        Only the reading that the agent gets may do this. How many come before it in a step depends on timing.
        """
        tab = self.frames[0].tab
        if self.candidates[0].document not in tab.ids:
            tab.ids.clear()
            tab.last_id = 0
        for target in self.candidates:
            known = tab.ids[target.document]
            if (id := known.get(target.key)) is None:
                id = known[target.key] = tab.last_id = tab.last_id + 1
            target.line.id = id
            self.targets[id] = target


@dataclass
class _Document:
    frame: Frame
    report: dict[str, Any]
    children: dict[int, "_Document"]


@dataclass(frozen=True)
class _Placement:
    """Maps a frame's coordinates to the viewport's."""

    clip: Box | None
    x: float = 0
    y: float = 0
    scale: float = 1

    def box(self, box: list[float] | None) -> Box | None:
        if not box or not self.clip:
            return None
        left = max(self.x + box[0] * self.scale, self.clip[0])
        top = max(self.y + box[1] * self.scale, self.clip[1])
        right = min(self.x + box[2] * self.scale, self.clip[2])
        bottom = min(self.y + box[3] * self.scale, self.clip[3])
        return (left, top, right, bottom) if left < right and top < bottom else None

    def within(self, frame_box: list[float] | None) -> "_Placement":
        if not frame_box:
            return _Placement(None)
        x, y, scale = frame_box[4:]
        return _Placement(self.box(frame_box), self.x + x * self.scale, self.y + y * self.scale, self.scale * scale)


async def read(tab: Tab, request: dict[str, Any], viewport: tuple[int, int]) -> Reading:
    """Let each frame settle and read it. Raises `Interrupted` if the top frame is leaving."""
    tab.early_screenshot = None
    await tab.release_objects()
    if tab.uncollected_documents >= _DOCUMENTS_PER_COLLECTION:
        tab.uncollected_documents = 0
        request = request | {"collect": True}
    top = await _read_frame(tab.top, request, 0)
    tab.title = top.report["title"]
    tab.url = tab.unreachable_url or top.report["url"]
    root = Line(0, "RootWebArea", tab.title)
    reading = Reading([root], candidates=[Target(tab.top, None, root, _name_of(top, owner=""), 0)])
    _merge(reading, top, 1, _Placement((0, 0, *viewport)), owner="")
    return reading


async def locate(target: Target, viewport: tuple[int, int]) -> Box | None:
    """Return the part of an element that is in the viewport."""
    return (await _placement(target.frame, viewport)).box(await target.frame.call("box", target.index))


async def _placement(frame: Frame, viewport: tuple[int, int]) -> _Placement:
    if frame.parent is None:
        return _Placement((0, 0, *viewport))
    return (await _placement(frame.parent, viewport)).within(await frame.parent.call("box", frame.line))


async def _read_frame(frame: Frame, request: dict[str, Any], nesting: int) -> _Document:
    report = await frame.call("observe", request)
    if report.get("missed"):
        raise ClickMissed
    if report.get("leaving"):
        raise Interrupted
    if report["isFirst"] and request["declaredRoots"] and await adopt_closed_roots(frame):
        frame.tab.changed = True
    lines = [index for index, line in enumerate(report["lines"]) if line[1] == "Iframe" and nesting < _MAX_FRAME_DEPTH]
    children = await asyncio.gather(*(_read_child(frame, index, request, nesting + 1) for index in lines))
    return _Document(frame, report, {index: child for index, child in zip(lines, children, strict=True) if child})


async def _read_child(parent: Frame, line: int, request: dict[str, Any], nesting: int) -> _Document | None:
    try:
        return await _read_frame(await parent.child(line), request, nesting)
    except Interrupted:
        # The frame vanished or is navigating. The tab is read again.
        parent.tab.changed = True
        return None


def _name_of(document: _Document, owner: str) -> str:
    """Name a document by the element that frames it, and by when it began."""
    return f"{owner}/{document.report['position'][0]}"


def _merge(reading: Reading, document: _Document, depth: int, placement: _Placement, owner: str) -> None:
    reading.frames.append(document.frame)
    reading.reports.append(document.report)
    own_name = _name_of(document, owner)
    for index, (level, role, name, states, key, *extras) in enumerate(document.report.pop("lines")):
        box = extras[0] if extras else None
        line = Line(depth + level, role, name, states, box and placement.box(box), extras[1] if extras[1:] else None)
        reading.lines.append(line)
        if key:
            reading.candidates.append(Target(document.frame, index, line, own_name, key))
        if index in document.children:
            _merge(reading, document.children[index], line.depth + 1, placement.within(box), f"{own_name}/{key}")
