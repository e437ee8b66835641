"""One Chromium for all the episodes of a process. It starts with the first and stops after the last."""

import asyncio
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright, async_playwright

from webenv import loop
from webenv.browser.display import ON_DEMAND_FLAGS, Displays
from webenv.browser.executable import draws_on_demand, find_chromium
from webenv.errors import EnvError

_SHUTDOWN_SECONDS = 5
_PRELOAD = json.dumps(str(Path(__file__).with_name("driver.js")), ensure_ascii=False)

_DISABLED_FEATURES = (
    # A second --disable-features replaces Playwright's own, so what matters of its list stands here too.
    "AimEnabled",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "DestroyProfileOnBrowserClose",
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning",
    "Translate",
    # Each of these makes a navigation build a new frame or process.
    "BackForwardCache",
    "ProactivelySwapBrowsingInstance",
    "RenderDocument",
    # With every frame of a tab in one process, one protocol session reads them all.
    "IsolateOrigins",
    "IsolateSandboxedIframes",
    "OriginKeyedProcessesByDefault",
    "site-per-process",
)
FLAGS = (
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    "--disable-site-isolation-trials",
    "--disable-gpu",
    "--disable-checker-imaging",  # Or a screenshot may lack a picture that is still being decoded.
    "--disable-smooth-scrolling",
    "--font-render-hinting=none",
    # The walk recurses, and must go as deep as layout can: the size is in kB. `observe` in page/api.js collects.
    "--js-flags=--stack-size=3800 --expose-gc-as=__webenvCollect",
    # Nothing may go round the proxy.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)


class Chromium:
    def __init__(self, headless: bool) -> None:
        self._headless = headless
        self._lock = asyncio.Lock()
        self._users: set[object] = set()
        self._playwright: Playwright | None = None
        self._displays: Displays | None = None

    def hold(self, user: object) -> None:
        """Once it runs, it will not stop until this user is released."""
        self._users.add(user)

    @contextmanager
    def held(self) -> Iterator[None]:
        self.hold(user := object())
        try:
            yield
        finally:
            loop.finish(self.release(user))

    async def acquire(self, user: object) -> Displays:
        """The running browser's displays. A browser that has died is launched anew."""
        self.hold(user)
        # A launch that is cancelled halfway would leave processes that nothing knows of.
        return await asyncio.shield(self._running())

    async def release(self, user: object) -> None:
        self._users.discard(user)
        async with self._lock:
            if not self._users:
                await self._stop()

    async def discard(self, browser: Browser) -> None:
        """Give up a browser that no longer answers."""
        async with self._lock:
            if self._displays and browser is self._displays.browser:
                await self._stop()

    async def _running(self) -> Displays:
        async with self._lock:
            if self._displays is None or not self._displays.browser.is_connected():
                await self._stop()
                self._displays = await self._launch()
            return self._displays

    async def _launch(self) -> Displays:
        executable = find_chromium(self._headless)
        on_demand = draws_on_demand(executable)
        flags = (*FLAGS, *ON_DEMAND_FLAGS) if on_demand else FLAGS
        self._playwright = await _start_driver()
        try:
            # Ctrl-C is the caller's to handle. The driver ends the browser when this process ends, however it does.
            browser = await self._playwright.chromium.launch(
                executable_path=executable, headless=self._headless, args=flags, handle_sigint=False
            )
        except Error as error:
            await self._stop()
            reasons = [line.strip() for line in error.message.splitlines() if "[err]" in line] or [error.message]
            advice = "`playwright install-deps chromium` adds missing libraries, and WEBENV_BROWSER picks another."
            raise EnvError(f"{executable} did not start: {reasons[0].splitlines()[0][:300]} {advice}") from error
        return Displays(browser, on_demand)

    async def _stop(self) -> None:
        playwright, self._playwright, self._displays = self._playwright, None, None
        if playwright:
            with suppress(Error, TimeoutError, OSError):
                await asyncio.wait_for(playwright.stop(), _SHUTDOWN_SECONDS)


async def _start_driver() -> Playwright:
    """Left to itself, the driver's heap swells by tens of megabytes. It takes options only from our environment."""
    given = os.environ.get("NODE_OPTIONS")
    os.environ["NODE_OPTIONS"] = f"--max-semi-space-size=2 --require {_PRELOAD} {given or ''}"
    try:
        return await async_playwright().start()
    except Exception as error:  # Playwright has no narrower kind for this.
        raise EnvError(f"Playwright's driver did not start ({error}). On Debian, it needs libatomic1.") from error
    finally:
        if given is None:
            os.environ.pop("NODE_OPTIONS", None)
        else:
            os.environ["NODE_OPTIONS"] = given


# By process id too: a forked child must neither use nor stop its parent's browser.
_shared: dict[tuple[int, bool], Chromium] = {}


def shared_chromium(headless: bool) -> Chromium:
    return _shared.setdefault((os.getpid(), headless), Chromium(headless))
