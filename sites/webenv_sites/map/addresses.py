"""Where the map's pages are."""

from webenv_sites.kit import url

HOST = "map.test"
ORIGIN = f"http://{HOST}"
DEFAULT_MODE = "car"


def search_url(text: str) -> str:
    return url("/search", q=text)


def directions_url(start: str = "", end: str = "", mode: str = DEFAULT_MODE) -> str:
    return url("/directions", **{"from": start, "to": end, "mode": None if mode == DEFAULT_MODE else mode})
