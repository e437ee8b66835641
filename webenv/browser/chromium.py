"""Launches one Chromium for all the episodes of a process, and another for those that need its sandbox or scrollbars.

Pages off loopback may be anyone's, so they open only in the sandbox, with a process for each site.
Each Chromium starts with its first episode and stops after its last.
"""

import asyncio
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.async_api import Browser, Error, Playwright, async_playwright

from webenv._support import loop
from webenv.browser.diagnosis import check_descriptors, driver_failure, launch_error
from webenv.browser.display import ON_DEMAND_FLAGS, DisplayFactory, draws_on_demand
from webenv.browser.executable import find_chromium
from webenv.browser.health import HealthMonitor
from webenv.errors import EnvError

ISOLATION_FLAG = "--site-per-process"
_SHUTDOWN_SECONDS = 5
_STACK_BYTES = 32 * 2**20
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
)
_ISOLATING_FEATURES = ("IsolateOrigins", "IsolateSandboxedIframes", "OriginKeyedProcessesByDefault", "site-per-process")
_SANDBOXED_FLAGS = (f"--disable-features={','.join(_DISABLED_FEATURES)}", ISOLATION_FLAG)
# On loopback, every frame of a tab is in one process, which is quicker and smaller.
_UNSANDBOXED_FLAGS = (
    f"--disable-features={','.join((*_DISABLED_FEATURES, *_ISOLATING_FEATURES))}",
    "--disable-site-isolation-trials",
)
FLAGS = (
    "--disable-gpu",
    "--disable-checker-imaging",  # Or a screenshot may lack a picture that is still being decoded.
    "--disable-partial-raster",  # A curve's edge is shaded differently when only a part of its tile is drawn again.
    "--disable-smooth-scrolling",
    "--font-render-hinting=none",
    # The walk recurses, and must go as deep as layout can: the size is in kB. `observe` in page/api.js collects.
    "--js-flags=--stack-size=3800 --expose-gc-as=__webenvCollect",
    # Nothing may go round the proxy.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)


_draws_on_demand: dict[Path, bool] = {}
"""What `draws_on_demand` found, by program."""


@dataclass(frozen=True)
class RunningBrowser:
    """A launched Chromium, with what makes its contexts and what watches its processes."""

    displays: DisplayFactory
    health: HealthMonitor


class Chromium:
    """A shared Chromium that is launched when it is first needed, and stopped when its last user is released."""

    def __init__(self, headless: bool, sandboxed: bool, scrollbars: bool) -> None:
        self._headless = headless
        self._sandboxed = sandboxed
        self._scrollbars = scrollbars
        self._lock = asyncio.Lock()
        self._users: set[object] = set()
        self._playwright: Playwright | None = None
        self._launched: RunningBrowser | None = None

    def hold(self, user: object) -> None:
        """Keep the browser running, once it has been launched, until this user is released."""
        self._users.add(user)

    @contextmanager
    def held(self) -> Iterator[None]:
        self.hold(user := object())
        try:
            yield
        finally:
            loop.finish(self.release(user))

    async def acquire(self, user: object) -> RunningBrowser:
        """Return the running browser. One that has lost a process is launched anew."""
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
            if self._launched and browser is self._launched.displays.browser:
                await self._stop()

    async def _running(self) -> RunningBrowser:
        async with self._lock:
            launched = self._launched
            if launched is None or launched.health.check() or not launched.displays.browser.is_connected():
                await self._stop()
                displays = await self._launch()
                launched = self._launched = RunningBrowser(displays, HealthMonitor(displays.browser))
            check_descriptors(launched.health.processes)
            return launched

    async def _launch(self) -> DisplayFactory:
        executable = find_chromium(self._headless)
        check_descriptors()
        # A window that is shown must draw by itself, and so must a frame in another process than its tab's.
        # With scrollbars, a frame that is drawn on demand often shows the page as it was a step before.
        draws_by_itself = not self._headless or self._sandboxed or self._scrollbars
        if not draws_by_itself and _draws_on_demand.get(executable, True):
            browser = await self._start(executable, *ON_DEMAND_FLAGS)
            if executable not in _draws_on_demand:
                _draws_on_demand[executable] = await draws_on_demand(browser)
            if _draws_on_demand[executable]:
                return DisplayFactory(browser, on_demand=True)
            await self._stop()
        return DisplayFactory(await self._start(executable), on_demand=False)

    async def _start(self, executable: Path, *more_flags: str) -> Browser:
        self._playwright = await _start_driver()
        try:
            # Ctrl-C is the caller's to handle. The driver ends the browser when this process ends, however it does.
            return await self._playwright.chromium.launch(
                executable_path=executable,
                headless=self._headless,
                chromium_sandbox=self._sandboxed,
                args=(*(_SANDBOXED_FLAGS if self._sandboxed else _UNSANDBOXED_FLAGS), *FLAGS, *more_flags),
                ignore_default_args=["--hide-scrollbars"] if self._scrollbars else [],
                handle_sigint=False,
            )
        except Error as error:
            await self._stop()
            raise launch_error(executable, error.message, self._sandboxed) from error

    async def _stop(self) -> None:
        playwright, self._playwright = self._playwright, None
        launched, self._launched = self._launched, None
        if launched:
            launched.health.report_crash("Chromium was given up")
        if playwright:
            with suppress(Error, TimeoutError, OSError):
                await asyncio.wait_for(playwright.stop(), _SHUTDOWN_SECONDS)
        if launched:
            launched.health.kill()


async def _start_driver() -> Playwright:
    """Start Playwright's driver, with a limit on a heap that would otherwise swell by tens of megabytes."""
    # It takes options only from our environment.
    given = os.environ.get("NODE_OPTIONS")
    os.environ["NODE_OPTIONS"] = f"--max-semi-space-size=2 --require {_PRELOAD} {given or ''}"
    try:
        with _larger_stack():
            return await async_playwright().start()
    except Exception as error:  # Playwright has no narrower kind for this.
        raise EnvError(driver_failure(error)) from error
    finally:
        if given is None:
            os.environ.pop("NODE_OPTIONS", None)
        else:
            os.environ["NODE_OPTIONS"] = given


@contextmanager
def _larger_stack() -> Iterator[None]:
    """Raise the stack limit that child processes inherit. With 8 MB, Chromium crashes on 2,000 nested elements."""
    if sys.platform != "linux":
        yield
        return
    process = psutil.Process()
    soft, hard = given = process.rlimit(psutil.RLIMIT_STACK)
    if soft != psutil.RLIM_INFINITY:
        wanted = _STACK_BYTES if hard == psutil.RLIM_INFINITY else min(_STACK_BYTES, hard)
        process.rlimit(psutil.RLIMIT_STACK, (max(soft, wanted), hard))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_STACK, given)


# By process id too: a forked child must neither use nor stop its parent's browser.
_shared: dict[tuple[int, bool, bool, bool], Chromium] = {}


def shared_chromium(headless: bool, sandboxed: bool = False, scrollbars: bool = False) -> Chromium:
    kind = (headless, sandboxed, scrollbars)
    return _shared.setdefault((os.getpid(), *kind), Chromium(*kind))
