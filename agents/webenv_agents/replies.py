"""Finds the action in a model's reply, however it is dressed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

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
        return _from_call(reply.tool_calls[0], _thought(reply.text))
    text = reply.text.replace("\r\n", "\n")
    cut_off = reply.is_cut_off
    finished = text.rpartition("\n")[0] if cut_off else text  # Half an action may read as another whole one.
    candidates = list(_candidates(finished, cut_off))[:_MOST_CANDIDATES]
    for start, candidate in candidates:
        if action := _leading_action(candidate):
            return Choice(str(action), _thought(text[:start]))
    attempt = next((candidate for _, candidate in candidates), reply.refusal or text).strip()[:_LONGEST_ECHO]
    refused = actions.parse(attempt)
    if not isinstance(refused, Invalid):
        attempt = f"({attempt})"
    if cut_off:
        problem = "Your reply was cut off before its action. Think more briefly."
    else:
        problem = refused.reason if candidates and isinstance(refused, Invalid) else "Your reply held no action."
    return Choice(attempt, _thought(text), problem)


def _candidates(text: str, cut_off: bool) -> Iterator[tuple[int, str]]:
    """Where an action may start, and the text from there, the likeliest first.

    A labelled action is the model's choice even if it is malformed: one that it only mused about must not be taken.
    """
    if first := _LABEL.search(text):
        imagined = _IMAGINED.search(text, first.end())  # Some models go on to invent the rest of the episode.
        labels = _LABEL.finditer(text, 0, imagined.start() if imagined else len(text))
        for label in list(labels)[:_MOST_CANDIDATES]:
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


def _thought(text: str) -> str:
    return _THOUGHT_LABEL.sub("", text).strip()
