"""Finds the point of the viewport at which the pointer reaches a target, and clicks there."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from webenv.browser import devices
from webenv.browser.reading import Target
from webenv.browser.tab import Frame, Interrupted, Point, Refused

_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@asynccontextmanager
async def explain_refusal(target: object) -> AsyncIterator[None]:
    """Make a whole sentence of what the page says about a target, such as "is disabled"."""
    try:
        yield
    except Refused as refusal:
        raise Refused(f"{target} {refusal}.") from None
    except Interrupted:
        raise Refused(f"{target} is no longer on the page.") from None


async def aim(target: Target, pressing: bool = True) -> Point:
    point = await target.frame.call("aim", target.index, {"pressing": pressing})
    return await through_frames(target.frame, point, pressing)


async def through_frames(frame: Frame, point: Point, pressing: bool) -> Point:
    isolated = frame.isolated
    while frame.parent:
        point = await frame.parent.call("aimThrough", frame.line, point, {"pressing": pressing})
        frame = frame.parent
    if isolated:  # Chromium picks the process that gets the pointer by what it last drew.
        await frame.send("Runtime.evaluate", expression=_TWO_FRAMES, awaitPromise=True)
    return point


async def click(target: Target) -> None:
    """Click a target. If the press makes a field send its value, the button is held until the answer has come."""
    frame = target.frame

    async def hold() -> Point | None:
        moved = await frame.call("holdPress", target.index, aimed["requests"])
        return moved and await through_frames(frame, moved, pressing=False)

    async with explain_refusal(target):
        aimed = await frame.call("aimToClick", target.index)
        point = await through_frames(frame, aimed["point"], pressing=True)
        await (devices.click(frame.tab, point) if aimed["requests"] is None else devices.hold(frame.tab, point, hold))


async def require_outcome(frame: Frame) -> str | None:
    """Run the check that an action has left in the page. Returns its notice, and raises its error as `Refused`."""
    try:
        outcome = await frame.call("outcome")
    except Interrupted:  # The page took the input, and left.
        return None
    if "error" in outcome:
        raise Refused(outcome["error"])
    notice: str | None = outcome.get("notice")
    return notice
