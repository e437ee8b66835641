"""`webenv install-browser`"""

from functools import partial

from webenv.cli.doctor import start_browser


def install_browser() -> None:
    """Get a Chromium unless one starts already: Playwright's download, or else the system's package."""
    from webenv.browser.install import install_chromium

    install_chromium(start_browser, partial(print, flush=True))
