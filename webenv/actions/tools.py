"""The actions as tools, for models that call functions."""

import re
from collections.abc import Mapping
from typing import Any

from webenv.actions.grammar import FIELDS, VERBS_BY_NAME, Verb, parse, unknown_verb, usable_verbs
from webenv.actions.types import Action, Invalid


def tool_schemas(ids: bool = True) -> list[dict[str, Any]]:
    """Describe each verb as a tool, with a `name`, `description` and JSON Schema `parameters`.

    Args:
        ids: Whether the agent is shown ids. If not, the verbs that need one are left out.
    """
    return [
        {"name": verb.name, "description": verb.help, "parameters": _parameters(verb)} for verb in usable_verbs(ids)
    ]


def _parameters(verb: Verb) -> dict[str, Any]:
    names = list(re.compile(verb.pattern).groupindex)
    return {
        "type": "object",
        "properties": {name: dict(FIELDS[name].schema) for name in names},
        # A field with a default is also a class attribute.
        "required": [name for name in names if not hasattr(verb.action, name)],
        "additionalProperties": False,
    }


def from_tool_call(name: str, arguments: Mapping[str, Any]) -> Action | Invalid:
    """Turn a call of one of `tool_schemas` into an action.

    Args:
        name: The tool's name, which is a verb.
        arguments: The call's arguments. A null counts as left out.

    Returns:
        The action, or `Invalid` with the reason why the call is not one.
    """
    verb = VERBS_BY_NAME.get(name)
    if verb is None:
        return unknown_verb(name)
    schema = _parameters(verb)
    given = {key: value for key, value in arguments.items() if value is not None}
    if not set(schema["required"]) <= set(given) <= set(schema["properties"]):
        return Invalid(f"The tool {name} takes these arguments: {', '.join(schema['properties']) or 'none'}.")
    if "labels" in given:
        labels = given["labels"]
        given["labels"] = tuple(map(str, labels if isinstance(labels, list) else [labels]))
    if "path" in given and not (isinstance(path := given["path"], list) and all(map(_is_pair, path))):
        return Invalid("The path is a list of points, such as [[10, 20], [30, 40]].")
    if "enter" in given:
        given["enter"] = str(given["enter"]).lower() not in ("false", "0")
    return parse(str(verb.action(**given)))


def _is_pair(point: object) -> bool:
    return isinstance(point, list | tuple) and len(point) == 2
