"""The flags that several commands share, and the `Settings` that they stand for.

A command takes a whole group of flags as one parameter, as in `def serve(episodes: EpisodeFlags)`.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import wraps
from inspect import Parameter, Signature, isclass, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import CallbackParam, Option

from webenv._support.textfiles import read_text
from webenv.env.options import OPTION_FIELDS, Options, choices_of
from webenv.errors import UsageError

if TYPE_CHECKING:
    from webenv.run import Settings


def _check_finite(flag: CallbackParam, value: float | None) -> float | None:
    """Refuse a value such as `inf`, which a range with no upper limit lets through."""
    if value is not None and not math.isfinite(value):
        raise UsageError(f"{flag.opts[0]} must be a number, not {value}.")
    return value


def amount(help: str, min: float = 0, max: float | None = None) -> Any:
    """A flag whose value is a finite number."""
    return Option(min=min, max=max, callback=_check_finite, help=help)


WorldSeed = Annotated[int, Option(min=0, help="The seed of the sites' data.")]
TasksFile = Annotated[Path | None, Option(help="A file or folder of WebArena, VisualWebArena or Verified tasks.")]
Junit = Annotated[Path | None, Option(help="Also write the results to this file, as JUnit XML.")]
MinSuccess = Annotated[float, amount("Exit with 1 if a smaller share of the episodes passes.", max=1)]
AgentName = Annotated[str, Option(help="The agent's name, as the run records it.")]
ModelName = Annotated[str | None, Option(help="The name of the agent's model, as the run records it.")]


class FlagGroup:
    """Flags that a command takes as one parameter. Each parameter of a subclass's constructor is a flag."""


@dataclass(frozen=True)
class EpisodeFlags(FlagGroup):
    """The flags that choose the episodes."""

    suite: Annotated[str | None, Option(help="A suite's name, such as smoke, or a suite's file.")] = None
    task: Annotated[list[str] | None, Option(help="A template's id, or my.py:template. Repeat it for more.")] = None
    seeds: Annotated[str | None, Option(help="The seeds, as 0-4 or 0,3,7-9. By default the suite's own, or 0.")] = None
    trials: Annotated[int, Option(min=1, help="The number of episodes for each task and seed.")] = 1
    world_seed: WorldSeed = 0


@dataclass(frozen=True)
class ModelFlags(FlagGroup):
    """The flags that are passed on to the class of an agent or a method."""

    model: Annotated[str | None, Option(help="The model's name at the endpoint.")] = None
    base_url: Annotated[str | None, Option(help="An OpenAI-compatible endpoint. By default OPENAI_BASE_URL.")] = None
    temperature: Annotated[float | None, Option(min=0, help="The temperature. By default the endpoint's own.")] = None
    max_tokens: Annotated[int | None, Option(min=1, help="The most tokens in one reply.")] = None
    docs: Annotated[
        str | None, Option(help="A folder of Markdown, HTML and text to retrieve from. `manuals` means the sites' own.")
    ] = None


@dataclass(frozen=True)
class LimitFlags(FlagGroup):
    """The fields of `Limits` that hold for any agent, wherever it runs."""

    deadline: Annotated[
        float | None, amount("The seconds that an episode may take. By default 30 for each step, and at least 3600.")
    ] = None
    max_repeats: Annotated[int | None, Option(min=2, help="Stop after the same action this many times.")] = None
    max_unparsable: Annotated[int | None, Option(min=1, help="Stop after this many unparsable actions in a row.")] = (
        None
    )


@dataclass(frozen=True)
class RecordFlags(FlagGroup):
    """The flags that choose what a run records about its episodes."""

    prices: Annotated[Path | None, Option(help="A JSON file of each model's dollars for a million tokens.")] = None
    screenshots: Annotated[bool, Option(help="Record screenshots for the report.")] = True
    reference_steps: Annotated[bool, Option(help="Count the solution's steps for each episode that passes.")] = True


def option_flag(name: str) -> Any:
    """The flag of one of the env's options, with the option's description as its help."""
    field = OPTION_FIELDS[name]
    flag = f"--{name.replace('_', '-')}"
    help = field.description or ""
    default = field.default
    if choices := choices_of(field):
        help += f" One of {', '.join(choices)}."
    elif name == "bait":
        help += " Give it as a text file."
    elif name == "viewport":
        default = "{}x{}".format(*default)
    elif default is True:
        flag += "/--headed" if name == "headless" else f"/--no-{flag[2:]}"
        default = name
    return Option(flag, help=help, show_default=str(default) if default else False)


def _option_parameter(name: str) -> Parameter:
    """A command's parameter for an option. It is None unless the flag is given, and `Options` validates it."""
    field = OPTION_FIELDS[name]
    kind: Any = str if choices_of(field) else {"viewport": str, "bait": Path}.get(name, field.annotation)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option_flag(name)])


class OptionFlags(FlagGroup):
    """A flag for each of the env's options."""

    __signature__ = Signature([_option_parameter(name) for name in OPTION_FIELDS])

    def __init__(self, **values: Any) -> None:
        self._given = {name: value for name, value in values.items() if value is not None}

    def read(self, defaults: Mapping[str, Any] | None = None) -> Options:
        """The options that were given, and `defaults` for the others."""
        from webenv.env.user_model import UserModel

        texts = {name: read_text(value).strip() for name, value in self._given.items() if isinstance(value, Path)}
        options = Options.read({**(defaults or {}), **self._given, **texts})
        if options.text is None and options.image is None:
            options = replace(options, image="window")  # Or the agent would see nothing.
        if options.user_model:
            UserModel(options.user_model).connect()  # Or a missing key would show only at the first question.
        return options


def build_settings(
    episodes: EpisodeFlags, options: Options, limits: LimitFlags, record: RecordFlags, **others: Any
) -> "Settings":
    """The settings of a run, from its flags. `others` are the remaining fields of `Settings`, such as `agent`."""
    from webenv.run import Limits, Settings, parse_seeds
    from webenv.run.prices import read_prices

    return Settings(
        suite=episodes.suite,
        tasks=tuple(episodes.task or ()),
        seeds=None if episodes.seeds is None else parse_seeds(episodes.seeds),
        trials=episodes.trials,
        world_seed=episodes.world_seed,
        options=options,
        limits=Limits(**asdict(limits)),
        prices=read_prices(record.prices) if record.prices else None,
        screenshots=record.screenshots,
        reference_steps=record.reference_steps,
        **others,
    )


def expand_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command for the parser, which knows no groups: each group's parameter is replaced by the group's flags."""
    groups = {}
    flags: list[Parameter] = []
    for name, parameter in signature(command).parameters.items():
        if isclass(parameter.annotation) and issubclass(parameter.annotation, FlagGroup):
            groups[name] = parameter.annotation
            flags += signature(parameter.annotation).parameters.values()
        else:
            flags.append(parameter)
    if not groups:
        return command

    @wraps(command, assigned=("__name__", "__doc__"))
    def expanded(**values: Any) -> None:
        filled = {
            name: group(**{flag: values.pop(flag) for flag in signature(group).parameters})
            for name, group in groups.items()
        }
        command(**values, **filled)

    vars(expanded)["__signature__"] = Signature([flag.replace(kind=Parameter.KEYWORD_ONLY) for flag in flags])
    return expanded
