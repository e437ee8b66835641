"""Numbers as the terminal and the report write them."""

from collections.abc import Sequence

MISSING = "–"


def percent(rate: float | None) -> str:
    """A rate as a percentage. One that is not quite 0 or 1 is never rounded to that."""
    if rate is None:
        return MISSING
    text = f"{rate:.1%}"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text) if 0 < rate < 1 else text


def span(interval: Sequence[float] | None) -> str:
    return " to ".join(map(percent, interval)) if interval else MISSING


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 1 else f"${amount:,.2f}"


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def brief(count: float) -> str:
    if count < 10_000:
        return f"{count:,.0f}"
    return f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:,.1f}M"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def words(name: str) -> str:
    return name.replace("_", " ")


def printable(text: str) -> str:
    """The text as one line, without the characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
