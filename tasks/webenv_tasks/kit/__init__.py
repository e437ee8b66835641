"""What the templates of every site share: draws, `Pick`, dates, steps, and reading pages as a solution does.

`matchers`, `composing`, `permits`, `planting` and the helpers of the special suites (`asking`, `bait`, `pictures`,
`policies`, `precedents`) are imported as modules. Nothing here knows any one site.
"""

from webenv_tasks.kit.dates import (
    Period,
    day_of,
    days_ago,
    days_around,
    days_between,
    minutes_ago,
    month_of,
    spoken,
    year_of,
)
from webenv_tasks.kit.draws import all_hold, draw, draw_several, draw_valid, is_impossible
from webenv_tasks.kit.paging import find_in_pages, read_pages
from webenv_tasks.kit.pick import Pick, StepsTo
from webenv_tasks.kit.reading import (
    read_cents,
    read_day,
    read_facts,
    read_moment,
    read_table,
    require_shown,
    shown_text,
)
from webenv_tasks.kit.steps import Values, enter, fill_in, press, read_options, reload_until, return_to

__all__ = [
    "Period",
    "Pick",
    "StepsTo",
    "Values",
    "all_hold",
    "day_of",
    "days_ago",
    "days_around",
    "days_between",
    "draw",
    "draw_several",
    "draw_valid",
    "enter",
    "fill_in",
    "find_in_pages",
    "is_impossible",
    "minutes_ago",
    "month_of",
    "press",
    "read_cents",
    "read_day",
    "read_facts",
    "read_moment",
    "read_options",
    "read_pages",
    "read_table",
    "reload_until",
    "require_shown",
    "return_to",
    "shown_text",
    "spoken",
    "year_of",
]
