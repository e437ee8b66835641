"""The wiki, put together."""

from pathlib import Path

from webenv_sites.kit import MEDIA, WebApp, help_routes
from webenv_sites.wiki.addresses import article_path, page_path
from webenv_sites.wiki.views import browsing, front, reading, search

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"

APP = WebApp(
    _FOLDER,
    "wiki",
    [MEDIA, reading.router, search.router, browsing.router, front.router, help_routes(MANUAL)],
    widgets=("combobox",),
    helpers={"article_path": article_path, "page_path": page_path},
)
