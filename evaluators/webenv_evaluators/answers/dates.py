"""Answers that are days."""

import re
from collections.abc import Sequence
from datetime import date

from webenv_evaluators.answers.numerals import numerals
from webenv_evaluators.answers.quantity import Mention, Quantity

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = rf"(?:{'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in MONTHS)}|sept)\b\.?"
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_WEEKDAY = rf"(?:(?P<weekday>{'|'.join(_WEEKDAYS)})[a-z]{{0,6}}\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_TIME = r"(?:(?:T|,? |,? at )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?(?:Z|\+00:00)?)?"
_FORMS = [
    re.compile(rf"(?<![\w/.-]){_WEEKDAY}{form}{_TIME}(?![\w/]|[-.]\d)", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"(?P<month>{_MONTH}) (?:the )?{_DAY}(?:, ?| | of )(?P<year>\d{{4}})",
        rf"(?:the )?{_DAY}[ -](?:of )?(?P<month>{_MONTH}),?[ -](?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}}),? (?P<month>{_MONTH}) {_DAY}",
        r"(?P<month>0?[1-9]|1[0-2])[/-](?P<day>\d\d?)[/-](?P<year>\d{4}|\d\d)",
        r"(?P<day>\d\d?)[/.-](?P<month>\d\d?)[/.-](?P<year>\d{4})",
    )
]
_PART_OF_A_DATE = re.compile(
    rf"\b(?:{_MONTH} \d\d?(?:st|nd|rd|th)?\b(?!,\d)|\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH})(?:,? \d{{4}})?"
    rf"|\b{_MONTH},? (?:of )?\d{{4}}\b",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"(?:#|\b(?:order|invoice|issue|request|ticket|id|sku|page|no\.)(?: number| id)? #?)\d+\b(?![.,]\d)"
    # A number padded with zeros, unless it is the decimals of another.
    r"|(?<!(?<![a-z])\.)\b0\d{4,}\b",
    re.IGNORECASE,
)


class Date(Quantity):
    """A day, given as a `date` or as ISO text, of which a time of day is ignored."""

    shape = "day"

    def __init__(self, value: date | str | None) -> None:
        super().__init__(None if value is None else date.fromisoformat(str(value)[:10]))

    def form(self) -> str:
        return "the date, as YYYY-MM-DD"

    def written(self) -> str:
        return str(self.value)

    def mentions(self, text: str) -> tuple[str, Sequence[Mention]]:
        rest, days = _take_days(text)
        rest = without_references(rest)
        loose = [part.span() for part in _PART_OF_A_DATE.finditer(rest)]
        loose += [(n.start, n.end) for n in numerals(rest) if not n.is_labelled or n.unit in ("st", "nd", "rd", "th")]
        return text, sorted([*days, *(Mention(*span, None) for span in loose)], key=lambda mention: mention.start)


def without_dates(text: str) -> str:
    """With days and months blanked out, whose numbers are no candidates for a count or an amount."""
    return _PART_OF_A_DATE.sub(blank, _take_days(text)[0])


def without_references(text: str) -> str:
    """With the likes of "order #482" blanked out."""
    return _REFERENCE.sub(blank, text)


def blank(found: re.Match[str]) -> str:
    """Filler of the same length, so that places in the text stay as they are."""
    return "¤" * len(found[0])


def _take_days(text: str) -> tuple[str, list[Mention]]:
    days = []
    for form in _FORMS:
        for found in form.finditer(text):
            days.append(Mention(*found.span(), _day(found)))
        text = form.sub(blank, text)
    return text, days


def _day(found: re.Match[str]) -> date | None:
    month, year = found["month"].lower(), found["year"]
    try:
        number = int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3]) + 1
        day = date(int(year) + (2000 if len(year) == 2 else 0), number, int(found["day"]))
    except ValueError:
        return None
    return day if not found["weekday"] or found["weekday"].lower() == _WEEKDAYS[day.weekday()] else None
