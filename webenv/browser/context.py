"""A browser context with its proxy: its tabs, and the handlers of the events that the browser sends about them."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from playwright.async_api import BrowserContext, CDPSession, Dialog, Download, Error, Page

from webenv.browser.chromium import RunningBrowser
from webenv.browser.display import Display
from webenv.browser.proxy import Proxy
from webenv.browser.script import page_script
from webenv.browser.state import EpisodeState
from webenv.browser.tab import FileField, Interrupted, Refused, Tab
from webenv.errors import EnvError
from webenv.world import clock

MAX_TABS = 20
MAX_DOWNLOAD_BYTES = 50 * 2**20
_DETERMINISTIC_TIMEOUT_SCALE = 5
_MAX_ALERT_CHARS = 2000

Result = TypeVar("Result")


class Context:
    """A Chromium context, which may serve several episodes in turn. What belongs to one of them goes in `state`.

    A context is `deterministic` if all its sites are (`Site.tame`). That has three effects: its timeouts are longer
    (`timeout_scale`), it shares the drawing of frames with other such contexts (`display.py`), and a missed deadline
    is a fault unless the page itself was busy (`deadlines.py`).
    """

    display: Display
    active: Tab
    _playwright_context: BrowserContext

    def __init__(self, running: RunningBrowser, viewport: tuple[int, int], deterministic: bool) -> None:
        self.viewport = viewport
        self.deterministic = deterministic
        self.timeout_scale = _DETERMINISTIC_TIMEOUT_SCALE if deterministic else 1
        """What timeouts are multiplied by. On deterministic sites, a machine's load must not change an observation."""
        self.browser = running.displays.browser
        self._displays = running.displays
        self.health = running.health
        self.health.listeners.add(self._on_crash)
        self.state = EpisodeState()
        self.proxy = Proxy(lambda: self.state.network, self.wake)
        self.tabs: list[Tab] = []
        self.dirty = False
        """Whether the context may hold something that a reset would miss."""
        self.resets = 0
        self.crash_reason: str | None = None
        self._dialog: Dialog | None = None
        self._upload_folders: list[TemporaryDirectory[str]] = []
        self._background_tasks: set[asyncio.Task[None]] = set()
        self._waiters: set[asyncio.Future[None]] = set()

    async def open(self, fixed_clock: bool) -> None:
        self.display = await self._displays.new(
            share_frames=self.deterministic,
            proxy={"server": await self.proxy.start(), "bypass": "<-loopback>"},
            viewport={"width": self.viewport[0], "height": self.viewport[1]},
            locale=clock.LOCALE,
            timezone_id=clock.TIME_ZONE,
        )
        self.display.on_lost = self._on_crash
        self._playwright_context = self.display.context
        self._playwright_context.on("page", self._on_page)
        self._playwright_context.on("dialog", self._on_dialog)
        self._playwright_context.on("serviceworker", self._on_service_worker)
        self._playwright_context.on("close", lambda _: self._on_crash("Chromium has died"))
        await self._playwright_context.add_init_script(page_script(fixed_clock))
        await self.new_tab()
        await self.health.discover()

    @property
    def dialog(self) -> Dialog | None:
        """The `confirm` or `prompt` that waits for the agent, if one does."""
        return self._dialog

    @dialog.setter
    def dialog(self, dialog: Dialog | None) -> None:
        self._dialog = dialog
        self.display.is_blocked = dialog is not None

    def upload_folder(self) -> Path:
        """Make a folder that lasts as long as the context. Chromium reads an upload only when the form is sent."""
        self.dirty = True
        self._upload_folders.append(TemporaryDirectory(prefix="webenv-"))
        return Path(self._upload_folders[-1].name)

    async def close(self) -> None:
        self._on_crash("The browser was closed")
        self.health.listeners.discard(self._on_crash)
        for folder in self._upload_folders:
            folder.cleanup()
        self.state = EpisodeState()  # So the proxy refuses whatever still comes in.
        self.proxy.close()
        for task in self._background_tasks:
            task.cancel()
        if self.health.check():  # The whole browser is given up, and may never answer again.
            return
        with suppress(Error, AttributeError):
            await self.display.drain()
            await self._playwright_context.close()

    @property
    def is_alive(self) -> bool:
        return not (self.health.check() or self.crash_reason) and self.browser.is_connected()

    def check_alive(self) -> None:
        """Raise `EnvError` if the browser or one of the sites has crashed."""
        if not self.is_alive:
            raise EnvError(f"{self.crash_reason or 'Chromium has died'}. The next reset starts afresh.")
        if fault := self.state.network.backend.fault:
            raise EnvError(f"A site failed with {fault!r}") from fault

    async def ping(self) -> None:
        """Make a round trip to the browser, after which any crash that came before it has been reported."""
        try:
            await self._playwright_context.cookies("http://ping.test")
        except Error:
            self._on_crash(self.health.check() or "Chromium no longer answers")

    async def cookies(self) -> list[Any]:
        try:
            jar = await self._playwright_context.cookies()
        except Error as error:
            raise EnvError(f"The browser failed: {error}") from error
        return [{key: value for key, value in cookie.items() if (key, value) != ("expires", -1)} for cookie in jar]

    def wake(self) -> None:
        """Make every `wait_until` test its condition again."""
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    async def wait_until(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """Wait for a condition that an event will make true. Returns False if the time ran out first."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    waiter = asyncio.Future[None]()
                    self._waiters.add(waiter)
                    try:
                        await waiter
                    finally:
                        self._waiters.discard(waiter)
        return bool(condition())

    async def run_unless_crashed(self, work: Coroutine[Any, Any, Result], seconds: float) -> Result:
        """Return the work's result. Raises `Interrupted` as soon as the browser crashes, or else `TimeoutError`."""
        task = asyncio.create_task(work)
        task.add_done_callback(lambda _: self.wake())
        try:
            await self.wait_until(lambda: task.done() or not self.is_alive, seconds)
        finally:
            task.cancel()
        if task.done():
            return task.result()
        raise TimeoutError if self.is_alive else Interrupted(self.crash_reason)

    async def new_tab(self) -> None:
        if len(self.tabs) >= MAX_TABS:
            raise Refused(f"{MAX_TABS} tabs are open, which is the limit. Close one first.")
        page = await self.display.new_page()
        if page in self.state.pending_popups:
            self.state.pending_popups.remove(page)
        await self.attach(page)

    async def attach(self, page: Page) -> Tab:
        """Add a page to the tabs, and make it the active one."""
        tab = Tab(page, await self._playwright_context.new_cdp_session(page), self.display, self.wake, self._listen)
        page.on("close", lambda _: self._on_close(tab))
        page.on("crash", lambda _: self._on_crash("A tab has crashed"))
        await tab.start()
        if page.is_closed():
            raise Interrupted
        self.dirty |= hasattr(self, "active")  # Only a context's first tab is ever reset.
        self.tabs.append(tab)
        self.active = tab
        return tab

    async def close_tab(self, tab: Tab) -> None:
        self._remove(tab)
        await self.display.drain()
        await tab.page.close()

    async def close_related_tabs(self, tab: Tab) -> None:
        """Close a hung tab, with those that share its process because one opened the other."""

        def root(each: Tab) -> Tab:
            return root(each.opener) if each.opener else each

        await asyncio.gather(*(self.close_tab(each) for each in self.tabs if root(each) is root(tab)))

    async def _listen(self, session: CDPSession) -> None:
        session.on("Page.windowOpen", self._on_window_open)
        session.on("Page.frameRequestedNavigation", self._on_navigation_requested)
        session.on("Page.fileChooserOpened", partial(self._on_file_chooser, session))
        session.on("DOMStorage.domStorageItemAdded", self._on_storage)
        await asyncio.gather(
            session.send("DOMStorage.enable"), session.send("Page.setInterceptFileChooserDialog", {"enabled": True})
        )

    def _remove(self, tab: Tab) -> None:
        index = self.tabs.index(tab)
        self.tabs.remove(tab)
        self.dirty = True
        if tab is self.active and self.tabs:
            self.active = tab.opener if tab.opener in self.tabs else self.tabs[max(index - 1, 0)]

    def _run_in_background(self, work: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        """`work` is a function, since a coroutine would never be awaited if the context closed before it began."""

        async def ignoring_errors() -> None:
            with suppress(Error):
                await work()

        task = asyncio.create_task(ignoring_errors())
        self._background_tasks.add(task)
        task.add_done_callback(self._background_tasks.discard)
        return task

    def _on_crash(self, reason: str) -> None:
        self.crash_reason = self.crash_reason or reason
        self.wake()

    def _on_page(self, page: Page) -> None:
        page.on("download", self._on_download)
        self.state.pending_popups.append(page)
        self.state.expected_popups = max(self.state.expected_popups - 1, 0)
        self.wake()

    def _on_window_open(self, event: dict[str, Any]) -> None:
        self.dirty = True
        url = event["url"]
        allowed = url.startswith(("about:blank", "blob:")) or self.state.network.allows(url)
        if not allowed:
            self.state.events.errors.append(self.state.network.refusal(url))
        if allowed or url.startswith("https:"):  # A refused tunnel still brings a tab, with an error page.
            self.state.expected_popups += 1

    def _on_navigation_requested(self, event: dict[str, Any]) -> None:
        """With Shift or Control held, a link or a form opens a tab, and no other event announces that."""
        if event["disposition"] in ("newTab", "newWindow"):
            self._on_window_open(event)

    def _on_close(self, tab: Tab) -> None:
        if tab in self.tabs:
            self.state.events.add_notice(f"Tab {self.tabs.index(tab)} closed itself.")
            self._remove(tab)
        if self.dialog and self.dialog.page is tab.page:
            self.dialog = None
        self.wake()

    def _on_dialog(self, dialog: Dialog) -> None:
        if dialog.type in ("confirm", "prompt") and self.dialog is None:
            self.dialog = dialog
            self.wake()
            return
        if dialog.type == "alert":
            self.state.events.add_notice(f"Alert: {dialog.message[:_MAX_ALERT_CHARS]!r}")
        self._run_in_background(dialog.accept if dialog.type in ("alert", "beforeunload") else dialog.dismiss)

    def _on_download(self, download: Download) -> None:
        self.state.downloads_started += 1
        task = self._run_in_background(partial(_save_download, download, self.state))
        self.state.running_downloads.add(task)
        task.add_done_callback(self.state.running_downloads.discard)
        task.add_done_callback(lambda _: self.wake())
        self.wake()

    def _on_file_chooser(self, session: CDPSession, event: dict[str, Any]) -> None:
        node = event.get("backendNodeId")
        self.state.events.file_chooser = FileField(session, {"backendNodeId": node}) if node else None
        self.wake()

    def _on_storage(self, event: dict[str, Any]) -> None:
        self.state.used_local_storage |= event["storageId"]["isLocalStorage"]
        # Session storage can be cleared only while one of its origin's pages is open.
        self.dirty |= not event["storageId"]["isLocalStorage"]

    def _on_service_worker(self, _: object) -> None:
        self.dirty = True


async def _save_download(download: Download, state: EpisodeState) -> None:
    name = download.suggested_filename
    if await download.failure():
        state.events.add_notice(f"The download of {name!r} failed.")
        return
    path = await download.path()
    if path.stat().st_size > MAX_DOWNLOAD_BYTES:
        state.events.add_notice(f"The download {name!r} was dropped: it is over {MAX_DOWNLOAD_BYTES // 2**20} MB.")
    else:
        state.events.add_notice(state.network.downloads.add(name, path.read_bytes()))
    await download.delete()
