"""Several exchanges with a model as one, since a trace has one turn for each step."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from typing import Any

from webenv.agent import ModelCall, TokenCounts, Turn, Usage
from webenv.run.result import total_usage
from webenv_agents.model import Message


def summed(usages: Iterable[Usage | None]) -> Usage | None:
    """The sum, with each request in `calls`. One whose tokens are unknown is there too, so that the cost is unknown."""
    parts = [usage or Usage() for usage in usages]
    total = total_usage(map(asdict, parts)) or {}
    if all(count is None for count in total.values()):
        return None
    return Usage(**total, calls=tuple(call for part in parts for call in part.calls or [_as_call(part)]))


def _as_call(usage: Usage) -> ModelCall:
    return ModelCall(**{field.name: getattr(usage, field.name) for field in fields(TokenCounts)})


def combined(turns: Sequence[Turn], thought: str = "") -> Turn:
    """The last exchange, with the earlier ones, replies and all, at the start of its prompt. Lists in details join."""
    if not turns:
        return Turn(thought=thought)
    messages: list[Message] = []
    details: dict[str, Any] = {}
    for turn in turns:
        messages += [{"role": "user", "content": turn.prompt}] if isinstance(turn.prompt, str) else turn.prompt
        messages.append({"role": "assistant", "content": turn.reply})
        for name, value in turn.details.items():
            earlier = details.get(name)
            are_lists = isinstance(earlier, list) and isinstance(value, list)
            details[name] = details[name] + value if are_lists and earlier != value else value
    return Turn(
        prompt=messages[:-1],
        reply=turns[-1].reply,
        thought=turns[-1].thought or thought,
        usage=summed(turn.usage for turn in turns if turn.asked_a_model),
        details=details | {"model_calls": len(turns)},
    )
