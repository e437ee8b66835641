"""What tokens cost."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from webenv.errors import UsageError
from webenv.textfiles import read_text

_BUILT_IN = Path(__file__).with_name("prices.json")
_MOST_BYTES = 2**20
_SHAPE = '{"MODEL": {"input": 2.5, "cached": 1.25, "output": 10}}'


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    input: float
    cached: float
    output: float

    def of(self, usage: Mapping[str, int | None] | None) -> float | None:
        """None if the tokens are unknown. Those that were cached are part of the input, and are charged once."""
        if not usage or (sent := usage.get("input")) is None or (received := usage.get("output")) is None:
            return None
        cached = min(usage.get("cached") or 0, sent)
        return ((sent - cached) * self.input + cached * self.cached + received * self.output) / 1e6


def price_of(model: str | None, table: Path | None = None) -> Price | None:
    """From the user's table, or else from ours. `*` in theirs stands for any other model, or for none."""
    own = _read(table) if table else {}
    name = (model or "").strip().lower()
    return own.get(name) or own.get("*") or _read(_BUILT_IN).get(name)


def _read(path: Path) -> dict[str, Price]:
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise UsageError(f"{path} is over the limit of 1 MB for a table of prices.")
    try:
        table = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON ({error}). Write it as {_SHAPE}.") from None
    if not isinstance(table, dict):
        raise UsageError(f"{path} must be like {_SHAPE}.")
    return {model.strip().lower(): _price(given, f"{model!r} in {path}") for model, given in table.items()}


def _price(given: Any, place: str) -> Price:
    rates = {key.strip().lower(): rate for key, rate in given.items()} if isinstance(given, dict) else {}
    rates.setdefault("cached", rates.get("input"))
    if rates.keys() != {"input", "cached", "output"} or not all(map(_is_rate, rates.values())):
        raise UsageError(f"The price of {place} must be dollars for a million tokens, as in {_SHAPE}.")
    return Price(**rates)


def _is_rate(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf
