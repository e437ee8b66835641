"""Finds the action in a model's reply, however it is dressed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from webenv import actions
from webenv.actions import Action, Invalid
from webenv_agents.model import Reply, ToolCall

_VERBS = "|".join(sorted((verb.name for verb in actions.VERBS), key=len, reverse=True))
_LABEL = re.compile(r"(?:^[ \t>#*_-]*(?:next |final )?|(?<=[.!?] )[*_]*)action(?: \d+)?[*_]*:[*_]*", re.I | re.M)
_IMAGINED = re.compile(r"^[ \t>#*_-]*observation(?: \d+)?[*_]*:", re.I | re.M)
_CODE = re.compile(
    rf"```(?:(?!(?:{_VERBS})\b)\w*[ \t]*\n)?(.*?)(?:```|\Z)|`([^`\n]+)`|<action>(.*?)(?:</action>|\Z)", re.S
)
_LINE_START = re.compile(rf"^[ \t>*-]*(?=(?:{_VERBS})\b)", re.I | re.M)
_NEXT_ACTION = re.compile(rf"(?<=\])[ \t]*[\n;]\s*(?:action: *)?(?:(?:{_VERBS}) *\[|(?:{_VERBS})[ \t]*$)", re.I | re.M)
_THOUGHT_LABEL = re.compile(r"\A[\s>#*_-]*thought(?: \d+)?[*_]*:[*_]*", re.I)
_OPENING = re.compile(r"(?:^|[:`>])[ \t*]*\w+ *\[", re.M)
_MOST_CANDIDATES = 50
_LONGEST_ECHO = 200


@dataclass(frozen=True)
class Choice:
    action: str
    """If there is a `problem`, this is text that the environment refuses, at the cost of a step."""
    thought: str = ""
    problem: str = ""


def read_choice(reply: Reply) -> Choice:
    """The first tool call, or else the action in the text."""
    if reply.tool_calls:
        return _from_call(reply.tool_calls[0], thought_in(reply.text))
    text = reply.text.replace("\r\n", "\n")
    cut_off = reply.is_cut_off
    finished = text.rpartition("\n")[0] if cut_off else text  # Half an action may read as another whole one.
    candidates = list(_candidates(finished, cut_off))[:_MOST_CANDIDATES]
    for start, candidate in candidates:
        if action := _leading_action(candidate):
            return Choice(str(action), thought_in(text[:start]))
    attempt = next((candidate for _, candidate in candidates), reply.refusal or text).strip()[:_LONGEST_ECHO]
    refused = actions.parse(attempt)
    if not isinstance(refused, Invalid):
        attempt = f"({attempt})"
    if cut_off:
        problem = "Your reply was cut off before its action. Think more briefly."
    else:
        problem = refused.reason if candidates and isinstance(refused, Invalid) else "Your reply held no action."
    return Choice(attempt, thought_in(text), problem)


def read_own_action(reply: Reply, verb: str) -> tuple[str, str] | None:
    """The text in `verb [text]` and the thought before it, for an action that the agent takes and not the browser.

    It is None if the reply chose something else. The text is empty if its bracket is never closed.
    """
    text = reply.text.replace("\r\n", "\n")
    opening = re.compile(rf"[\s>*`-]*{verb} *(?=\[)", re.I)
    labels = list(_LABEL.finditer(before_imagined(text)))
    for start in (labels or list(re.finditer("^", text, re.M)))[:_MOST_CANDIDATES]:
        if found := opening.match(text, start.end()):
            rest = text[found.end() :]
            end = _end_of_arguments(rest) or (0 if reply.is_cut_off else rest.rfind("]") + 1)
            return rest[:end][1:-1].strip(), thought_in(text[: start.start()])
        if labels and _leading_action(text[start.end() :].lstrip(" \n`")):
            break
    return None


def text_tool(name: str, description: str, *parameters: str) -> dict[str, Any]:
    """The schema of a tool of the agent's own, whose parameters are all required texts."""
    properties = {each: {"type": "string"} for each in parameters}
    schema = {"type": "object", "properties": properties, "required": list(parameters), "additionalProperties": False}
    return {"name": name, "description": description, "parameters": schema}


def thought_in(text: str) -> str:
    """The text without its label."""
    return _THOUGHT_LABEL.sub("", text).strip()


def before_imagined(text: str) -> str:
    """Some models go on after their action, and invent the rest of the episode. This is the text without that."""
    label = _LABEL.search(text)
    imagined = label and _IMAGINED.search(text, label.end())
    return text[: imagined.start()] if imagined else text


def ends_within_action(text: str) -> bool:
    """Whether the text ends inside an action's brackets."""
    opening = _OPENING.search(text)
    return opening is not None and text.count("[", opening.start()) > text.count("]", opening.start())


def _candidates(text: str, cut_off: bool) -> Iterator[tuple[int, str]]:
    """Where an action may start, and the text from there, the likeliest first.

    A labelled action is the model's choice even if it is malformed: one that it only mused about must not be taken.
    """
    if _LABEL.search(text):
        for label in list(_LABEL.finditer(before_imagined(text)))[:_MOST_CANDIDATES]:
            rest = text[label.end() :].strip()
            code = _CODE.match(rest)
            yield label.start(), code[code.lastindex or 0] if code else rest
            if code:
                yield label.start(), rest.strip("`")  # The action's own text may hold backticks.
        return
    if _LINE_START.match(text.strip()) and "[" in text.strip().partition("\n")[0][:20]:
        yield 0, text.strip()
    for code in reversed(list(_CODE.finditer(text))):
        is_mention = code[2] and (cut_off or ("[" not in code[2] and text[code.end() :].strip(" .\n")))
        if _LINE_START.match(code[code.lastindex or 0].strip()) and not is_mention:
            yield code.start(), code[code.lastindex or 0]
    for line in list(_LINE_START.finditer(text))[:_MOST_CANDIDATES]:
        rest = text[line.end() :]
        if re.match(r"[a-z]|\w+ *\[", rest):  # "Wait." is prose.
            yield line.start(), rest


def _leading_action(text: str) -> Action | None:
    """The action that the text starts with, less the remarks or further actions that follow it."""
    text = text.strip().lstrip("*")[: actions.MAX_ACTION_CHARS]
    if following := _NEXT_ACTION.search(text):
        text = text[: following.start()]
    bare = text.partition("\n")[0].rstrip(" .*`")
    for candidate in (text[: _end_of_arguments(text)], text[: text.rfind("]") + 1], bare):
        if isinstance(action := actions.parse(candidate), Action):
            return action
    return None


def _end_of_arguments(text: str) -> int:
    """Where the first run of balanced brackets ends. Text with unbalanced ones runs to its last bracket instead."""
    depth = 0
    for bracket in re.finditer(r"[\[\]]", text):
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0 and not re.match(r"[ \t]*\[", text[bracket.end() : bracket.end() + 20]):
            rest = text[bracket.end() :]
            return bracket.end() if rest.count("]") <= rest.count("[") else 0
    return 0


def _from_call(call: ToolCall, thought: str) -> Choice:
    try:
        arguments = json.loads(call.arguments)
    except (ValueError, RecursionError):
        arguments = None
    not_json = Invalid("The tool's arguments were not a JSON object.")
    action = actions.from_tool_call(call.name, arguments) if isinstance(arguments, dict) else not_json
    if isinstance(action, Invalid):
        return Choice(f"{call.name[:40]}({call.arguments[:_LONGEST_ECHO]})", thought, action.reason)
    return Choice(str(action), thought)
