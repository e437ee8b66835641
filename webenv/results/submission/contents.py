"""What a submission holds. It is a stranger's file, so every value has a type and a bound."""

import hashlib
import json
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator, TypeAdapter, ValidationError

from webenv.env.options import Options
from webenv.errors import UsageError
from webenv.results import formatting
from webenv.run.plan import Key

FORMAT = 1
MAX_EPISODES = 20_000
MAX_STEPS = 100_000
"""The longest shift has about a third of this as its budget, and three times that in pixels."""
MAX_LABEL_CHARS = 200
_OPTIONS = TypeAdapter(Options)


def short_line(text: str) -> str:
    """Cut text to one short line, with nothing that a terminal would obey or that turns it around."""
    line = formatting.printable(text[: MAX_LABEL_CHARS + 1])
    return line if len(line) <= MAX_LABEL_CHARS else line[: MAX_LABEL_CHARS - 1] + "…"


def _label(text: str) -> str:
    if text != short_line(text):
        raise ValueError(f"it must be one line of at most {MAX_LABEL_CHARS} printable characters")
    return text


def _action(value: object) -> str:
    # Pydantic's own strings refuse half a surrogate pair, which a model may well have written.
    if not isinstance(value, str):
        raise ValueError("it must be a string")
    return value


def _options(value: object) -> Options:
    options = _OPTIONS.validate_json(json.dumps(value), strict=True)
    if not options.headless:
        raise ValueError("a submission cannot ask for a browser with a window")
    if (options.max_steps or 0) > MAX_STEPS:
        raise ValueError(f"the step budget is over the limit of {MAX_STEPS:,}")
    if (options.max_chars or 0) > 10**9:
        raise ValueError("max_chars is over the limit of 1,000,000,000")
    return options


def _track(value: object) -> object:
    if value == "own-browser":
        raise ValueError("an agent with its own browser leaves no actions to replay, so its run cannot be verified")
    if value not in ("local", "api", "mcp"):
        raise ValueError("it must be local, api or mcp")
    return value


Label = Annotated[str, AfterValidator(_label)]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Count = Annotated[int, Field(ge=0, le=10**12)]
Amount = Annotated[float, Field(ge=0, le=10**9, allow_inf_nan=False)]
Seed = Annotated[int, Field(gt=-(2**64), lt=2**64)]


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class SuiteId(_Part):
    name: Label
    version: Count
    hash: Digest


class Conditions(_Part):
    """What the agent had to work with."""

    track: Annotated[str, PlainValidator(_track)]
    options: Annotated[Options, PlainValidator(_options)]
    limits: Annotated[dict[Label, Amount | None], Field(max_length=20)]
    docs: bool
    forks: bool
    reference: bool
    """It had the solutions."""
    oracle: bool
    """It was told each task's template."""
    learnt_from_test: bool = False


class Manifest(_Part):
    name: Annotated[Label, Field(pattern=r"\S")]
    url: Annotated[Label, Field(pattern=r"^(https?://\S+)?$")]
    agent: Label
    agent_args: Annotated[dict[Label, Label], Field(max_length=100)]
    webenv_version: Annotated[str, Field(pattern=r"^[0-9][0-9A-Za-z.+!]{0,40}$")]
    observation_version: Count
    suite: SuiteId
    world_seed: Seed
    trials: Annotated[int, Field(ge=1, le=100)]
    given: Conditions


class PageDigests(_Part):
    """Two digests of the observation's hash, which is itself left out, so that only a replay can make either anew."""

    page: Digest
    """Of the observation alone. If it differs in a replay, the browser may be to blame."""
    seal: Digest
    """Of the observation, its place in the run, and what came next. If only this differs, the file was edited."""

    @staticmethod
    def of(key: Key, number: int, observation_hash: str, next_event: str) -> "PageDigests":
        return PageDigests(page=_digest(observation_hash), seal=_digest(observation_hash, key, number, next_event))


class SubmittedStep(PageDigests):
    action: Annotated[str, PlainValidator(_action)]
    user_reply: Annotated[str, PlainValidator(_action)] | None = None
    """What the model that played the user said to it."""


class Spending(_Part):
    """The fields of a `Result` that no replay can check."""

    usage: Annotated[dict[Label, Count | None], Field(max_length=20)] | None
    cost: Amount | None
    seconds: Amount
    restores: Count
    retries: Count
    retry_cost: Amount


class SubmittedEpisode(_Part):
    task: Label
    """Only ever compared with the ids of a trusted suite. The registry would import `file.py:object`."""
    seed: Seed
    trial: Count
    success: bool
    end: Literal["stopped", "out_of_steps", "out_of_budget", "agent_error"]
    steps: Annotated[list[SubmittedStep], Field(max_length=MAX_STEPS, fail_fast=True)]
    """Those that led to the end, each with the page on which it was taken."""
    last: PageDigests
    browser: Label
    spending: Spending

    @property
    def key(self) -> Key:
        return self.task, self.seed, self.trial


@dataclass(frozen=True)
class Submission:
    manifest: Manifest
    episodes: dict[Key, SubmittedEpisode]
    sha256: str
    """The checksum of the whole file."""

    def __str__(self) -> str:
        manifest = self.manifest
        suite = f"{manifest.suite.name} (version {manifest.suite.version})"
        world = f" in world {manifest.world_seed}" if manifest.world_seed else ""
        passed = sum(episode.success for episode in self.episodes.values())
        return f"{manifest.name} on {suite}{world}, claiming {passed} of {len(self.episodes)} episodes"


Part = TypeVar("Part", bound=_Part)


def validated(kind: type[Part], values: Any, where: str) -> Part:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        field = ".".join(map(str, first["loc"]))
        reason = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise UsageError(f"{where} has a bad `{short_line(field)}`: {short_line(reason)}.") from None


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
