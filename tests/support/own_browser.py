"""A browser as a person has it: no proxy, and nothing of the environment in its pages."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from webenv.browser import find_chromium


@contextmanager
def own_browser():
    path = find_chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path).new_context()
