"""A plain Chromium under Playwright's synchronous API, which is what WebArena's code expects."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from webenv.browser import find_chromium
from webenv.errors import EnvError

_FLAGS = ("--disable-background-networking", "--disable-quic")


class _Driver(threading.local):
    """Playwright refuses a second driver on one thread."""

    playwright: Playwright
    users = 0


_driver = _Driver()


@contextmanager
def chromium(headless: bool = True, **options: Any) -> Iterator[Browser]:
    executable = find_chromium(headless)
    if not _driver.users:
        _driver.playwright = sync_playwright().start()
    _driver.users += 1
    try:
        try:
            launch = _driver.playwright.chromium.launch
            browser = launch(executable_path=executable, headless=headless, args=_FLAGS, **options)
        except Error as error:
            raise EnvError(f"{executable} did not start: {error.message.splitlines()[0]}") from error
        try:
            yield browser
        finally:
            with suppress(Error):
                browser.close()
    finally:
        _driver.users -= 1
        if not _driver.users:
            _driver.playwright.stop()
