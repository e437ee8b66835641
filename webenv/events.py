"""Events: what the world does by itself in mid-episode, when the agent's writes or steps set it off."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from webenv.errors import EnvError
from webenv.world import Change, World

Trigger = Callable[[Change], object]
"""Says whether a write of the agent's is the one that an event waits for, as `Write(...).matches` does."""


@dataclass(frozen=True, kw_only=True)
class Event:
    """Rows that the world writes once, as a step begins. They never count as the agent's changes.

    With only a name, a write and a cue, it happens before the first observation.

    Args:
        name: Its name, which no other event of the episode has. Put the id of a row in it.
        write: Writes the rows. It must not draw, and must work whatever the agent has done so far.
        cue: Words that it puts where a careful person would look. The audit proves that the solution sees them.
        after: The name of an earlier event that must have happened.
        on: The writes that it waits for, all of which must have been made.
        delay: How many further steps it takes.
        patience: After so many steps in a row without a write, it no longer waits for `on`.
    """

    name: str
    write: Callable[[World], object]
    cue: str
    after: str | None = None
    on: Sequence[Trigger] = ()
    delay: int = 0
    patience: int | None = None


def let_happen(events: Iterable[Event], world: World, start: World) -> World:
    """Write the events' rows into a recording world, and return its `start` with them as well.

    The agent's writes must have been taken first, or they would pass for the events'.
    """
    for event in events:
        try:
            event.write(world)
        except Exception as error:
            raise EnvError(f"The event {event.name!r} raised {error!r}") from error
    return world.disown_writes(start)


@dataclass(frozen=True)
class Schedule:
    """How far an episode's events have got. Its methods return a new one, so snapshots can share it."""

    waiting: tuple[Event, ...]
    happened: Mapping[str, int] = field(default_factory=dict)
    """By name, the step in which each did."""
    triggered: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    """By an event's name and the index of a trigger, the step whose write first met that."""
    last_write: int = 0

    def noting(self, step: int, writes: Iterable[Change]) -> "Schedule":
        """The schedule after a step in which the agent wrote these rows."""
        triggered = dict(self.triggered)
        writes = list(writes)
        for event in self.waiting:
            if met := [index for index, trigger in enumerate(event.on) if any(map(trigger, writes))]:
                triggered[event.name] = dict.fromkeys(met, step) | dict(triggered.get(event.name, {}))
        return replace(self, triggered=triggered, last_write=step)

    def advanced(self, step: int) -> tuple["Schedule", list[Event]]:
        """The schedule as this step begins, and the events that happen in it, in order."""
        schedule = self
        due = []
        for event in self.waiting:
            if schedule._is_due(event, step):
                due.append(event)
                schedule = replace(schedule, happened={**schedule.happened, event.name: step})
        if due:
            schedule = replace(
                schedule, waiting=tuple(each for each in self.waiting if each.name not in schedule.happened)
            )
        return schedule, due

    def _is_due(self, event: Event, step: int) -> bool:
        if event.after is not None and event.after not in self.happened:
            return False
        ready = 0 if event.after is None else self.happened[event.after]
        if event.patience is not None and step > max(ready, self.last_write) + event.patience:
            return True
        met = self.triggered.get(event.name, {}).values()
        return len(met) == len(event.on) and step >= max([ready, *(each + 1 for each in met)]) + event.delay
