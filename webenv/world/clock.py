"""The logical clock. Every episode starts at one moment, and time moves only with the agent's steps."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

START = datetime(2025, 6, 17, 9, 0)
TODAY: date = START.date()
STEP = timedelta(seconds=10)
TIME_ZONE = "UTC"
LOCALE = "en-US"


def stamp(moment: datetime) -> str:
    """Write a moment as the databases store it, `2025-06-17 09:00:00`, which sorts and which SQLite can read."""
    return moment.isoformat(sep=" ", timespec="seconds")


@dataclass
class Clock:
    steps: int = 0
    pace: timedelta = STEP
    """How long a step takes. A shift shortens it, so that its thousands of steps fit into the day."""
    skipped: timedelta = timedelta()
    """The time that events have taken."""

    @property
    def now(self) -> datetime:
        return START + self.steps * self.pace + self.skipped

    def tick(self) -> None:
        self.steps += 1
