"""Draws a tab's frames only when something waits for one. Left to itself, Chromium spends a third of a step on them.

Only the headless shell lets us, and not on macOS. It crashes if two such frames overlap, and a blocked page holds its
frame up for as long as it likes. So one window at a time is drawn on demand, and the others draw by themselves.
"""

import asyncio
import base64
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page

ON_DEMAND_FLAG = "--run-all-compositor-stages-before-draw"

FRAME_SECONDS = 1 / 60
_SCREENSHOT = {"format": "jpeg", "quality": 85, "optimizeForSpeed": True}


class Display:
    """The display of a window that draws by itself. A tab is given by its protocol session."""

    def __init__(self, context: BrowserContext) -> None:
        self.context = context

    async def new_page(self) -> Page:
        return await self.context.new_page()

    @contextmanager
    def running(self, tab: CDPSession, interval: float) -> Iterator[None]:
        """Meanwhile, the tab's frames follow each other at this many seconds, or sooner."""
        yield

    async def screenshot(self, tab: CDPSession) -> bytes | None:
        """The viewport as a JPEG, or None if the tab has closed."""
        with suppress(Error):
            return base64.b64decode((await tab.send("Page.captureScreenshot", _SCREENSHOT))["data"])
        return None


class OnDemandDisplay(Display):
    def __init__(self, context: BrowserContext, context_id: str, browser: CDPSession) -> None:
        super().__init__(context)
        self._context_id, self._browser = context_id, browser
        self._frame: asyncio.Task[dict[str, Any] | None] | None = None

    async def new_page(self) -> Page:
        target = {"url": "about:blank", "browserContextId": self._context_id, "enableBeginFrameControl": True}
        async with self.context.expect_page() as opening:
            await self._browser.send("Target.createTarget", target)
        return await opening.value

    @contextmanager
    def running(self, tab: CDPSession, interval: float) -> Iterator[None]:
        animating = asyncio.create_task(self._animate(tab, interval))
        try:
            yield
        finally:
            animating.cancel()

    async def screenshot(self, tab: CDPSession) -> bytes | None:
        # A frame brings no picture while the page waits for its styles.
        while (frame := await self._draw(tab, screenshot=_SCREENSHOT)) is not None:
            if "screenshotData" in frame:
                return base64.b64decode(frame["screenshotData"])
            await asyncio.sleep(FRAME_SECONDS)
        return await super().screenshot(tab)  # A tab that Control+click opened draws by itself.

    async def _animate(self, tab: CDPSession, interval: float) -> None:
        """Scripts, layout and observers run in these frames, but no pixel is made."""
        while True:
            await asyncio.gather(self._draw(tab, noDisplayUpdates=True), asyncio.sleep(interval))

    async def _draw(self, tab: CDPSession, **options: object) -> dict[str, Any] | None:
        # The last frame must have ended, also if whoever asked for it has given up.
        while self._frame and not self._frame.done():
            await asyncio.wait([self._frame])
        self._frame = asyncio.create_task(_begin_frame(tab, options))
        return await asyncio.shield(self._frame)


async def _begin_frame(tab: CDPSession, options: dict[str, object]) -> dict[str, Any] | None:
    with suppress(Error):
        return await tab.send("HeadlessExperimental.beginFrame", options)
    return None


class Displays:
    """Makes the contexts of one Chromium, each with its display."""

    def __init__(self, browser: Browser, on_demand: bool) -> None:
        self.browser = browser
        self._on_demand_is_free = on_demand
        self._session: CDPSession | None = None
        self._lock = asyncio.Lock()

    async def new(self, **context_options: Any) -> Display:
        # Playwright keeps a context's id to itself, so contexts are made in turn and the new id is the one.
        async with self._lock:
            if not self._on_demand_is_free:
                return Display(await self.browser.new_context(**context_options))
            self._session = self._session or await self.browser.new_browser_cdp_session()
            known = await _context_ids(self._session)
            context = await self.browser.new_context(**context_options)
            (context_id,) = await _context_ids(self._session) - known
            self._on_demand_is_free = False
            context.on("close", self._on_close)
            return OnDemandDisplay(context, context_id, self._session)

    def _on_close(self, _: BrowserContext) -> None:
        self._on_demand_is_free = True


async def _context_ids(browser: CDPSession) -> set[str]:
    return set((await browser.send("Target.getBrowserContexts"))["browserContextIds"])
