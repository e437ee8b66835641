"""Arithmetic on the calendar."""

import re
from datetime import date, datetime

from dateutil import parser
from dateutil.relativedelta import relativedelta

from webenv_agents.errors import ToolError

_EXAMPLE = "Write it as in: 2025-06-17 - 2 months + 3 days, or 2025-06-17 - 2025-03-01"
_SPAN = r"([0-9]{1,7})\s*(day|week|month|year)s?"
_SHIFT = re.compile(rf"([-+])\s*{_SPAN}\s*$", re.IGNORECASE)
_WORDED = re.compile(rf"{_SPAN} (before|after|from) (.+)", re.IGNORECASE)
_BETWEEN = re.compile(r"(?:days )?(?:between|from) (.+) (?:and|to|until) (.+)", re.IGNORECASE)
_DOTTED = re.compile(r"(?<![0-9])[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{2}")
_TIDYING = (
    (r"[−–—]", "-"),
    (r"\bminus\b", "-"),
    (r"\bplus\b", "+"),
    (r"(?<=[0-9]),(?=[0-9]{3} ?(?:day|week))", ""),
    (r"(?<=[0-9]) ?- ?(?=[0-9]{4}-[0-9]|[0-9]{1,2}/)", " - "),
)
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))
"""A date that reads differently under these two leaves out its year, month or day."""


def calculate_date(text: str) -> str:
    """Moves a date, as in 2025-06-17 - 2 months + 3 days, and names its weekday. Or counts the days between two:
    2025-06-17 - 2025-03-01. With slashes, the month comes first."""
    text = " ".join(text.partition("=")[0].split())
    for pattern, replacement in _TIDYING:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    if between := _BETWEEN.fullmatch(text):
        text = f"{between[2]} - {between[1]}"
    elif worded := _WORDED.fullmatch(text):
        text = f"{worded[4]} {'-' if worded[3].lower() == 'before' else '+'} {worded[1]} {worded[2]}"
    shifts: list[relativedelta] = []
    while shift := _SHIFT.search(text):
        shifts.insert(0, _span(int(shift[1] + shift[2]), shift[3].lower()))
        text = text[: shift.start()]
    end, minus, start = text.partition(" - ")
    if minus and not shifts:
        return str((_date(end) - _date(start)).days)
    day = _date(text)
    try:
        for span in shifts:
            day += span
    except (ValueError, OverflowError):
        raise ToolError("That date is outside the years 1 to 9999. Check the amounts.") from None
    return f"{day} ({day:%A})"


def _span(count: int, unit: str) -> relativedelta:
    days, months = {"day": (1, 0), "week": (7, 0), "month": (0, 1), "year": (0, 12)}[unit]
    return relativedelta(days=days * count, months=months * count)


def _date(text: str) -> date:
    """The library would pass over a stray `+ 3` as a time zone, so no sign may stand alone."""
    try:
        day_first = bool(_DOTTED.search(text))
        readings = {parser.parse(text, default=each, dayfirst=day_first, ignoretz=True) for each in _DEFAULTS}
    except (ValueError, ArithmeticError):
        readings = set()
    if len(readings) != 1 or re.search(r"\+|\s-|-\s|(?:[-/].*){3}", text):
        raise ToolError(f"{text.strip()[:60]!r} is not a date with a day, a month and a year. {_EXAMPLE}")
    return readings.pop().date()
