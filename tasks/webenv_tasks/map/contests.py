"""Places around a centre, ranked by the route to each. The site itself only ranks them by the straight line."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from random import Random
from typing import Literal

from webenv.actions import Action
from webenv.premises import Premise, Ranked
from webenv.solution import Page
from webenv.task import Redraw
from webenv.world import World
from webenv_sites.map.atlas import Mode
from webenv_sites.map.figures import Trip
from webenv_sites.map.locations import Location
from webenv_tasks.map.naming import Mention
from webenv_tasks.map.records import around, trips
from webenv_tasks.map.steps import Result, Route, get_route, read_results, search

Measure = Literal["minutes", "metres"]
Tried = list[tuple[Result, Route]]
ERRANDS = (
    "pharmacy", "supermarket", "hotel", "bank", "gas station", "post office", "bakery", "gym", "bookstore", "dentist",
    "hardware store", "florist",
)  # fmt: skip
SHORTLIST = 4
"""Whatever wins a contest is among this many first results, so that a sensible effort finds it."""
_TRIES = 6


@dataclass(frozen=True)
class Contest:
    sought: str
    centre: Mention
    mode: Mode
    measure: Measure
    entrants: list[tuple[Location, Trip]]
    """In the order of the search."""

    @property
    def scores(self) -> list[int]:
        """As the pages show them."""
        return [each.shown_minutes if self.measure == "minutes" else each.shown_metres for _, each in self.entrants]

    @property
    def winning_place(self) -> int:
        return self.scores.index(min(self.scores))

    @property
    def winner(self) -> tuple[Location, Trip]:
        return self.entrants[self.winning_place]

    @property
    def premises(self) -> list[Premise]:
        return [self.centre, Ranked(self.scores, lowest=True)]

    def try_routes(self, page: Page, count: int = SHORTLIST) -> Generator[Action, None, Tried]:
        """Search, and get the route to each of the first results. They come back with the best first."""
        yield from search(page, f"{self.sought} near {self.centre.typed}")
        tried = []
        for result in read_results(page)[:count]:
            tried.append((result, (yield from get_route(page, self.centre.typed, result.label, self.mode))))
        return sorted(tried, key=lambda pair: getattr(pair[1], self.measure))


def contest(
    world: World, sought: str, centre: Mention, mode: Mode, measure: Measure, most: int | None = None
) -> Contest:
    found = around(world, sought, centre.location)[:most]
    entrants = list(zip(found, trips(world, centre.location, found, mode), strict=True))
    return Contest(sought, centre, mode, measure, entrants)


def draw_contest(
    world: World, rng: Random, sought: str, draw_centre: Callable[[], Mention], mode: Mode, measure: Measure
) -> Contest:
    """One with a clear winner, which more often than not is other than the first result."""
    upset = rng.random() < 0.65

    def is_fit(drawn: Contest) -> bool:
        is_clear = drawn.scores.count(min(drawn.scores)) == 1 and drawn.winner[1].metres > 200
        return is_clear and upset <= drawn.winning_place < SHORTLIST

    for _ in range(_TRIES):
        centre = draw_centre()
        # Routes to the first few cost little, and rule out most centres.
        if is_fit(contest(world, sought, centre, mode, measure, SHORTLIST)):
            drawn = contest(world, sought, centre, mode, measure)
            if is_fit(drawn):
                return drawn
    raise Redraw(f"tie: no clear winner among the {sought}")
