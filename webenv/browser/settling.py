"""Waits for what an action set off beyond one document: navigations, new tabs and downloads.

Within a document, `page/settle.js` does the same for timers, requests and transitions.
"""

import asyncio
import time
from contextlib import suppress
from typing import Any

from playwright.async_api import Error, Page

from webenv.browser.context import MAX_TABS, Context
from webenv.browser.proxy import Origin
from webenv.browser.reading import Reading, read
from webenv.browser.settings import BrowserSettings
from webenv.browser.state import StepResult
from webenv.browser.tab import Interrupted, Refused, Tab

SETTLE_SECONDS = 10.0
"""After this, a busy page is observed as it is, with a notice."""
_FRAME_LOAD_SECONDS = 5.0
_DOWNLOAD_START_SECONDS = 1.0
_MAX_READINGS = 8
_INTERRUPTIONS_BEFORE_PING = 3


class Settler:
    """Waits for one step to settle, and adds its messages to `result`. Its time starts when it is made."""

    def __init__(
        self, context: Context, settings: BrowserSettings, result: StepResult, timeout: float | None = None
    ) -> None:
        self._context = context
        self._state = context.state
        self._network = context.state.network
        self._settings = settings
        self._result = result
        self._deadline = time.monotonic() + (SETTLE_SECONDS * context.timeout_scale if timeout is None else timeout)
        self._downloads_before = context.state.downloads_started
        self._busy_reason = ""
        self._expects_download = False
        self._network.refused.clear()

    @property
    def _seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    async def settle(self) -> Reading:
        """Read the active tab, once it has settled or the time has run out."""
        context = self._context
        readings = 0
        interruptions = 0
        while True:
            context.check_alive()
            try:
                tab = await self._await_documents()
                tab.changed = False
                reading = await read(tab, self._request(), context.viewport)
            except (Interrupted, Refused):
                interruptions += 1
                if interruptions > _INTERRUPTIONS_BEFORE_PING:
                    await context.ping()
                continue
            self._record_reports(reading)
            readings += 1
            frames_waited = any(report.get("waited") for report in reading.reports[1:])
            is_changing = bool(tab.changed or frames_waited or context.proxy.pending_scripts or tab.navigating)
            has_popups = self._state.pending_popups or self._state.expected_popups
            if tab is not context.active or has_popups or tab.awaits_document:
                continue
            if is_changing and self._seconds_left and readings < _MAX_READINGS:
                continue
            if await self._handle_missing_page(tab):
                continue
            if reason := self._busy_reason or ("its frames kept changing" if is_changing else ""):
                self._result.add_notice(f"The page had not settled by the deadline: {reason}. `wait` waits longer.")
            return reading

    def _request(self) -> dict[str, Any]:
        """The options for `observe` in `page/api.js`."""
        return {
            "timeout": self._seconds_left * 1000,
            "timeoutScale": self._context.timeout_scale,
            "deterministic": self._context.deterministic,
            "boxes": self._settings.needs_boxes,
            "html": self._settings.text in ("html", "marks"),
            "declaredRoots": self._network.backend.may_declare_roots,
            "pictures": self._settings.image is not None,
            "origins": [str(origin) for origin in self._network.backend.origins if origin.scheme == "https"],
        }

    async def _await_documents(self) -> Tab:
        """Wait for new tabs, frames and scripts to load, and return the tab to read."""
        context = self._context
        state = self._state
        if state.expected_popups:
            await context.wait_until(
                lambda: not state.expected_popups or self._network.refused or self._network.backend.unreachable,
                self._seconds_left,
            )
            if state.expected_popups and not self._report_failed_navigation():
                self._busy_reason = "a new tab had not loaded yet"
            state.expected_popups = 0
        while state.pending_popups:
            tab = await self._attach_popup(state.pending_popups.pop(0))
            if tab and state.pending_popups:
                await read(tab, self._request(), context.viewport)  # For its title.
        if not context.tabs:
            await context.new_tab()
        tab = context.active
        # A step's own deadline ends the wait for the top frame, since nothing can be read before it commits.
        await context.wait_until(lambda: not tab.awaits_document or tab is not context.active or not context.tabs)
        timeout = min(self._seconds_left, _FRAME_LOAD_SECONDS * context.timeout_scale)
        if not await context.wait_until(lambda: not tab.navigating, timeout):
            self._busy_reason = "a frame had not loaded yet"
            tab.navigating.clear()
        if scripts := context.proxy.pending_scripts:
            await asyncio.wait(scripts, timeout=self._seconds_left)
            scripts.clear()
        return tab

    async def _attach_popup(self, page: Page) -> Tab | None:
        """Make a tab that a page opened the active one. Returns None if it is gone or unwanted."""
        context = self._context
        opener = context.active
        with suppress(Error, Interrupted):
            if len(context.tabs) >= MAX_TABS:
                self._result.add_notice(f"A new tab was closed, because {MAX_TABS} are open.")
            elif not page.url:
                opener.navigation_aborted = True  # The tab only fetched a file, or the proxy kept its page back.
            elif page.url.startswith("chrome-error:") or page.url == "about:blank#blocked":
                if not self._result.has_errors:
                    self._result.add_error("A new tab was closed, because its page is out of reach.")
            else:
                tab = await context.attach(page)
                tab.opener = opener
                self._result.add_notice(f"Tab {context.tabs.index(tab)} was opened, and is now the current tab.")
                return tab
            await page.close()
        return None

    def _record_reports(self, reading: Reading) -> None:
        """Keep what the frames reported with this reading, since they report it only once."""
        result = self._result
        for report in reading.reports:
            self._expects_download |= report["downloading"]
            self._busy_reason = report.get("busy") or self._busy_reason
            if report["copied"] is not None:
                result.copied = report["copied"]
            if report["blocked"]:
                result.add_error(self._network.refusal(report["blocked"]))
            if report["validationMessage"]:
                result.add_notice(f"The browser did not send the form: {report['validationMessage']!r}")
            if report["pickerAdvice"]:
                result.add_notice(f"The browser's own picker is not shown. Use: {report['pickerAdvice']}")
            if report["overflow"]:
                result.add_error(f"The text was not put in. The field {report['overflow']}.")
            elif error := report["outcome"].get("error"):
                result.add_error(error)
            if notice := report["outcome"].get("notice"):
                result.add_notice(notice)
            for message in report.get("transient", ()):
                result.add_notice(f"Shown for a moment: {message!r}")

    async def _handle_missing_page(self, tab: Tab) -> bool:
        """Deal with a navigation that brought no page: it was refused, failed or became a download.

        Returns True if the tab must be read again.
        """
        context = self._context
        aborted, tab.navigation_aborted = tab.navigation_aborted, False
        if tab.unreachable_url and not self._network.allows(tab.unreachable_url):
            self._result.add_error(self._network.refusal(tab.unreachable_url))
            if not await tab.go_through_history(-1):
                await tab.send("Page.navigate", url="about:blank")
            return True
        if tab.unreachable_url and Origin.of(tab.unreachable_url) and not tab.title:
            self._result.add_notice("The page could not be loaded, or is empty.")
        if aborted:
            self._report_failed_navigation()
        if (aborted or self._expects_download) and not self._result.has_errors:
            timeout = _DOWNLOAD_START_SECONDS * context.timeout_scale
            await context.wait_until(lambda: self._state.downloads_started > self._downloads_before, timeout)
        if not await context.wait_until(lambda: not self._state.running_downloads, self._seconds_left):
            self._busy_reason = "a download had not finished"
        return False

    def _report_failed_navigation(self) -> bool:
        """Report why the proxy last kept a page back. Returns False if it has kept none back."""
        network = self._network
        reasons = [*map(network.refusal, network.refused), *network.backend.unreachable]
        if reasons:
            self._result.add_error(reasons[-1])
        network.backend.unreachable.clear()
        return bool(reasons)
