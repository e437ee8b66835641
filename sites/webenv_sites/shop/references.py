"""How a return's id is written for people."""

import re

_FIRST = 1000


def return_number(return_id: int) -> str:
    return f"R-{_FIRST + return_id}"


def return_id_of(text: str) -> int | None:
    """The id that `R-1042` stands for, if the text is such a number."""
    found = re.fullmatch("R-?([0-9]{4,9})", text, re.IGNORECASE)
    return int(found[1]) - _FIRST if found else None


def return_number_sql(return_id: str) -> str:
    return f"'R-' || ({_FIRST} + {return_id})"
