"""The browser layer: the only part that knows Playwright. Playwright is imported when a browser is first needed."""

from webenv.browser.executable import find_chromium

__all__ = ["find_chromium"]
