"""Chooses options. `page/choosing.js` sets a native list itself, and finds the options of a custom one."""

from collections.abc import Sequence

from webenv.browser import devices
from webenv.browser.acting.aiming import explain_refusal, require_outcome, through_frames
from webenv.browser.acting.text_entry import type_into
from webenv.browser.reading import Target
from webenv.browser.tab import Refused

_MAX_CLICKED_OPTIONS = 20


async def select(target: Target, labels: Sequence[str], seconds: float) -> None:
    """Choose options by their labels. The page gets `seconds` to settle after each click."""
    async with explain_refusal(target):
        way = await target.frame.call("beginChoice", target.index, labels, str(target))
    if way == "suggested":
        await type_into(target, labels[0] if labels else "", enter=False)
    elif way == "custom":
        if not 1 <= len(labels) <= _MAX_CLICKED_OPTIONS:
            raise Refused(f"{target} takes at least one and at most {_MAX_CLICKED_OPTIONS} options in one action.")
        options = {"timeout": seconds * 1000}
        for index, label in enumerate(labels):
            if index:
                await target.frame.call("settle", options)
                await require_outcome(target.frame)
            async with explain_refusal(target):
                await _choose(target, label, options)


async def _choose(target: Target, label: str, options: dict[str, float]) -> None:
    """Choose as a person would: open the list, search or scroll it if need be, and click the option."""
    frame = target.frame

    async def click(call: str, *arguments: object) -> None:
        if point := await frame.call(call, *arguments):
            await devices.click(frame.tab, await through_frames(frame, point, pressing=True))

    if not await frame.call("isListOpen"):
        await click("aimAtControl")
        await frame.call("settle", options)
    if not await frame.call("showsOption", label) and await frame.call("prepareSearch"):
        await devices.type_text(frame.tab, label)
        await frame.call("settle", options)
    await frame.call("scrollToOption", label, options)
    await click("aimAtOption", label, str(target))
