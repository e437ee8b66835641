"""A message's text and time, as pages show them."""

import re
from functools import cache

from markupsafe import Markup, escape

from webenv.site import find_site
from webenv.world import World
from webenv.world.clock import TODAY
from webenv_sites.kit import day, moment

_SNIPPET = 60
_LINK = Markup('<a href="{0}" target="_blank" rel="noopener">{0}</a>')


def linked(world: World, text: str) -> Markup:
    """The text, with a link for each address that the world serves. Any other would lead nowhere."""
    parts = _addresses_on(world.sites).split(text)
    return Markup().join(_LINK.format(part) if index % 2 else escape(part) for index, part in enumerate(parts))


@cache
def _addresses_on(sites: tuple[str, ...]) -> re.Pattern[str]:
    hosts = "|".join(re.escape(host) for name in sites for host in find_site(name).hosts)
    # The host must end here, and a sentence's punctuation is no part of the path.
    return re.compile(rf"(http://(?:{hosts})(?![\w@:-]|\.\w)(?:/[^\s<>\"]*[^\s<>\".,;:!?)']|/)?)")


def snippet(text: str) -> str:
    words = " ".join(text[: 4 * _SNIPPET].split())
    return words if len(words) <= _SNIPPET else f"{words[:_SNIPPET].rsplit(' ', 1)[0]}…"


def list_time(stamp: str) -> str:
    """The time of day for today's mail, and otherwise the day."""
    return moment(stamp).rpartition(", ")[2] if stamp.startswith(TODAY.isoformat()) else day(stamp)
