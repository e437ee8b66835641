"""What all the forum's generators share: where the words are, and the site's timeline."""

from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any

from webenv.clock import START
from webenv_sites.kit.prose import vocabulary

DATA = Path(__file__).parent / "data"

MINUTE = timedelta(minutes=1)
DAY = timedelta(days=1)
OPENED = START - 1400 * DAY
FIRST_FORUM = START - 1100 * DAY
FIRST_POST = START - 900 * DAY


@cache
def words(name: str) -> dict[str, Any]:
    """A file of the data folder, such as `themes/hobby`."""
    return vocabulary(DATA / f"{name}.toml")
