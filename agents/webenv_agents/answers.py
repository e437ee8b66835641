"""An answer as text, from a program's value or from a model's prose."""

import re
from datetime import datetime, time
from decimal import Decimal

from webenv_agents.errors import ProgramError

_LABELLED = re.compile(r"(?:^[ \t>#*_-]*|(?<=[.!?] )[*_]*)(?:final )?answer[*_]*:[*_\s]*(.+)", re.I | re.M)
_STATED = re.compile(r"^.*\banswer is\b:?[*_\s]*(.+)", re.I | re.M)
_BOXED = re.compile(r"\\boxed\{([^{}]*)\}")
_LONGEST = 10_000
_DIGITS = 14
"""A float has almost 16, of which sums spoil the last."""


def answer_in(prose: str) -> str:
    """What follows the first `Answer:`, else the last `the answer is`. It is empty if there is neither."""
    text: str = next(iter(_LABELLED.findall(prose) or _STATED.findall(prose)[-1:]), "")
    if boxed := _BOXED.findall(text or prose):
        text = boxed[-1]
    return text.strip().removesuffix(".").strip("*_` ").removesuffix(".")


def as_text(value: object) -> str:
    """A program's value as a person would write it. Raises `ProgramError` if it is far too long for an answer."""
    try:
        text = _written(value)
    except (ValueError, RecursionError):  # Python refuses to write an integer of thousands of digits.
        text = None
    if text is None or len(text) > _LONGEST:
        raise ProgramError("The value that the program returned is too long for an answer.")
    return text


def _written(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return str(int(value)) if value.is_integer() else format(Decimal(f"{value:.{_DIGITS}g}"), "f")
        case datetime() if value.time() == time():
            return str(value.date())
        case list() | tuple():
            return ", ".join(map(_written, value))
        case set() | frozenset():
            return ", ".join(sorted(map(_written, value)))
        case dict():
            return "; ".join(f"{_written(key)}: {_written(item)}" for key, item in value.items())
    return str(value)
