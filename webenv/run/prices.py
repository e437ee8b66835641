"""What tokens cost: by the user's own table of prices, or else by the list prices that genai-prices ships with."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import genai_prices
from pydantic import ConfigDict, Field, StrictFloat, StrictInt, TypeAdapter, ValidationError, with_config

from webenv._support.textfiles import read_text
from webenv.errors import UsageError

_MOST_BYTES = 2**20
_SHAPE = '{"MODEL": {"input": 2.5, "cached": 1.25, "cache_write": 3, "output": 10}}'
_CLOSED_MODELS = re.compile(r"gpt-(?!oss)|o\d|claude-|gemini-|grok-")
"""Nobody can host these, so a gateway passes on their maker's price. An open model's price depends on its host."""

UsageRecord = Mapping[str, Any]
"""A `webenv.agent.Usage` or `ModelCall`, as a trace stores it."""
# A whole number stays one, so that a run stores the table as it was written.
_Rate = Annotated[StrictInt, Field(ge=0)] | Annotated[StrictFloat, Field(ge=0, allow_inf_nan=False)]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Price:
    """A model's rates, in US dollars for a million tokens."""

    input: _Rate
    cached: _Rate
    cache_write: _Rate
    output: _Rate


_PRICE = TypeAdapter(Price)


@dataclass(frozen=True)
class Pricing:
    """Computes what tokens cost in US dollars. A cost is None if the price or a count is unknown."""

    table: Mapping[str, Price] | None = None
    """The user's own prices, by model. `*` stands for any other model, or for none."""
    model: str = ""
    base_url: str = ""
    """`model` and `base_url` are used for a call that names no model."""

    def knows(self, model: str = "", base_url: str = "") -> bool:
        return self.cost({"model": model, "base_url": base_url, "input": 0, "output": 0}) is not None

    def cost(self, usage: UsageRecord | None) -> float | None:
        return _total(self.by_model([usage]).values())

    def by_model(
        self, usages: Iterable[UsageRecord | None], earlier: Mapping[str, float | None] | None = None
    ) -> dict[str, float | None]:
        """The cost for each model, added to `earlier`. Each call is priced alone, since long prompts can cost more."""
        costs = defaultdict(list, {model: [cost] for model, cost in (earlier or {}).items()})
        for usage in (each or {} for each in usages):
            for call in usage.get("calls") or [usage]:
                model = call.get("model") or self.model
                base_url = call.get("base_url") if call.get("model") else self.base_url
                costs[model].append(self._of_call(call, model.strip().lower(), base_url or ""))
        return {model: _total(each) for model, each in costs.items()}

    def _of_call(self, call: UsageRecord, model: str, base_url: str) -> float | None:
        sent = call.get("input")
        received = call.get("output")
        if sent is None or received is None or min(sent, received) < 0:
            return None
        # Both are parts of the input, and no token is charged twice.
        cached = max(0, min(call.get("cached") or 0, sent))
        written = max(0, min(call.get("cache_write") or 0, sent - cached))
        if self.table and (price := self.table.get(model) or self.table.get("*")):
            prompt = (sent - cached - written) * price.input + cached * price.cached + written * price.cache_write
            return float(prompt + received * price.output) / 1e6
        tokens = genai_prices.Usage(
            input_tokens=sent, cache_read_tokens=cached, cache_write_tokens=written, output_tokens=received
        )
        return _at_list_price(tokens, model, base_url)


def _at_list_price(tokens: genai_prices.Usage, model: str, base_url: str) -> float | None:
    sellers = [base_url, None] if _CLOSED_MODELS.match(model) else [base_url]
    for url in sellers:
        with suppress(LookupError):
            found = genai_prices.calc_price(tokens, model, provider_api_url=url)
            # The library counts a rate that it lacks as 0.
            is_listed = found.model_price.input_mtok is not None and found.model_price.output_mtok is not None
            return float(found.total_price) if is_listed else None
    return None


def _total(costs: Iterable[float | None]) -> float | None:
    parts = list(costs)
    return None if None in parts else round(sum(part or 0 for part in parts), 10)


def read_prices(path: Path) -> dict[str, Price]:
    """Read the table of prices in the file that `--prices` names."""
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise UsageError(f"{path} is over the limit of 1 MB for a table of prices.")
    try:
        table = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON ({error}). Write it as {_SHAPE}.") from None
    return price_table(table, path)


def price_table(given: Any, path: Path) -> dict[str, Price]:
    """Validate a table of prices that was read as JSON. Errors name `path`, the file that it came from."""
    if not isinstance(given, dict):
        raise UsageError(f"{path} must be like {_SHAPE}.")
    return {model.strip().lower(): _price(rates, f"{model!r} in {path}") for model, rates in given.items()}


def _price(given: Any, place: str) -> Price:
    rates = {key.strip().lower(): rate for key, rate in given.items()} if isinstance(given, dict) else {}
    try:
        return _PRICE.validate_python({"cached": rates.get("input"), "cache_write": rates.get("input")} | rates)
    except ValidationError:
        raise UsageError(f"The price of {place} must be dollars for a million tokens, as in {_SHAPE}.") from None
