"""What the templates of every site share: drawing instances, wording dates, and reading pages as a solution does."""

from webenv_tasks.kit.dates import Period, day_of, days_around, month_of, spoken, year_of
from webenv_tasks.kit.draws import draw, draw_several, is_impossible
from webenv_tasks.kit.paging import find_in_pages, read_pages
from webenv_tasks.kit.reading import read_cents, read_day, read_facts, read_table

__all__ = [
    "Period",
    "day_of",
    "days_around",
    "draw",
    "draw_several",
    "find_in_pages",
    "is_impossible",
    "month_of",
    "read_cents",
    "read_day",
    "read_facts",
    "read_pages",
    "read_table",
    "spoken",
    "year_of",
]
