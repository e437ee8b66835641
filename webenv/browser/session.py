"""The browser as an episode uses it: open some pages, take a step, observe. Every call has a deadline."""

import asyncio
from base64 import b64decode
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PIL import Image

from webenv import actions
from webenv.browser import deadlines
from webenv.browser.acting import Actor
from webenv.browser.context import Context
from webenv.browser.context_cache import ContextCache
from webenv.browser.deadlines import RECOVERY_SECONDS, Result
from webenv.browser.dialog import DialogPage
from webenv.browser.proxy import Backend, Downloads, Network
from webenv.browser.reading import locate
from webenv.browser.rendering import Box, Line
from webenv.browser.rendering.images import as_jpeg, decode, draw_dialog
from webenv.browser.settings import BrowserSettings
from webenv.browser.state import EpisodeState, StepResult
from webenv.browser.step import Act, run_step
from webenv.browser.storage import SessionStorage
from webenv.browser.tab import Interrupted, Refused, Tab
from webenv.browser.window import Window
from webenv.errors import EnvError
from webenv.observation import BARS_HEIGHT
from webenv.outcome import FormState, TabState

Cookie = Mapping[str, Any]
"""A cookie in the format of the DevTools protocol."""


@dataclass(frozen=True)
class Opening:
    """What the browser starts an episode with."""

    backend: Backend
    urls: Sequence[str]
    """The tabs, of which the first is active."""
    downloads: Downloads
    cookies: Sequence[Cookie] = ()
    clipboard: str = ""
    viewport: tuple[int, int] | None = None
    """By default, that of the session's settings."""
    by_way_of: Sequence[str] = ()
    """Pages that the first tab loads before its own, and that stay out of its history."""


@dataclass(frozen=True)
class View:
    """What the browser shows after a step. An observation is made from it."""

    lines: Sequence[Line]
    tabs: Sequence[TabState]
    notices: Sequence[str]
    error: str
    document: object = None
    """Differs whenever another document is shown."""
    scroll: object = None
    through_history: bool = False
    """Whether the document was reached by going back or forward, which brings back its scroll and its forms."""
    storage: SessionStorage | None = None
    """The active tab's. None if the browser may have stored more than that."""
    storage_at_load: SessionStorage | None = None
    """The same, as it was before the document's scripts ran."""


