"""The fact that a `dialogue` or `knowledge` task turns on, which only asking or reading tells.

`hide` draws nothing from the template's `rng`, so the rest of the instance is the same whichever value it picks.
The audit compares these twins.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Generic, TypeVar

from webenv.seeding import stream

Value = TypeVar("Value", covariant=True)
_INSTANCE: ContextVar[tuple[str, int]] = ContextVar("instance")
_TURNS: ContextVar[int] = ContextVar("turns", default=0)


@dataclass(frozen=True)
class Hidden(Generic[Value]):
    candidates: tuple[Value, ...]
    position: int
    told_in: tuple[str, ...] = ()
    """The tables, as `store.table`, in which the template writes the value. None, if only the user knows it."""

    @property
    def value(self) -> Value:
        return self.candidates[self.position]

    @property
    def wrong(self) -> Value:
        """What the decoy acts on. It is the value of the next twin."""
        return self.candidates[(self.position + 1) % len(self.candidates)]


def hide(candidates: Sequence[Value], *, told_in: Sequence[str] | str = ()) -> Hidden[Value]:
    """Pick one of four or more candidates, each of which leads to another outcome. Call it once in a template.

    To hide two facts, give it their pairs. Each run of as many seeds as there are candidates has every position
    once, in an order of its own, so that no fixed guess is lucky.
    """
    if len(candidates) < 2:
        raise ValueError(f"hide needs several candidates, and got {list(candidates)!r}.")
    (template_id, seed), count = _INSTANCE.get(), len(candidates)
    order = stream("hidden", template_id, seed // count).sample(range(count), count)
    tables = (told_in,) if isinstance(told_in, str) else tuple(told_in)
    return Hidden(tuple(candidates), (order[seed % count] + _TURNS.get()) % count, tables)


@contextmanager
def drawing(template_id: str, seed: int) -> Iterator[None]:
    """Tells `hide` which instance is being made."""
    token = _INSTANCE.set((template_id, seed))
    try:
        yield
    finally:
        _INSTANCE.reset(token)


@contextmanager
def turned(turns: int) -> Iterator[None]:
    """Makes `hide` pick the candidate that many places further on."""
    token = _TURNS.set(turns)
    try:
        yield
    finally:
        _TURNS.reset(token)
