"""Addresses within a site."""

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, urlencode


def pairs(query: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A query's names and values. A list repeats its name; None and empty values are left out."""
    return [
        (name, str(item))
        for name, value in query.items()
        for item in (value if isinstance(value, list | tuple) else [value])
        if item not in (None, "")
    ]


def address(path: str, query: Iterable[tuple[str, str]]) -> str:
    encoded = urlencode(list(query), safe="/")
    return quote(path) + (f"?{encoded}" if encoded else "")


def url(path: str, /, **query: Any) -> str:
    return address(path, pairs(query))


def is_local(target: str) -> bool:
    """Whether a redirect stays on the site. Browsers read `//host`, `/\\host` and `/<tab>/host` as other hosts."""
    return target.startswith("/") and not target.startswith("//") and "\\" not in target and target.isprintable()
