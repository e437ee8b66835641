"""A shift: one episode of many errands, each of which gets a verdict of its own."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from webenv.footprint import Footprint
from webenv.grading import Check
from webenv.solution import Solution


@dataclass(frozen=True, kw_only=True)
class Stage:
    """What an errand calls for from one event on, until another changes that.

    Args:
        since: The event's name.
        checks, permits, extras: As in `Task`. The checks are given only the errand's own changes.
    """

    since: str
    checks: Sequence[Check]
    permits: Sequence[Check] = ()
    extras: bool = True


@dataclass(frozen=True, kw_only=True)
class Errand:
    """One piece of a shift's work.

    Args:
        id: Its name in the verdict, such as `07-admin.cancel_order`.
        title: What the agent knows it by.
        footprint: The rows that it reads and writes.
        events: The names of its template's own events.
        stages: What it calls for as the day goes on. Before the first, it has not arrived and so is not done.
    """

    id: str
    title: str
    footprint: Footprint
    events: Collection[str] = ()
    stages: Sequence[Stage]

    def stage(self, happened: Collection[str]) -> Stage | None:
        """What it calls for once the events with these names have happened."""
        return next((stage for stage in reversed(self.stages) if stage.since in happened), None)


@dataclass(frozen=True)
class Lapse:
    """For the audit, what comes of ignoring one event.

    Args:
        errands: The ids of the errands that go wrong.
        undone: Those of them whose changes are to be taken back from the right outcome.
        solution: What then leads on to the outcome of an agent that missed the event.
    """

    errands: frozenset[str]
    undone: frozenset[str] = frozenset()
    solution: Solution | None = None


@dataclass(frozen=True)
class Shift:
    """The errands of a task that has many.

    Args:
        errands: The errands, in the order of their arrival.
        lapse: Gives the lapse for an event's name. It is None if the event is not the shift's but an errand's own.
    """

    errands: Sequence[Errand]
    lapse: Callable[[str], Lapse | None]
