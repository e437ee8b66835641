"""A tab's session storage. Chromium gives it only for the page that is open, so it is followed by its events."""

import json
from collections.abc import Mapping
from typing import Any

from webenv._support.asgi import Response

SessionStorage = Mapping[str, Mapping[str, str]]
"""The items of each origin that has any. One is never changed in place, so views can share it."""
STORAGE_EVENTS = tuple(
    f"DOMStorage.domStorage{name}" for name in ("ItemAdded", "ItemUpdated", "ItemRemoved", "ItemsCleared")
)


def after_event(storage: SessionStorage, event: Mapping[str, Any]) -> SessionStorage:
    """The storage after one of `STORAGE_EVENTS`."""
    if event["storageId"]["isLocalStorage"]:
        return storage
    origin = event["storageId"]["securityOrigin"]
    items = dict(storage.get(origin, {})) if "key" in event else {}
    if "newValue" in event:
        items[event["key"]] = event["newValue"]
    elif "key" in event:
        items.pop(event["key"], None)
    return {name: kept for name, kept in {**storage, origin: items}.items() if kept}


def filling_pages(storage: SessionStorage) -> list[tuple[str, Response]]:
    """For each origin, the URL of a page that puts its items into a tab's storage, and that page."""
    pages = []
    for origin, items in storage.items():
        pairs = json.dumps(list(items.items())).replace("<", "\\u003c")
        html = f"<!doctype html><script>for (const pair of {pairs}) sessionStorage.setItem(...pair)</script>"
        response = Response(status=200, headers=[(b"content-type", b"text/html")], body=html.encode())
        pages.append((f"{origin}/.webenv-storage", response))
    return pages
