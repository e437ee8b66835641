"""Finds an agent's or a method's class, fits the command line's arguments to its constructor, and calls it."""

import inspect
import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Unpack, get_args, get_origin, get_type_hints

from webenv._support import plugins
from webenv.agent import Agent, Turn
from webenv.errors import UsageError, unknown
from webenv.method import Method
from webenv.observation import Observation

Kind = Literal["agent", "method"]
PRIVILEGES = ("solution", "template", "forks")
"""Arguments that the runner gives to a class which asks for them, and which mark its runs."""
_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def agent_class(name: str) -> Callable[..., Agent]:
    found: Callable[..., Agent] = plugins.load("agent", name)
    act = getattr(found, "act", None) if inspect.isclass(found) else None
    if not callable(act):
        raise UsageError(f"{name} is not an agent: it must be a class with a method act(self, obs).")
    if inspect.iscoroutinefunction(act):
        raise UsageError(f"The method act of {name} is async. Make it a plain method, which may call asyncio.run.")
    return found


def method_class(name: str) -> Callable[..., Method]:
    found: Callable[..., Method] = plugins.load("method", name)
    if not callable(getattr(found, "solve", None) if inspect.isclass(found) else None):
        raise UsageError(f"{name} is not a method: it must be a class with a method solve(self, question).")
    return found


def needs(name: str, privilege: str) -> bool:
    """Whether the agent's class asks for one of `PRIVILEGES`."""
    return bool(getattr(agent_class(name), f"needs_{privilege}", False))


def check_learner(name: str, kind: Kind = "agent") -> None:
    if not callable(getattr(agent_class(name) if kind == "agent" else method_class(name), "learn", None)):
        raise UsageError(f"The {kind} {name} has no use for --learn: it has no method `learn`.")


def next_action(agent: Agent, observation: Observation, steps_left: int | None, turns: list[Turn]) -> str | list[str]:
    """Return the agent's action or batch, and add its `last_turn` to `turns` if that is new."""
    earlier = getattr(agent, "last_turn", None)
    try:
        action: object = agent.act(observation | {"steps_left": steps_left})
        if isinstance(action, list):
            return list(map(str, action))
        return "" if action is None else str(action)
    finally:
        if isinstance(turn := getattr(agent, "last_turn", None), Turn) and turn is not earlier:
            turns.append(turn)


def read_arguments(
    name: str, pairs: Iterable[str], model_flags: Mapping[str, Any], kind: Kind = "agent"
) -> dict[str, Any]:
    """The class's keyword arguments, from `name=value` pairs and from flags such as `--model`, None if not given."""
    parameters, takes_any = _parameters(name, kind)
    arguments = {key: value for key, value in model_flags.items() if value is not None}
    for key, value in arguments.items():
        if key not in parameters and not takes_any:
            raise UsageError(f"The {kind} {name} has no use for --{key.replace('_', '-')}: it takes no `{key}`.")
        if isinstance(value, float) and not math.isfinite(value):
            raise UsageError(f"--{key} must be a number, not {value}.")
    for pair in pairs:
        key, equals, text = pair.partition("=")
        key = key.strip().replace("-", "_")
        if not equals or not key:
            raise UsageError(f"Write each --{kind}-arg as name=value.")
        if key not in parameters and not takes_any:
            none = UsageError(f"Unknown {kind} argument {key!r}: the {kind} {name} takes none.")
            raise unknown(f"{kind} argument", key, parameters) if parameters else none
        if key in arguments:
            raise UsageError(f"The {kind} argument {key} is given twice.")
        arguments[key] = _value(key, text, parameters.get(key), kind)
    if "base_url" in parameters and os.environ.get("OPENAI_BASE_URL"):
        arguments.setdefault("base_url", os.environ["OPENAI_BASE_URL"])  # So that the run records it.
    for key, parameter in parameters.items():
        if parameter.default is parameter.empty and key not in arguments:
            flag = f"--{key.replace('_', '-')} " if key in model_flags else f"--{kind}-arg {key}="
            raise UsageError(f"The {kind} {name} needs {flag}{key.upper()}.")
    return arguments


def signature_of(make: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(make, eval_str=True)
    except (NameError, AttributeError, TypeError):  # An annotation that only a type checker can resolve.
        return inspect.signature(make)


def _parameters(name: str, kind: Kind) -> tuple[dict[str, inspect.Parameter], bool]:
    """The parameters that a user may set, and whether there is a `**kwargs` that takes any."""
    found = agent_class(name) if kind == "agent" else method_class(name)
    every = [one for parameter in signature_of(found).parameters.values() for one in _unpacked(parameter)]
    named = {one.name: one for one in every if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)}
    for privilege in PRIVILEGES:
        if getattr(found, f"needs_{privilege}", False):
            named.pop(privilege, None)
    if hasattr(found, "learn"):
        named.pop("learning", None)
    return named, any(one.kind is one.VAR_KEYWORD for one in every)


def _unpacked(parameter: inspect.Parameter) -> list[inspect.Parameter]:
    """Expand `**options: Unpack[Options]` to an optional parameter for each key of that `TypedDict`."""
    if parameter.kind is not parameter.VAR_KEYWORD or get_origin(parameter.annotation) is not Unpack:
        return [parameter]
    keys = get_type_hints(get_args(parameter.annotation)[0])
    return [inspect.Parameter(key, parameter.KEYWORD_ONLY, default=None, annotation=keys[key]) for key in keys]


def _value(key: str, text: str, parameter: inspect.Parameter | None, owner: Kind) -> Any:
    """Read text as the type of the parameter's annotation or default. Without either, as JSON or else as text."""
    kind: Any = None
    if parameter:
        kind = type(parameter.default) if parameter.annotation is parameter.empty else parameter.annotation
    if get_origin(kind) is Literal:
        choices = {str(choice).lower(): choice for choice in get_args(kind)}
        if text.lower() not in choices:
            raise unknown(f"value of {key}", text, choices)
        return choices[text.lower()]
    kind = next((plain for plain in (str, bool, int, float) if kind in (plain, plain | None)), None)
    try:
        if kind is bool:
            return _BOOLEANS[text.lower()]
        return kind(text) if kind else json.loads(text)
    except (KeyError, ValueError, RecursionError):
        if kind is None:
            return {"True": True, "False": False, "None": None}.get(text, text)
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise UsageError(f"The {owner} argument {key} must be {wanted}, not {text!r}.") from None
