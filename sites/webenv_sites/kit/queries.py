"""Turning what a visitor chose or typed into SQL, safely."""

import re
from typing import Any

_MOST_WORDS = 32


class Where:
    """Conditions that must all hold. It formats as their SQL, and holds their `parameters`."""

    def __init__(self, condition: str = "1", *parameters: Any) -> None:
        self._conditions = [condition]
        self.parameters = list(parameters)

    def add(self, condition: str, *parameters: Any) -> None:
        self._conditions.append(condition)
        self.parameters += parameters

    def given(self, condition: str, value: Any) -> None:
        """Add a condition whose every `?` is this value, unless the value was left empty."""
        if value not in (None, ""):
            self.add(condition, *[value] * condition.count("?"))

    def among(self, column: str, values: tuple[Any, ...]) -> None:
        """Ask that a column has one of these values, unless there are none."""
        if values:
            self.add(f"{column} IN ({', '.join('?' * len(values))})", *values)

    def __str__(self) -> str:
        return " AND ".join(f"({condition})" for condition in self._conditions)


def match_words(text: str, *, prefix: bool = False) -> str:
    """An FTS5 query for rows with all of these words. Operators and quotes in the text are only text.

    With `prefix`, the last word may be unfinished. Text without words matches nothing.
    """
    # Letters joined by punctuation, as in a part number, must stay next to each other.
    words = [re.findall(r"[^\W_]+", chunk) for chunk in text.split()]
    phrases = [f'"{" ".join(parts)}"' for parts in words if parts][:_MOST_WORDS]
    return " ".join(phrases) + ("*" if prefix else "") if phrases else '""'
