"""Gives each episode a clean context: the last one after a reset, where that is safe, or else a new one.

A reset is several times quicker than opening a context. But isolation matters more than speed, so a context is used
again only if all that it holds is known to be cleared.
"""

import asyncio

from playwright.async_api import Error

from webenv.browser.chromium import shared_chromium
from webenv.browser.context import Context
from webenv.browser.proxy import Network
from webenv.browser.settings import BrowserSettings
from webenv.browser.state import EpisodeState
from webenv.browser.tab import Interrupted
from webenv.errors import EnvError

_OPEN_SECONDS = 60.0
_CLOSE_SECONDS = 20.0
_RESET_SECONDS = 2
_MAX_RESETS = 24
"""A context's caches and Playwright's records of its requests grow for as long as it lives."""


class ContextCache:
    """Holds a session's one context, and keeps Chromium running until it is closed."""

    def __init__(self, settings: BrowserSettings, fixed_clock: bool) -> None:
        self._settings = settings
        self._fixed_clock = fixed_clock
        self._chromium = shared_chromium(settings.headless, scrollbars=settings.shows_scrollbars)
        self.context: Context | None = None

    async def renew(self, viewport: tuple[int, int], deterministic: bool, sandboxed: bool) -> None:
        """Make `context` a clean one of this kind."""
        chromium = shared_chromium(self._settings.headless, sandboxed, self._settings.shows_scrollbars)
        if chromium is not self._chromium:
            await self.close()
            self._chromium = chromium
        # A context whose reset is cancelled halfway must not be used again.
        used, self.context = self.context, None
        try:
            if used and (used.viewport, used.deterministic) == (viewport, deterministic) and await _reset(used):
                self.context, used = used, None
        finally:
            if used:
                await self._close(used)
        for last_try in (False, True):
            if self.context is None:
                await self._open(viewport, deterministic, last_try)

    async def discard(self) -> None:
        context, self.context = self.context, None
        if context:
            await self._close(context)

    async def close(self) -> None:
        """Close the context. Chromium stops when its last user has closed."""
        try:
            await self.discard()
        finally:
            await self._chromium.release(self)

    async def _open(self, viewport: tuple[int, int], deterministic: bool, last_try: bool) -> None:
        context = Context(await self._chromium.acquire(self), viewport, deterministic)
        try:
            await context.run_unless_crashed(context.open(self._fixed_clock), _OPEN_SECONDS)
            self.context = context
        except (Error, Interrupted, TimeoutError, OSError) as error:
            await self._chromium.discard(context.browser)
            if last_try:
                raise EnvError(f"Chromium did not open a window: {error!r}") from error
        finally:
            if self.context is None:
                await self._close(context)

    async def _close(self, context: Context) -> None:
        try:
            await asyncio.wait_for(context.close(), _CLOSE_SECONDS)
        except TimeoutError:
            await self._chromium.discard(context.browser)


async def _reset(context: Context) -> bool:
    """Returns False if the context must be thrown away instead, and with it the port that late requests would go to."""
    context.resets += 1
    if context.resets > _MAX_RESETS or not _is_reusable(context):
        return False
    used = context.state.network
    context.state = EpisodeState()  # So the proxy refuses every request until the next episode begins.
    try:
        return await context.run_unless_crashed(_clear(context, used), _RESET_SECONDS * context.timeout_scale)
    except (Interrupted, TimeoutError):
        return False


def _is_reusable(context: Context) -> bool:
    state = context.state
    is_dirty = context.dirty or state.network.backend.dirty
    is_loading = state.running_downloads or state.pending_popups or context.proxy.in_flight or context.active.navigating
    return context.is_alive and not (is_dirty or is_loading or context.dialog)


async def _clear(context: Context, used: Network) -> bool:
    """Remove from Chromium what the last episode left there. Returns False if something may remain."""
    tab = context.active
    # With scripts off, the page cannot send or store anything as it leaves.
    _, may_outlive_reset = await asyncio.gather(
        tab.send("Emulation.setScriptExecutionDisabled", value=True), tab.top.call("mayOutliveReset")
    )
    if may_outlive_reset:
        return False
    await tab.send("Page.navigate", url="about:blank")
    await tab.top.evaluate("window.name = ''")
    context.proxy.drop_connections()
    await asyncio.gather(
        tab.send("Emulation.setScriptExecutionDisabled", value=False),
        tab.send("Page.resetNavigationHistory"),
        *(tab.send("Storage.clearDataForOrigin", origin=str(origin), storageTypes="all") for origin in used.visited),
        tab.send("Network.clearBrowserCookies"),
        *([tab.send("Network.clearBrowserCache")] if used.backend.cache_dirty else []),
    )
    return _is_reusable(context)
