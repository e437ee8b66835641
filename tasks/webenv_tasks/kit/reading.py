"""Values out of what a page shows, so that a solution computes its answer as an agent would."""

import re
from datetime import date, datetime

from webenv.solution import Page, SolutionError
from webenv_sites.kit.dates import MONTHS

_SHORT_MONTHS = [month[:3] for month in MONTHS]


def shown_text(page: Page) -> str:
    """All that the page says, with what its fields hold, on one line."""
    parts = (str(part) for element in page.elements for part in (element.name, element.states.get("value", "")))
    return " ".join(" ".join(parts).split())


def require_shown(page: Page, *facts: object) -> None:
    """Fail unless the page shows each fact. It is how a solution that writes proves that an agent could know them."""
    shown = shown_text(page)
    for fact in facts:
        if " ".join(str(fact).split()) not in shown:
            raise SolutionError(f"{page.url} does not show {str(fact)!r}")


def read_table(page: Page, name: str) -> list[dict[str, str]]:
    """The rows of a table with a header, each by its columns' names. A table that is not there has none."""
    rows = [row.cells for table in page.all("table", name) for row in page.all("row", within=table)]
    return [dict(zip(rows[0], cells, strict=False)) for cells in rows[1:]]


def read_facts(page: Page, name: str) -> dict[str, str]:
    """The values by their labels, from a table in which each row is a label and a value."""
    return {row.cells[0]: row.cells[-1] for row in page.all("row", within=page.find("table", name))}


def read_cents(text: str) -> int:
    """The first amount in a text: `From $1,234.50` is 123450."""
    return int(re.sub(r"\D", "", _first(r"\$[\d,]+\.\d\d", text, "amount")[0]))


def read_day(text: str) -> date:
    """The first date in a text, written as the sites do: `Mar 3, 2025` or `March 3, 2025`."""
    month, day, year = _first(rf"({'|'.join(_SHORT_MONTHS)})[a-z]* (\d+), (\d{{4}})", text, "date").groups()
    return date(int(year), _SHORT_MONTHS.index(month) + 1, int(day))


def read_moment(text: str) -> datetime:
    """The first date with a time in a text, written as the sites do: `Mar 3, 2025, 4:05 PM`."""
    return datetime.strptime(_first(r"\w+ \d+, \d{4}, \d+:\d\d [AP]M", text, "time")[0], "%b %d, %Y, %I:%M %p")


def _first(pattern: str, text: str, noun: str) -> re.Match[str]:
    if found := re.search(pattern, text):
        return found
    raise SolutionError(f"No {noun} in {text!r}")
