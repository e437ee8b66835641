"""What passes between an agent and the server. These models validate the API's requests, and yield its spec."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model

from webenv import agent
from webenv.actions import MAX_ACTION_CHARS
from webenv.env.options import OPTION_FIELDS, SERVER_ONLY
from webenv.run.result import FAULTS

MAX_REQUEST_BYTES = 8 * 2**20
OVER = "The episode is over, so nothing was done."
_AGENTS_TURN = TypeAdapter(agent.Turn)
_Name = Annotated[str, Field(min_length=1, max_length=200)]
_Reason = Annotated[str, Field(min_length=1, max_length=10_000)]
_Count = Annotated[int, Field(ge=0, le=10**12)]
_Capped = Annotated[int | None, Field(le=10**12)]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def _option_fields() -> dict[str, Any]:
    """The env's options that a client may set, with an upper limit on each count."""
    return {
        name: (_Capped if field.annotation == int | None else field.annotation, field)
        for name, field in OPTION_FIELDS.items()
        if SERVER_ONLY not in field.metadata
    }


class Options(create_model("Options", __base__=Request, **_option_fields())):  # type: ignore[misc]
    """The options of `webenv/Task-v0`. One that is left out has the server's value, and in a run all must have it."""


class Create(Request):
    """A request to start an episode."""

    key: _Name | None = Field(default=None, description="Any random text. Sent again, it gets the same episode.")
    task: _Name | None = Field(default=None, description="A template's id. Not in a run.")
    suite: _Name | None = Field(default=None, description="An installed suite to draw from. Not in a run.")
    seed: Annotated[int, Field(ge=0, lt=2**64)] | None = Field(default=None, description="As in `reset`. Not in a run.")
    options: Options = Options()


class TokenCounts(Request):
    input: _Count | None = None
    cached: _Count | None = None
    cache_write: _Count | None = None
    output: _Count | None = None
    reasoning: _Count | None = None


class ModelCall(TokenCounts):
    """The tokens of one request to a model, and the model and endpoint that decide their price."""

    model: str = Field(default="", max_length=1000, description="By default the run's own.")
    base_url: str = Field(default="", max_length=2000)


class Usage(TokenCounts):
    """Token counts. `cached` and `cache_write` are parts of `input`, and `reasoning` of `output`."""

    calls: list[ModelCall] = Field(default=[], description="The requests that these are the sum of, each to be priced.")


class Turn(Request):
    """What the agent sent and got in choosing its action. It goes into the trace."""

    prompt: str | list[dict[str, Any]] = ""
    reply: str = ""
    thought: str = ""
    usage: Usage | None = None
    details: dict[str, Any] = {}

    def recorded(self) -> agent.Turn:
        return _AGENTS_TURN.validate_python(self.model_dump())


class StepMessage(Request, title="Step"):
    """A request to take one action, or a batch."""

    number: int = Field(ge=1, le=10**12, description="The episode's `steps` plus 1. Sent again, it is not taken again.")
    action: str | list[str] = Field(
        description="Such as `click [12]`. A bad one costs a step, and shows in `error`. "
        "A list is a batch: each action is a step, and the first error ends it."
    )
    turn: Turn | None = None


class Finish(Request):
    """A request to end an episode."""

    answer: str = Field(default="", max_length=MAX_ACTION_CHARS - len("stop []"), description="As in `stop [answer]`.")
    error: _Reason | None = Field(
        default=None, description="Why the agent cannot go on. The episode then counts as failed."
    )
    model_error: _Reason | None = Field(
        default=None,
        description="Why its model gave no reply. Unless there is an `error`, the episode then has no grade. "
        "A run serves it again only when it is resumed, and counts the attempt.",
    )
    turn: Turn | None = None


class Observation(BaseModel):
    goal: str = ""
    url: str = ""
    tabs: str = ""
    text: str = ""
    error: str = ""
    image: str | None = Field(default=None, description="A PNG in base64, if the option `image` is set.")
    goal_images: list[str] | None = Field(default=None, description="PNGs in base64, with `image` or `pictures`.")
    pictures: list[tuple[int, str]] | None = Field(default=None, description="Each an id and a PNG in base64.")


class Ending(BaseModel):
    """How an episode ended. In a run, only `end` is set while the instance awaits a retry or another trial."""

    end: str = Field(
        description="`stopped`, `out_of_steps`, `out_of_budget` or `agent_error`; "
        "or, with no grade, `model_error`, `environment_error` or `evaluator_error`."
    )
    task: str | None = None
    seed: int | None = None
    reward: float | None = None
    verdict: dict[str, Any] | None = None
    error: str | None = None

    @property
    def is_fault(self) -> bool:
        return self.end in FAULTS


class ProxyLogin(BaseModel):
    """A proxy's address and login, in the shape that Playwright takes."""

    server: str
    username: str
    password: str


class OwnBrowser(BaseModel):
    """What an agent needs to play an episode in its own browser."""

    proxy: ProxyLogin = Field(description="It leads to the episode's private world, where the user is signed in.")
    start: list[str] = Field(description="The URLs to open. The first is the active tab.")
    files: dict[str, str] = Field(description="What the task gives to upload: base64 by file name.")
    now: str = Field(description="The world's time at the start.")


class EpisodeMessage(BaseModel, title="Episode"):
    """An episode as it is after its last step."""

    id: str
    steps: int = Field(description="The number of the last step that was taken.")
    steps_left: int | None = Field(default=None, description="How many more may be taken. Null in an own browser.")
    reward: float | None = Field(
        default=None, description="That of the last step or batch. The ending's is their sum. Null in a run."
    )
    observation: Observation
    ending: Ending | None = Field(default=None, description="Null while the episode is under way.")
    browser: OwnBrowser | None = Field(
        default=None, description="Only from a server for agents with their own browser."
    )


class Status(BaseModel):
    mode: Literal["run", "training"]
    own_browser: bool
    open: int
    max_open: int
    waiting: int | None = Field(description="In a run, the episodes that are yet to be served.")
    idle_seconds: float = Field(description="An episode that is left alone for so long is graded as it stands.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Problem(BaseModel):
    error: str
