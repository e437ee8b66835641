"""Draws for seed data: plain and skewed picks, and moments in order."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from random import Random
from typing import Generic, TypeVar

T = TypeVar("T")


def pick(rng: Random, items: Sequence[T]) -> T:
    """Like `rng.choice`, but built on `random()`, the one method whose sequence Python promises to keep."""
    return items[int(rng.random() * len(items))]


def between(rng: Random, low: int, high: int) -> int:
    """A whole number from `low` to `high`, both included."""
    return low + int(rng.random() * (high - low + 1))


def shuffled(rng: Random, items: Iterable[T]) -> list[T]:
    return sorted(items, key=lambda _: rng.random())


class Weighted(Generic[T]):
    """Items to pick from many times, each as often as its weight says."""

    def __init__(self, weights: Iterable[tuple[T, float]]) -> None:
        pairs = list(weights)
        self._items = [item for item, _ in pairs]
        self._bounds = list(accumulate(weight for _, weight in pairs))

    def pick(self, rng: Random, among_first: int | None = None) -> T:
        """`among_first` leaves out later items, such as those that did not exist yet."""
        last = (len(self._items) if among_first is None else among_first) - 1
        return self._items[bisect(self._bounds, rng.random() * self._bounds[last], hi=last)]


def skewed(items: Iterable[T], head: float = 2) -> Weighted[T]:
    """Popularity by Zipf's law: the item at rank `head` is picked half as often as the first."""
    return Weighted((item, 1 / (rank + head)) for rank, item in enumerate(items))


def moment(rng: Random, start: datetime, end: datetime) -> datetime:
    """A whole second from `start` up to `end`, and more likely by day than at night."""
    for _ in range(3):
        found = start + timedelta(seconds=int(rng.random() * (end - start).total_seconds()))
        if found.hour >= 7:
            break
    return found


def moments(rng: Random, count: int, start: datetime, end: datetime) -> list[datetime]:
    """Moments between two others, earliest first."""
    return sorted(moment(rng, start, end) for _ in range(count))
