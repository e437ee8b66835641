"""A chat completion, read without trusting a server to send every field."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from webenv._support.textfiles import well_formed
from webenv.agent import ModelCall, Turn, Usage

_THINKING = re.compile(r"\A(?:\s*<think>)?(.*?)</think>|\A\s*<think>(.*)", re.DOTALL)


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    text: str = ""
    reasoning: str = ""
    """What a reasoning model shows of its thinking. It is not part of `text`."""
    earlier_texts: tuple[str, ...] = ()
    """What it wrote before `text`, if something in front of the model had it write in several parts."""
    refusal: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    finish_reason: str = ""
    usage: Usage | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The sampling parameters that were in fact sent."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """What else the trace should have, from whatever stands in front of the model."""

    @property
    def is_cut_off(self) -> bool:
        """Whether the text ends before the model had finished, so that its last part may mean something else."""
        return self.finish_reason in ("length", "content_filter")

    def turn(self, prompt: Sequence[Mapping[str, Any]], **details: Any) -> Turn:
        """This reply to the prompt, as a trace records it."""
        calls = (f"{call.name}({call.arguments})" for call in self.tool_calls)
        details = {**self.parameters, "finish_reason": self.finish_reason, **self.details, **details}
        if self.reasoning:
            details["reasoning"] = self.reasoning
        text = "\n".join(filter(None, (self.text, self.refusal, *calls)))
        return Turn(prompt=prompt, reply=text, usage=self.usage, details=details)


def read_reply(body: Any, parameters: Mapping[str, Any], model: str, base_url: str) -> Reply | None:
    """None if the body holds no message. `model` and `base_url` say whose price its tokens have."""
    message = _at(body, "choices", 0, "message")
    if not isinstance(message, dict) or _at(body, "choices", 0, "finish_reason") == "error":
        return None
    text = _text(message.get("content"))
    reasoning = _text(message.get("reasoning_content") or message.get("reasoning"))
    if thinking := _THINKING.match(text):
        text, reasoning = text[thinking.end() :], reasoning or (thinking[1] or thinking[2] or "").strip()
    calls = message.get("tool_calls")
    return Reply(
        text=text,
        reasoning=reasoning,
        refusal=_text(message.get("refusal")),
        tool_calls=tuple(map(_tool_call, calls)) if isinstance(calls, list) else (),
        finish_reason=_text(_at(body, "choices", 0, "finish_reason")),
        usage=_usage(body.get("usage"), model, base_url),
        parameters=parameters,
    )


def _at(value: Any, *path: str | int) -> Any:
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(_text(_at(part, "text")) for part in content)
    return well_formed(content) if isinstance(content, str) else ""


def _tool_call(call: Any) -> ToolCall:
    arguments = _at(call, "function", "arguments") or "{}"
    written = _text(arguments) if isinstance(arguments, str) else json.dumps(arguments)
    return ToolCall(_text(_at(call, "function", "name")), written)


def _usage(usage: Any, model: str, base_url: str) -> Usage | None:
    counts = {
        "input": _at(usage, "prompt_tokens"),
        "cached": _at(usage, "prompt_tokens_details", "cached_tokens"),
        "cache_write": _at(usage, "prompt_tokens_details", "cache_write_tokens"),
        "output": _at(usage, "completion_tokens"),
        "reasoning": _at(usage, "completion_tokens_details", "reasoning_tokens"),
    }
    known = {name: count for name, count in counts.items() if isinstance(count, int)}
    if isinstance(total := _at(usage, "total_tokens"), int) and "input" in known and "output" in known:
        # Some providers charge for reasoning as output, but count it only in the total.
        known["output"] = max(known["output"], total - known["input"])
    return Usage(**known, calls=(ModelCall(**known, model=model, base_url=base_url),)) if known else None
