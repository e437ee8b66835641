"""Distances and times, rounded and written as the pages show them."""

from typing import NamedTuple

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
WHOLE_DAY = 24 * 60


class Trip(NamedTuple):
    """A route's exact length and time."""

    metres: int
    milliseconds: int

    @property
    def shown_metres(self) -> int:
        return rounded_metres(self.metres)

    @property
    def shown_minutes(self) -> int:
        """To the nearest minute, though any trip at all takes one."""
        return max((self.milliseconds + 30_000) // 60_000, 1 if self.metres else 0)


def rounded_metres(metres: int) -> int:
    """To 10 m below a kilometre, and to 100 m from there."""
    step = 10 if metres < 995 else 100
    return max((metres + step // 2) // step * step, 10 if metres else 0)


def distance_text(metres: int) -> str:
    """`850 m`, `12.4 km`"""
    shown = rounded_metres(metres)
    return f"{shown} m" if shown < 1000 else f"{shown // 1000:,}.{shown % 1000 // 100} km"


def time_text(minutes: int) -> str:
    """`45 min`, `2 h 5 min`"""
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def hours_text(opens: int, closes: int) -> str:
    """`8:30 AM to 6:00 PM`, given minutes after midnight."""
    return "Open 24 hours" if closes - opens == WHOLE_DAY else f"{_clock(opens)} to {_clock(closes)}"


def _clock(minutes: int) -> str:
    hour, minute = divmod(minutes % WHOLE_DAY, 60)
    return f"{hour % 12 or 12}:{minute:02} {'AM' if hour < 12 else 'PM'}"
