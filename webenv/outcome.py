"""The outcome of an episode, which is everything that a check may look at."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus

from webenv.world import Change, World


@dataclass(frozen=True)
class FormState:
    """What a form on an open page would send if it were submitted now.

    Args:
        action: The absolute URL that it would be sent to.
        values: The values of each field, by its name.
    """

    action: str
    values: Mapping[str, tuple[str, ...]]

    @classmethod
    def of(cls, action: str, pairs: Iterable[tuple[str, str]]) -> "FormState":
        """Make one from each field's name and value, in order. A name may come several times."""
        values: dict[str, tuple[str, ...]] = {}
        for name, value in pairs:
            values[name] = (*values.get(name, ()), value)
        return cls(action, values)


@dataclass(frozen=True)
class TabState:
    """An open tab. `status` is that of the response which it shows, or 200 where the browser does not tell."""

    url: str
    title: str = ""
    active: bool = False
    forms: tuple[FormState, ...] = ()
    status: int = HTTPStatus.OK

    @property
    def shows_error(self) -> bool:
        """Whether it shows an error in place of the page at its URL. A page that refuses its form is no error."""
        return self.status >= HTTPStatus.BAD_REQUEST and self.status != HTTPStatus.UNPROCESSABLE_ENTITY


@dataclass(frozen=True)
class LogEntry:
    """A step that wrote rows or asked the user something."""

    step: int
    writes: tuple[Change, ...] = ()
    question: str | None = None
    reply: str = ""
    told: tuple[str, ...] = ()
    """The names of the user's facts that the reply gave."""


@dataclass(frozen=True)
class Outcome:
    """The state in which an agent left an episode.

    Args:
        before: The world as the agent found it, with what events have written since. Checks only read it.
        after: The world as the agent left it.
        changes: The rows that differ between the two, less bookkeeping.
        answer: The text of `stop`, or None if the steps ran out.
        tabs: The open tabs.
        log: The steps that wrote rows or asked the user, so it also has writes that were later undone.
        page_result: For a task whose page grades itself, what the page reports.
        goal: What the agent was asked. It is empty where a check is used without a task.
        events: By name, the step in which each event happened.
    """

    before: World
    after: World
    changes: tuple[Change, ...]
    answer: str | None
    tabs: tuple[TabState, ...] = ()
    log: tuple[LogEntry, ...] = ()
    page_result: object = None
    goal: str = ""
    events: Mapping[str, int] = field(default_factory=dict)
