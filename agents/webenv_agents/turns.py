"""Several exchanges with a model as one, since a trace has one turn for each step."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from webenv.agent import Turn, Usage
from webenv.run.result import total_usage
from webenv_agents.model import Message


def summed(usages: Iterable[Usage | None]) -> Usage | None:
    total = total_usage(asdict(usage) for usage in usages if usage)
    return Usage(**total) if total else None


def combined(turns: Sequence[Turn], thought: str = "") -> Turn:
    """The last exchange, with the earlier ones, replies and all, at the start of its prompt."""
    if not turns:
        return Turn(thought=thought)
    messages: list[Message] = []
    details: dict[str, Any] = {}
    for turn in turns:
        messages += [{"role": "user", "content": turn.prompt}] if isinstance(turn.prompt, str) else turn.prompt
        messages.append({"role": "assistant", "content": turn.reply})
        details |= turn.details
    return Turn(
        prompt=messages[:-1],
        reply=turns[-1].reply,
        thought=turns[-1].thought or thought,
        usage=summed(turn.usage for turn in turns),
        details=details | {"model_calls": len(turns)},
    )
