"""What all the shop's generators share: where the words are, and the store's timeline."""

from datetime import timedelta
from pathlib import Path

from webenv.clock import START

DATA = Path(__file__).parent / "data"

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
OPENED = START - 1500 * DAY
FIRST_ORDER = START - 730 * DAY
