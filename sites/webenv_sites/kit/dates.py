"""Spans of time, and dates in words."""

from datetime import date, timedelta

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
# Spelt out, since strftime's names follow the process's locale.
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


def long_date(day: date) -> str:
    """`March 3, 2025`"""
    return f"{MONTHS[day.month - 1]} {day.day}, {day.year}"