class BrowserSession:
    """A browser for one episode after another. It keeps nothing of an episode itself: that is in `context.state`.

    Args:
        settings: How the browser is opened, and what is read from each page.
        fixed_clock: Whether each page's clock starts at the world's fixed moment, and not at the real time.
    """

    def __init__(self, settings: BrowserSettings, fixed_clock: bool) -> None:
        self.settings = settings
        self._cache = ContextCache(settings, fixed_clock)

    @property
    def context(self) -> Context:
        assert self._cache.context
        return self._cache.context

    @property
    def browser_version(self) -> str:
        return self.context.browser.version

    @property
    def clipboard(self) -> str:
        """What was last copied in this episode."""
        return self.context.state.clipboard

    @property
    def downloads(self) -> Downloads:
        """The episode's files. Later downloads are added to it, so copy it to keep it."""
        return self.context.state.network.downloads

    def check_alive(self) -> None:
        """Raise `EnvError` if the browser or one of the sites has crashed."""
        self.context.check_alive()

    async def start(self, opening: Opening) -> View:
        """Drop all that belongs to the last episode, and open the tabs of the next."""
        backend = opening.backend
        await self._cache.renew(opening.viewport or self.settings.viewport, backend.deterministic, backend.sandboxed)
        context = self.context
        context.state = EpisodeState(Network(backend, opening.downloads.copy()), opening.clipboard)
        if self.settings.image == "window":
            context.state.window = Window(context.viewport)
        for url in opening.by_way_of:
            await self._step(partial(self._open, 0, url, ()))
        for index, url in enumerate(opening.urls):
            view = await self._step(partial(self._open, index, url, opening.cookies))
            if view.error and context.active.url == "about:blank":
                raise EnvError(f"Cannot open {url}. {view.error}")
            with suppress(Interrupted):
                await context.active.send("Page.resetNavigationHistory")
        return await self.step(actions.TabFocus(0)) if len(opening.urls) > 1 else view

    async def step(self, action: actions.Action | None, reveal: int | None = None) -> View:
        """Act and observe. With no action, only observe, after scrolling to the id `reveal` if one is given."""
        return await self._step(lambda: self._act(action) if action else self._reveal(reveal))

    async def screenshot(self) -> bytes:
        """Return the viewport as a JPEG, in its window if it has one."""
        return as_jpeg(await self.image()) if self.context.state.window else await self._page_screenshot()

    async def image(self) -> Image.Image:
        """Return what `screenshot` shows, as pixels."""
        page = decode(await self._page_screenshot())
        return window.around(page) if (window := self.context.state.window) else page

    async def _page_screenshot(self) -> bytes:
        context = self.context
        if dialog_page := context.state.dialog_page:
            return draw_dialog(dialog_page.lines(), context.viewport)
        picture = await self._query(partial(self._capture, context.active), deadlines.STEP_SECONDS)
        return picture or draw_dialog([], context.viewport)

    async def pictures(self) -> list[tuple[int, bytes]]:
        """Return the top frame's pictures as PNG files, each with the id of the element that it is, or belongs to."""
        top = self.context.active.top
        ids = {target.index: id for id, target in self.context.state.reading.targets.items() if target.frame is top}
        found = await self._query(partial(top.call, "pictures"), deadlines.STEP_SECONDS) or ()
        return [(id, b64decode(png)) for line, png in found if (id := ids.get(line))]

    async def evaluate(self, expression: str) -> Any:
        """Return the value of a JavaScript expression in the active tab, or None if it throws or the page hangs."""
        return await self._query(partial(self.context.active.top.evaluate, expression))

    async def tabs_to_grade(self) -> tuple[TabState, ...]:
        """Return the tabs with their forms and statuses, as far as their pages answer."""
        states = await asyncio.gather(*(self._query(partial(self._full_tab_state, tab)) for tab in self.context.tabs))
        return tuple(state or self._tab_state(tab) for tab, state in zip(self.context.tabs, states, strict=False))

    async def box_of(self, id: int) -> Box | None:
        """Return where an element of the last observation is in the screenshot, or None if it is out of sight."""
        state = self.context.state
        box = None
        if state.dialog_page:
            box = next((line.box for line in state.dialog_page.lines() if line.id == id), None)
        elif id != 1 and id in state.reading.targets:
            box = await self._query(partial(locate, state.reading.targets[id], self.context.viewport))
        return (box[0], box[1] + BARS_HEIGHT, box[2], box[3] + BARS_HEIGHT) if box and state.window else box

    async def identify(self, ids: Iterable[int]) -> dict[int, object]:
        """Give each id a value that stays equal while the id means the same: its document, and its row's words."""
        return {id: await self._identity(id) for id in sorted(ids)}

    async def _identity(self, id: int) -> object:
        state = self.context.state
        if state.dialog_page:
            return state.dialog_page
        target = state.reading.targets.get(id)
        if target is None or target.index is None:
            return self._document(), ""
        return self._document(), await self._query(partial(target.frame.call, "wordsOfRecordAt", target.index))

    async def history(self) -> list[int]:
        """Return the ids of the first tab's history entries, the oldest first."""
        history = await self._query(partial(self.context.tabs[0].send, "Page.getNavigationHistory"))
        return [entry["id"] for entry in history["entries"]] if history else []

    async def cookies(self) -> list[Cookie]:
        self.check_alive()
        return await self.context.cookies()

    async def close(self) -> None:
        await self._cache.close()

    async def _step(self, act: Act) -> View:
        context = self.context
        context.check_alive()
        result = await run_step(context, self.settings, act)
        if context.dialog and not await context.display.drain():
            await self._cache.discard()
            raise EnvError("A dialog opened while the page was being drawn, which holds up the other episodes.")
        context.check_alive()
        return self._finish_step(result)

    async def _open(self, index: int, url: str, cookies: Sequence[Cookie]) -> None:
        if index:
            await self.context.new_tab()
        elif cookies:
            await self.context.active.send("Network.setCookies", cookies=list(cookies))
        await self.context.active.send("Page.navigate", url=url, transitionType="typed")

    async def _act(self, action: actions.Action) -> str | None:
        context = self.context
        if window := context.state.window:
            window.clipboard = context.state.clipboard
            translated = window.translate(action)
            context.state.clipboard = window.clipboard
            if translated is None:
                return None
            action = translated
        if not context.dialog:
            return await Actor(context).perform(action)
        shown = context.state.dialog_page
        if not shown or shown.dialog is not context.dialog:
            raise Refused("A dialog opened meanwhile, so nothing was done.")
        if (accepted := shown.decide(action)) is not None:
            context.dialog = None
            await shown.close(accepted)
        return None

    async def _reveal(self, id: int | None) -> None:
        state = self.context.state
        if id is not None and not state.dialog_page:
            target = state.reading.targets[id]
            await target.frame.call("reveal", target.index)

    def _finish_step(self, result: StepResult) -> View:
        """Keep what later steps need of the result, and return what there is to see."""
        context = self.context
        state = context.state
        if result.reading:
            state.reading = result.reading
            state.reading.assign_ids()
        if result.copied is not None:
            state.clipboard = result.copied
        if state.events.file_chooser:
            state.file_chooser, state.events.file_chooser = state.events.file_chooser, None
            result.add_notice(f"The page asks for a file. {self._how_to_upload()}")
        notices, error = result.finish()
        tabs = [self._tab_state(tab) for tab in context.tabs]
        if state.window:
            state.window.tabs = tabs
        if context.dialog:
            if not state.dialog_page or state.dialog_page.dialog is not context.dialog:
                state.dialog_page = DialogPage(context.dialog, context.viewport)
            return View(state.dialog_page.lines(), tabs, notices, error)
        state.dialog_page = None
        scroll = state.reading.reports[0]["position"][1:]
        tab = context.active
        view = View(state.reading.lines, tabs, notices, error, self._document(), scroll, tab.through_history)
        # A popup begins with a copy of its opener's storage, of which no event tells.
        if state.used_local_storage or tab.opener:
            return view
        return replace(view, storage=tab.storage, storage_at_load=tab.storage_at_load)

    def _document(self) -> object:
        return id(self.context.active), self.context.state.reading.reports[0]["position"][0]

    def _how_to_upload(self) -> str:
        if self.settings.text:
            return "Give it one with: upload [id] [file name]"
        return f"The files are {list(self.downloads.files)}. Give it one with: write [file name]"

    async def _query(self, work: Callable[[], Awaitable[Result]], seconds: float = RECOVERY_SECONDS) -> Result | None:
        return await deadlines.query_page(self.context, work, seconds)

    async def _capture(self, tab: Tab) -> bytes | None:
        if self.settings.image is None:
            await tab.top.call("prepareScreenshot")
        return await (asyncio.shield(tab.early_screenshot) if tab.early_screenshot else tab.screenshot())

    def _tab_state(self, tab: Tab) -> TabState:
        return TabState(tab.url, tab.title, tab is self.context.active)

    async def _full_tab_state(self, tab: Tab) -> TabState:
        frames = [frame for frame in self.context.state.reading.frames if frame.tab is tab and frame.parent]
        forms = [form for frame in (tab.top, *frames) for form in await frame.call("formStates")]
        states = tuple(FormState.of(form["action"], form["values"]) for form in forms)
        return replace(self._tab_state(tab), forms=states, status=await tab.top.call("responseStatus"))
