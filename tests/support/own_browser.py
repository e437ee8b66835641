"""A browser as a person has it: no proxy, and nothing of the environment in its pages."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from webenv.browser import find_chromium

_PATIENCE_MS = 120_000
"""Playwright's own 5 and 30 seconds are too few on a busy machine."""


@contextmanager
def own_browser():
    path = find_chromium()
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=path).new_context()
        context.set_default_timeout(_PATIENCE_MS)
        expect.set_options(timeout=_PATIENCE_MS)
        yield context
