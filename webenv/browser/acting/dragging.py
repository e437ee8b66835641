"""Drags with the pauses that a person makes. Playwright's mouse starts HTML drag and drop where the page has that."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import pairwise

from playwright.async_api import Error

from webenv.browser import devices
from webenv.browser.acting.aiming import aim, explain_refusal, through_frames
from webenv.browser.reading import Target
from webenv.browser.tab import Frame, Interrupted, Point

_STEPS = 4
_NUDGE_PIXELS = 8
_HOLD_MS = 500
"""How long a list may ask that an item be held before it can be moved."""
_DWELL_MS = 1000
"""How long a list may ignore the pointer after it has moved an item."""
_DWELLS = 3


async def drag(source: Target, destination: Target) -> None:
    frame = source.frame
    mouse = frame.tab.page.mouse
    is_in_one_frame = destination.frame is frame
    async with explain_refusal(destination):
        await aim(destination, pressing=False)
    async with explain_refusal(source):
        start = await aim(source)
    if is_in_one_frame:
        await frame.call("beginDrag", source.index, destination.index)
    async with _holding(frame, start):
        await mouse.move(start["x"] + _NUDGE_PIXELS, start["y"] + _NUDGE_PIXELS, steps=2)
        await frame.call("rest")
        async with explain_refusal(destination):
            point = await destination.frame.call("aimAtDrop", destination.index, is_in_one_frame)
            end = await through_frames(destination.frame, point, pressing=False)
        await _arrive(destination.frame, end)
        if is_in_one_frame:
            await frame.call("checkDragLater", str(source))


async def drag_along(frame: Frame, path: Sequence[Point]) -> None:
    """Drag through these points of the viewport. `frame` is the top one."""
    mouse = frame.tab.page.mouse
    if part := await frame.call("dragScrollbar", path[0], path[-1]):
        if part == "track":
            await devices.click(frame.tab, path[0])
        return
    async with _holding(frame, path[0]):
        for start, end in pairwise(path):
            # A list takes up its item only after the first move.
            await mouse.move(*(start[axis] + (end[axis] - start[axis]) / _STEPS for axis in "xy"), steps=2)
            await frame.call("rest")
            await (_arrive(frame, end) if end is path[-1] else mouse.move(end["x"], end["y"]))


@asynccontextmanager
async def _holding(frame: Frame, start: Point) -> AsyncIterator[None]:
    """Hold the button down from `start` on, while the block moves the pointer."""
    tab = frame.tab
    tab.pointer = start  # From now on, a navigation must take the pointer off the page.
    with tab.drawing():
        await tab.page.mouse.move(start["x"], start["y"])
        await tab.page.mouse.down()
        try:
            await frame.call("rest", _HOLD_MS)
            yield
        finally:
            with suppress(Error):
                async with tab.pause_frames():
                    await tab.page.mouse.up()
        await devices.after_release(tab, devices.pointer_position(tab))


async def _arrive(frame: Frame, end: Point) -> None:
    """Move to the end, and stay there until the page has stopped making room."""
    mouse = frame.tab.page.mouse
    frame.tab.pointer = end
    await mouse.move(end["x"], end["y"], steps=_STEPS)
    with suppress(Interrupted):
        for dwell in range(_DWELLS):
            if not await frame.call("rest", _DWELL_MS) and dwell:
                break
            await mouse.move(end["x"], end["y"])
