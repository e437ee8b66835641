"""The loop of MultiTool-CoT: stop the reasoning at a tool's trigger, put in the result, and let it go on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from webenv import UsageError
from webenv_agents.model import Message, Model, Reply
from webenv_agents.tools import DOC_SEARCH, TOOLS, Toolbox, doc_search
from webenv_agents.turns import summed

RESULT = "<< Result >>"
MOST_CALLS = 12
_STOP = ("<< Result", "<<Result")
_TRIGGER = re.compile(r"<< ?(?!result\b)([a-z][a-z _-]{1,40}?) ?>>", re.IGNORECASE)
_INPUT = re.compile(r"[\s:*]*(?:```\w*\n)?((?:(?!<<).)*(?:\n[ \t]*products?:.*)?)", re.IGNORECASE)
_GUESS = re.compile(r"(?<==)[\s$-]*[\d.,]+[ %a-z.]*$")
"""A result that the model wrote itself."""
_SUM_BEFORE = re.compile(r"[-($\d][-+*/x×÷^%$().,\d ]{0,300}=[ $]*\Z")
_CONCLUSION = re.compile(r"^[ \t>#*_-]*(?:final )?(?:answer|action)[*_]*:(?![\s*_]*<<)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Trigger:
    tool: str
    text: str
    said: str
    """The reply up to the end of this call. Whatever followed, the model wrote without knowing the result."""


def first_trigger(reply: str) -> Trigger | None:
    """The input follows the trigger, on its line or the next. A sum may also stand before it: `2 + 3 = << ... >>`."""
    trigger = _TRIGGER.search(reply)
    if not trigger or _CONCLUSION.search(reply, 0, trigger.start() + len("<<")):
        return None
    if before := _SUM_BEFORE.search(reply[max(0, trigger.start() - 300) : trigger.start()]):
        return Trigger(trigger[1], before[0].rstrip(" $"), reply[: trigger.end()])
    after = _INPUT.match(reply, trigger.end())
    assert after, "the pattern also matches nothing"
    text = after[1].rstrip()
    if re.search(r"\d.*=", text):
        text = _GUESS.sub("", text)
    return Trigger(trigger[1], text.strip("` "), reply[: after.start(1)] + text)


def make_toolbox(without: str, docs: str | None, retriever: str) -> Toolbox:
    """`without` is names with commas between. There is a search only if there are docs."""
    tools = dict(TOOLS)
    if docs is not None:
        from webenv_agents.retrieval import open_library

        open_library(docs, retriever)  # A wrong folder halts the run here, and not at the first search.
        tools[DOC_SEARCH] = doc_search(docs, retriever)
    return Toolbox(tools, without.split(","))


class ToolUser:
    """Stands in front of a model. Results go back as the user's messages, which every endpoint takes."""

    def __init__(self, model: Model, toolbox: Toolbox, most_calls: int = MOST_CALLS) -> None:
        if most_calls < 0:
            raise UsageError(f"most_calls cannot be {most_calls}.")
        self._model, self._toolbox, self._most_calls = model, toolbox, most_calls

    def complete(self, messages: Sequence[Message], tools: Sequence[Mapping[str, Any]] = ()) -> Reply:
        """Its `text` is what the model wrote after the last result, and its `reasoning` all that came before."""
        added: list[Message] = []
        replies: list[Reply] = []
        calls: list[dict[str, str]] = []
        while True:
            replies.append(reply := self._model.complete([*messages, *added], tools, _STOP))
            trigger = first_trigger(reply.text)
            if trigger is None or reply.tool_calls or len(calls) == self._most_calls:
                break
            if reply.is_cut_off and trigger.said.rstrip() == reply.text.rstrip():
                result = "Error: Your message was cut off. Write the call again."  # Half a sum may read as a whole one.
            else:
                result = self._toolbox.run(trigger.tool, trigger.text)
            calls.append({"tool": trigger.tool, "input": trigger.text, "result": result})
            added += [{"role": "assistant", "content": trigger.said}, {"role": "user", "content": f"{RESULT} {result}"}]
        return replace(
            reply,
            text=trigger.said if trigger else reply.text,
            reasoning="\n".join(filter(None, [*(each["content"] for each in added), reply.reasoning])),
            earlier_texts=tuple(each["content"] for each in added if each["role"] == "assistant"),
            usage=summed(each.usage for each in replies),
            details={"tool_calls": calls},
        )
