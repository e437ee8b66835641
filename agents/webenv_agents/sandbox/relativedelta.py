"""What programs get as `dateutil.relativedelta`. It runs inside Monty, so it keeps to the Python that Monty has."""

from datetime import date, datetime, timedelta
from typing import Any

_UNITS = ("years", "months", "days", "hours", "minutes", "seconds", "microseconds")
_CARRIES = (
    ("microseconds", 1_000_000, "seconds"),
    ("seconds", 60, "minutes"),
    ("minutes", 60, "hours"),
    ("hours", 24, "days"),
    ("months", 12, "years"),
)
_TIME_FIELDS = ("hour", "minute", "second", "microsecond")
_FIELDS = ("year", "month", "day", "weekday", *_TIME_FIELDS)


class weekday:
    """`FR` is the next Friday, the day itself included. `FR(2)` is the one after that, and `FR(-1)` the last."""

    def __init__(self, weekday: int, n: int = 1) -> None:
        self.weekday, self.n = weekday, n

    def __call__(self, n: int) -> "weekday":
        return weekday(self.weekday, n)


MO, TU, WE, TH, FR, SA, SU = [weekday(number) for number in range(7)]


class relativedelta:
    """Plural arguments are added to a date, and singular ones replace its fields. Two dates give their difference."""

    def __init__(self, dt1: Any = None, dt2: Any = None, **parts: Any) -> None:
        for name in parts:
            if name not in (*_UNITS, *_FIELDS, "weeks"):
                raise TypeError(f"relativedelta() takes no argument {name!r}")
        if dt1 is not None or dt2 is not None:
            parts = _difference(dt1, dt2)
        amounts = {unit: parts.get(unit, 0) for unit in _UNITS}
        amounts["days"] += 7 * parts.get("weeks", 0)
        for unit in ("years", "months"):
            if amounts[unit] != int(amounts[unit]):
                raise ValueError("Years and months must be whole numbers.")
            amounts[unit] = int(amounts[unit])
        for unit, size, larger in _CARRIES:
            carried = int(amounts[unit] / size)
            amounts[unit] -= carried * size
            amounts[larger] += carried
        self._amounts = amounts
        self._fields = {name: parts[name] for name in _FIELDS if parts.get(name) is not None}
        self.years, self.months, self.days, self.hours, self.minutes, self.seconds, self.microseconds = amounts.values()
        self.weeks = int(self.days / 7)

    def __add__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            other = relativedelta(days=other.days, seconds=other.seconds, microseconds=other.microseconds)
        if isinstance(other, relativedelta):
            sums = {unit: self._amounts[unit] + other._amounts[unit] for unit in _UNITS}
            return relativedelta(**{**sums, **self._fields, **other._fields})
        return self._applied_to(other) if isinstance(other, (date, datetime)) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return self + other

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __neg__(self) -> "relativedelta":
        return self * -1

    def __mul__(self, factor: float) -> "relativedelta":
        return relativedelta(**{unit: int(self._amounts[unit] * factor) for unit in _UNITS}, **self._fields)

    def __rmul__(self, factor: float) -> "relativedelta":
        return self * factor

    def __eq__(self, other: object) -> bool:
        return isinstance(other, relativedelta) and (self._amounts, self._fields) == (other._amounts, other._fields)

    def __repr__(self) -> str:
        return f"relativedelta({', '.join(f'{unit}={n:+}' for unit, n in self._amounts.items() if n)})"

    def _applied_to(self, start: Any) -> Any:
        fields = self._fields
        time = {name: fields[name] for name in _TIME_FIELDS if name in fields}
        if time or self.hours or self.minutes or self.seconds or self.microseconds:
            start = _as_datetime(start)
        months = (fields.get("year", start.year) + self.years) * 12 + fields.get("month", start.month) - 1 + self.months
        year, month = months // 12, months % 12 + 1
        last_day = 31 if month == 12 else (date(year, month + 1, 1) - timedelta(days=1)).day
        moved = start.replace(year=year, month=month, day=min(last_day, fields.get("day", start.day)), **time)
        moved += timedelta(**{unit: self._amounts[unit] for unit in _UNITS[2:]})
        if "weekday" not in fields:
            return moved
        wanted = fields["weekday"] if isinstance(fields["weekday"], weekday) else weekday(fields["weekday"])
        direction = 1 if wanted.n > 0 else -1
        days = (direction * (wanted.weekday - moved.weekday())) % 7 + 7 * (abs(wanted.n) - 1)
        return moved + timedelta(days=direction * days)


def _as_datetime(day: Any) -> Any:
    return day if isinstance(day, datetime) else datetime(day.year, day.month, day.day)


def _difference(end: Any, start: Any) -> dict[str, int]:
    end, start = _as_datetime(end), _as_datetime(start)
    months = (end.year - start.year) * 12 + end.month - start.month
    reached = start + relativedelta(months=months)
    if start <= end < reached or reached < end <= start:
        months += -1 if start <= end else 1
    rest = end - (start + relativedelta(months=months))
    return {"months": months, "seconds": rest.days * 86_400 + rest.seconds, "microseconds": rest.microseconds}
