"""Phrases that several templates' mail uses."""

from datetime import date

from webenv_sites.kit.dates import MONTHS

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def day_in_mail(day: date) -> str:
    """A working day as people write it: `Tuesday, July 8`."""
    return f"{WEEKDAYS[day.weekday()]}, {MONTHS[day.month - 1]} {day.day}"


def plain_dollars(cents: int) -> str:
    """An amount as a spreadsheet holds it: `48.20`."""
    return f"{cents // 100}.{cents % 100:02}"
