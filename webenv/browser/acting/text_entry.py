"""Puts text into fields and editors. `page/typing.js` gets each ready, and checks that it took the text."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from webenv.browser import devices
from webenv.browser.acting.aiming import aim, explain_refusal, require_outcome, through_frames
from webenv.browser.reading import Target
from webenv.browser.tab import Frame, Interrupted, Refused

_FOCUS = "What has the focus"
_MOST_SLOW_KEYS = 64

Field = Mapping[str, Any]
"""What `beginTyping` in the page has said of a field."""


async def type_into(target: Target, text: str, enter: bool) -> str | None:
    """Replace a field's content. Enter is pressed only if the field has taken the text."""
    frame = target.frame
    text = text.replace("\r\n", "\n")
    async with explain_refusal(target):
        field = await frame.call("prepareTyping", target.index, text, str(target))
        if "clicks" in field:
            field = await _open(target, text, field["clicks"])
        point = await through_frames(frame, field["point"], pressing=False) if text and "point" in field else None
    if "done" not in field:
        if field.get("editor"):
            await devices.press(frame.tab, ["ControlOrMeta", "a"])
        # The pointer goes to the field, as a person's would. Left behind, it might hover a suggestion.
        moving = [devices.move(frame.tab, point)] if point else []
        await asyncio.gather(*moving, _enter(frame, field, text, replacing=True))
    if not enter or field.get("isList"):
        return None
    notice = await require_outcome(frame)
    await devices.press(frame.tab, ["Enter"])
    return notice


async def write(frames: Sequence[Frame], text: str) -> None:
    """Add text at the focus, which is in one of these frames."""
    text = text.replace("\r\n", "\n")
    for frame in frames:
        async with explain_refusal(_FOCUS):
            field = await frame.call("prepareWriting", text, _FOCUS)
        if field:
            return await _enter(frame, field, text, replacing=False) if text else None
    raise Refused(f"{_FOCUS} takes no text. Click a field first.")


async def _open(target: Target, text: str, clicks: Sequence[int]) -> Field:
    """Click an editor or a cell, if need be twice, until a field has the focus."""
    for count in clicks:
        await devices.click(target.frame.tab, await aim(target), count=count)
        if field := await target.frame.call("prepareClicked", target.index, text, str(target)):
            return dict(field)
    raise Refused("was clicked, but no field took the focus")


async def _enter(frame: Frame, field: Field, text: str, replacing: bool) -> None:
    tab = frame.tab
    text = text if field.get("multiline") else text.replace("\n", " ")
    with suppress(Interrupted):  # The last digit of a code may leave the page.
        if not text:
            if field.get("editor"):
                await frame.call("awaitSelection")
            if not field.get("empty"):
                await devices.press(tab, ["Backspace"])
        elif field.get("editor") and (replacing or "\n" in text):
            if not await frame.call("pasteIntoEditor", text):
                await (devices.insert_text if "\n" in text else devices.type_text)(tab, text)
        elif field.get("slowly") and len(text) <= _MOST_SLOW_KEYS:
            for key in text:
                await devices.type_text(tab, key)
                await frame.call("rest")
        else:
            await devices.type_text(tab, text)
