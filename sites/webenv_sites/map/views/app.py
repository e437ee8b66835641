"""The map, put together."""

from pathlib import Path

from webenv_sites.kit import WebApp, help_routes
from webenv_sites.map.addresses import directions_url, search_url
from webenv_sites.map.figures import distance_text, time_text
from webenv_sites.map.views import directions, finding, places, regions

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"

APP = WebApp(
    _FOLDER,
    "map",
    [finding.router, places.router, regions.router, directions.router, help_routes(MANUAL)],
    widgets=("combobox",),
    helpers={helper.__name__: helper for helper in (directions_url, distance_text, search_url, time_text)},
)
