"""Takes each action to the code that does it, and itself does those that are one call."""

import asyncio
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin

from webenv import actions
from webenv.actions import gestures
from webenv.browser import devices, settling
from webenv.browser.acting.aiming import aim, click, explain_refusal
from webenv.browser.acting.choosing import select
from webenv.browser.acting.dragging import drag, drag_along
from webenv.browser.acting.text_entry import type_into, write
from webenv.browser.context import Context
from webenv.browser.proxy import Origin
from webenv.browser.reading import Target
from webenv.browser.tab import FileField, Frame, Interrupted, Point, Refused, Tab
from webenv.errors import unknown

_FILE_CHOOSER_SECONDS = 1.0
_EDGES = {"up": "top", "down": "bottom", "left": "left edge", "right": "right edge"}
_MAX_URL_CHARS = 8000


class Actor:
    """Acts in a context. Ids refer to its episode's last reading."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._state = context.state

    async def perform(self, action: actions.Action) -> str | None:
        """Do the action, and return a notice for the agent if there is one. Raises `Refused` if it cannot be done."""
        context = self._context
        chooser, self._state.file_chooser = self._state.file_chooser, None
        match action:
            case actions.Click(id):
                await click(self._element(id))
            case actions.Hover(id):
                async with explain_refusal(target := self._element(id)):
                    point = await aim(target, pressing=False)
                await self._hover(point)
            case actions.Type(id, text, enter):
                return await type_into(self._element(id), text, enter)
            case actions.Clear(id):
                await type_into(self._element(id), "", enter=False)
            case actions.Press(keys, id):
                await self._press(keys, id)
            case actions.Select(id, labels):
                await select(self._element(id), labels, settling.SETTLE_SECONDS * context.timeout_scale / 2)
            case actions.Scroll(direction, id):
                return await self._scroll(direction, id)
            case actions.Drag(id, to):
                await drag(self._element(id), self._element(to))
            case actions.Upload(id, file):
                await self._upload(self._element(id), file.strip())
            case actions.ClickAt(x, y, button, count):
                await devices.click(context.active, self._point(x, y), button, count)
            case actions.HoverAt(x, y):
                await self._hover(self._point(x, y))
            case actions.DragAt(path):
                await drag_along(context.active.top, [self._point(x, y) for x, y in path])
            case actions.ScrollAt(x, y, dx, dy):
                await self._hover(point := self._point(x, y))
                return None if await self._wheel(context.active.top, point, dx, dy) else "Nothing scrolled."
            case actions.Write(name) if chooser:
                self._state.file_chooser = chooser  # A wrong name leaves it open.
                await self._give_file(chooser, name.strip(), self._file(name.strip()))
                self._state.file_chooser = None
            case actions.Write(text):
                await write(self._state.reading.frames, text)
            case actions.Find(text):
                return await self._show_match(text)
            case actions.Reload():
                await context.active.send("Page.reload")
            case actions.Goto(url):
                await self._goto(url.strip())
            case actions.GoBack() | actions.GoForward():
                back = isinstance(action, actions.GoBack)
                if not await context.active.go_through_history(-1 if back else 1):
                    raise Refused(f"There is no page to go {'back' if back else 'forward'} to.")
            case actions.NewTab():
                await context.new_tab()
            case actions.TabFocus(index):
                context.active = self._tab(index)
                await context.active.send("Page.bringToFront")
            case actions.CloseTab(index):
                await context.close_tab(context.active if index is None else self._tab(index))
            case actions.Wait():
                with suppress(Interrupted):
                    await context.active.top.call("awaitChange")
            case gestures.Gesture(inputs=inputs, id=id):
                for each in inputs:
                    await (self._send(each) if id is None else self._send_to(self._element(id), each))
        return None

    async def _send(self, sent: gestures.Input) -> None:
        tab = self._context.active
        if isinstance(sent, gestures.Move):
            self._point(sent.x, sent.y)
        if isinstance(sent, gestures.Wheel):
            await self._wheel(tab.top, devices.pointer_position(tab), sent.dx, sent.dy)
        elif isinstance(sent, gestures.GiveFile):
            content = self._file(sent.name)
            if not (field := await self._chooser_at(tab, devices.pointer_position(tab))):
                raise Refused("The point was clicked, but the page did not ask for a file.")
            await self._give_file(field, sent.name, content)
        else:
            self._context.dirty |= isinstance(sent, gestures.HoldButton | gestures.HoldKey)  # No reset releases them.
            await devices.send_input(tab, sent)

    async def _send_to(self, target: Target, sent: gestures.Input) -> None:
        async with explain_refusal(target):
            match sent:
                case gestures.Focus():
                    await target.frame.call("focus", target.index)
                case gestures.Clicks():
                    await devices.send_clicks(target.frame.tab, await aim(target), sent)
                case gestures.Tick(checked):
                    if "checked" not in (states := target.line.states or {}):
                        raise Refused("is not a checkbox or a radio button")
                    if states["checked"] != checked:
                        await devices.click(target.frame.tab, await aim(target))

    def _target(self, id: int) -> Target:
        if target := self._state.reading.targets.get(id):
            return target
        if 0 < id <= self._context.active.last_id:
            raise Refused(f"[{id}] is no longer on the page.")
        raise Refused(f"There is no element [{id}]. This page's ids go up to {self._context.active.last_id}.")

    def _element(self, id: int) -> Target:
        target = self._target(id)
        if target.index is None:
            raise Refused(f"[{id}] is the page itself. Choose an element on it.")
        return target

    def _tab(self, index: int) -> Tab:
        tabs = self._context.tabs
        if index >= len(tabs):
            raise Refused(f"There is no tab {index}. The open tabs are 0 to {len(tabs) - 1}.")
        return tabs[index]

    def _point(self, x: float, y: float) -> Point:
        devices.check_within(x, y, self._context.viewport, "viewport")
        return {"x": x, "y": y}

    def _inner_frame(self, parent: Frame, line: int | None) -> Frame | None:
        return next((each for each in self._state.reading.frames if (each.parent, each.line) == (parent, line)), None)

    async def _hover(self, point: Point) -> None:
        with self._context.active.drawing():  # A move by itself reaches the page with the next frame.
            await devices.move(self._context.active, point)

    async def _press(self, keys: str, id: int | None) -> None:
        combination = devices.read_keys(keys)
        if id is not None and (target := self._target(id)).index is not None:
            async with explain_refusal(target):
                await target.frame.call("focus", target.index)
        if combination[-1].lower() in ("v", "keyv", "insert"):
            for frame in self._state.reading.frames:
                with suppress(Interrupted):
                    await frame.call("setClipboard", self._state.clipboard)
        await devices.press(self._context.active, combination)

    async def _scroll(self, direction: str, id: int | None) -> str | None:
        target = self._target(1 if id is None else id)
        inner = self._inner_frame(target.frame, target.index)
        async with explain_refusal(target):
            moved = await (inner or target.frame).call("scroll", None if inner else target.index, direction)
        return None if moved else f"Nothing scrolled: this is the {_EDGES[direction]}."

    async def _wheel(self, frame: Frame, point: Point, dx: float, dy: float) -> bool:
        """Turn the wheel at a point of a frame, and return whether anything moved. What lies within moves first."""
        turn = await frame.call("wheel", point, dx, dy, True)
        if "line" in turn:
            inner = self._inner_frame(frame, turn["line"])
            if inner and await self._wheel(inner, turn["point"], dx, dy):
                return True
            turn = await frame.call("wheel", point, dx, dy, False)
        return bool(turn["moved"])

    async def _show_match(self, text: str) -> str:
        for frame in self._state.reading.frames:
            if await frame.call("showMatch", text):
                return f"The next place with {text[:100]!r} is selected."
        return f"The page does not have {text[:100]!r}."

    async def _upload(self, target: Target, name: str) -> None:
        content = self._file(name)
        tab = target.frame.tab
        async with explain_refusal(target):
            handle = await target.frame.call("fileField", target.index)
            own = FileField(target.frame.session, {"objectId": handle}) if handle else None
            if not (field := own or await self._chooser_at(tab, await aim(target))):
                raise Refused("was clicked, but did not ask for a file")
            await self._give_file(field, name, content)

    def _file(self, name: str) -> bytes:
        files = self._state.network.downloads.files
        if name not in files:
            raise Refused(str(unknown("file", name[:100], files)) if files else "This task has no files to upload.")
        return files[name]

    async def _chooser_at(self, tab: Tab, point: Point) -> FileField | None:
        """Click at a point, and return the file field whose chooser that opens, if it opens one."""
        events = self._state.events
        events.file_chooser = None
        await devices.click(tab, point)
        await self._context.wait_until(lambda: events.file_chooser, _FILE_CHOOSER_SECONDS * self._context.timeout_scale)
        field, events.file_chooser = events.file_chooser, None
        return field

    async def _give_file(self, field: FileField, name: str, content: bytes) -> None:
        path = self._context.upload_folder() / Path(name).name
        await asyncio.to_thread(path.write_bytes, content)
        await field.set_file(str(path))

    async def _goto(self, url: str) -> None:
        tab = self._context.active
        network = self._state.network
        if len(url) > _MAX_URL_CHARS:
            raise Refused(f"The URL has {len(url):,} characters; the limit is {_MAX_URL_CHARS:,}.")
        if url.startswith(("/", "?", "#")):
            with suppress(ValueError):
                url = urljoin(tab.url, url)
        elif Origin.of(url) is None and network.allows(f"http://{url}"):
            url = f"http://{url}"
        if not network.allows(url):
            raise Refused(network.refusal(url))
        try:
            await tab.send("Page.navigate", url=url, transitionType="typed")
        except Interrupted as error:
            raise Refused(f"{url[:200]!r} is not a valid URL.") from error
