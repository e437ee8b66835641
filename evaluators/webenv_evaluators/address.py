"""A URL taken apart, so that it is never compared as a string."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote, urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    host: str
    """With the port, unless that is the scheme's usual one."""
    path: tuple[str, ...]
    query: Mapping[str, tuple[str, ...]]
    """The sorted values of each parameter. Empty ones are left out."""
    fragment: str

    @property
    def page(self) -> tuple[str, tuple[str, ...]]:
        return self.host, self.path


def parse_address(url: str) -> Address | None:
    """None unless it is a web address. "http://" may be left out."""
    try:
        parts = urlsplit(url if "://" in url.partition("?")[0] else f"http://{url}")
        port = "" if parts.port in (None, _USUAL_PORTS.get(parts.scheme)) else f":{parts.port}"
    except ValueError:
        return None
    if parts.scheme not in _USUAL_PORTS or not parts.hostname:
        return None
    path = tuple(unquote(segment) for segment in parts.path.removesuffix("/").split("/")[1:])
    query = {name: tuple(sorted(set(values))) for name, values in parse_qs(parts.query).items()}
    return Address(parts.hostname + port, path, query, parts.fragment)


def known_address(url: str) -> Address:
    """The address that a template gives, which must be a whole one."""
    address = parse_address(url)
    if address is None:
        raise ValueError(f"{url!r} is not a web address with a host, such as 'http://shop.test/cart'.")
    return address
