"""Fastest routes, by Dijkstra's algorithm. Of two that are as fast, the shorter is taken."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from webenv_sites.map.atlas import Atlas, Edge, Mode, Spot
from webenv_sites.map.figures import Trip
from webenv_sites.map.geometry import Point

_A_MILLISECOND = 10**8
"""A cost is milliseconds times this, plus metres, so that comparing costs compares times first."""


class Leg(NamedTuple):
    """As much of an edge as a route covers, in the direction of travel."""

    edge: Edge
    enters: int
    leaves: int

    @property
    def metres(self) -> int:
        return abs(self.leaves - self.enters)

    @property
    def ends(self) -> tuple[Point, Point]:
        return Spot(self.edge, self.enters).point(), Spot(self.edge, self.leaves).point()


def _cost(leg: Leg, mode: Mode, forward: bool) -> int | None:
    pace = leg.edge.pace(mode, forward)
    return None if pace is None else leg.metres * (pace * _A_MILLISECOND + 1)


@lru_cache(maxsize=12)
def _ways_out(atlas: Atlas, mode: Mode) -> dict[int, list[tuple[int, int, Leg]]]:
    """For each node, the nodes next to it, with the cost and the leg of going there."""
    ways = defaultdict(list)
    for edge in atlas.edges:
        for node, onward, leg in (
            (edge.start, edge.finish, Leg(edge, 0, edge.metres)),
            (edge.finish, edge.start, Leg(edge, edge.metres, 0)),
        ):
            if (cost := _cost(leg, mode, node == edge.start)) is not None:
                ways[node].append((onward, cost, leg))
    return dict(ways)


class Routes:
    """The routes from one spot to each of some others. Every address can be reached in every mode."""

    def __init__(self, atlas: Atlas, origin: Spot, destinations: Iterable[Spot], mode: Mode) -> None:
        self._origin, self._mode = origin, mode
        self._costs: dict[int, int] = {}
        self._arrivals: dict[int, tuple[int | None, Leg]] = {}
        edge = origin.edge
        for node, end in ((edge.finish, edge.metres), (edge.start, 0)):
            leg = Leg(edge, origin.offset, end)
            if (cost := _cost(leg, mode, node == edge.finish)) is not None:
                self._costs[node], self._arrivals[node] = cost, (None, leg)
        wanted = {node for spot in destinations for node in (spot.edge.start, spot.edge.finish)}
        self._spread(_ways_out(atlas, mode), wanted)

    def _spread(self, ways: dict[int, list[tuple[int, int, Leg]]], wanted: set[int]) -> None:
        costs, arrivals = self._costs, self._arrivals
        queue = [(cost, node) for node, cost in costs.items()]
        heapify(queue)
        while queue and wanted:
            cost, node = heappop(queue)
            if cost > costs[node]:
                continue
            wanted.discard(node)
            for onward, step, leg in ways[node]:
                total = cost + step
                if onward not in costs or total < costs[onward]:
                    costs[onward], arrivals[onward] = total, (node, leg)
                    heappush(queue, (total, onward))

    def trip(self, destination: Spot) -> Trip:
        milliseconds, metres = divmod(self._best(destination)[0], _A_MILLISECOND)
        return Trip(metres, milliseconds)

    def legs(self, destination: Spot) -> list[Leg]:
        _, node, leg = self._best(destination)
        legs = [leg]
        while node is not None:
            node, leg = self._arrivals[node]
            legs.append(leg)
        return [leg for leg in reversed(legs) if leg.metres]

    def _best(self, destination: Spot) -> tuple[int, int | None, Leg]:
        return min(self._approaches(destination), key=lambda approach: approach[0])

    def _approaches(self, destination: Spot) -> Iterator[tuple[int, int | None, Leg]]:
        """Each way to arrive: its whole cost, the last node passed and the last leg."""
        edge, offset = destination
        for node, enters in ((edge.start, 0), (edge.finish, edge.metres)):
            leg = Leg(edge, enters, offset)
            if (cost := _cost(leg, self._mode, node == edge.start)) is not None:
                yield self._costs[node] + cost, node, leg
        if edge.id == self._origin.edge.id:
            leg = Leg(edge, self._origin.offset, offset)
            cost = _cost(leg, self._mode, leg.leaves > leg.enters) if leg.metres else 0
            if cost is not None:
                yield cost, None, leg
