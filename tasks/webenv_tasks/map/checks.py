"""What must be on the screen, and the figures of a route as answers.

One route or search can be typed in many ways. So these checks ask the site what the tab's address shows.
"""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from webenv.grading import Check, Finding
from webenv.outcome import Outcome, TabState
from webenv.world import Database
from webenv_evaluators import AnyOf, AtPage, Distance, Duration
from webenv_evaluators.address import parse_address
from webenv_evaluators.matchers import brief
from webenv_sites.map.addresses import DEFAULT_MODE, HOST, ORIGIN
from webenv_sites.map.atlas import Mode
from webenv_sites.map.figures import Trip
from webenv_sites.map.geometry import distance, read_degrees
from webenv_sites.map.locations import Location
from webenv_sites.map.search import LONGEST_QUERY, locate, search

_COORDINATE_SLACK = 4
"""Metres. Coordinates are too coarse to tell a house from the one next door."""


def shows_place(location: Location) -> AtPage:
    """The active tab is at the page of this place, house or street."""
    return AtPage(ORIGIN + location.path)


class _OnScreen(Check):
    page: ClassVar[str]

    @abstractmethod
    def expected(self) -> str: ...

    @abstractmethod
    def look(self, db: Database, query: Mapping[str, str]) -> tuple[bool, str]:
        """Whether the page with this query is the right one, and what it shows."""

    def judge(self, outcome: Outcome) -> Finding:
        tab = next((tab for tab in outcome.tabs if tab.active), TabState(""))
        url, address = tab.url, parse_address(tab.url)
        passed, found = False, f"{brief(url)}, which is {'an error' if tab.shows_error else 'another'} page"
        if not tab.shows_error and address and address.page == (HOST, (self.page,)):
            query = {name: " ".join(values[0].split()) for name, values in address.query.items()}
            refused = any(len(text) > LONGEST_QUERY or _has_controls(text) for text in query.values())
            if refused or any(len(values) > 1 for values in address.query.values()):
                found = f"{brief(url)}, which the map refuses"
            else:
                passed, found = self.look(outcome.after["map"], query)
        return Finding(passed, f"the active tab to show {self.expected()}", found)


def _has_controls(text: str) -> bool:
    return any(letter < " " or letter == "\x7f" for letter in text)


def _is_at(wanted: Location, found: Location, typed: str) -> bool:
    point = read_degrees(typed)
    return found.house == wanted.house or bool(point and distance(point, wanted.point) <= _COORDINATE_SLACK)


@dataclass(frozen=True)
class ShowsRoute(_OnScreen):
    """Directions from `start` to `end`, each given by its name, alias, address or coordinates."""

    start: Location
    end: Location
    mode: Mode | None
    """None if any way of travel will do."""
    page = "directions"

    def expected(self) -> str:
        return f"the route from {self.start.label} to {self.end.label}" + (f" by {self.mode}" if self.mode else "")

    def look(self, db: Database, query: Mapping[str, str]) -> tuple[bool, str]:
        start, end = (locate(db, query.get(name, "")) for name in ("from", "to"))
        if not (start and end):
            return False, "directions without a route"
        mode = query.get("mode", DEFAULT_MODE)
        ends_fit = _is_at(self.start, start, query["from"]) and _is_at(self.end, end, query["to"])
        return ends_fit and self.mode in (None, mode), f"the route from {start.label} to {end.label} by {mode}"


@dataclass(frozen=True)
class ShowsNearby(_OnScreen):
    """The list of all places of a kind around a location, in whatever words it was asked for."""

    sought: str
    centre: Location
    page = "search"

    def expected(self) -> str:
        return f"a search for {self.sought} near {self.centre.label}"

    def look(self, db: Database, query: Mapping[str, str]) -> tuple[bool, str]:
        found = search(db, query.get("q", ""))
        if not found.centre:
            return False, f"a search for {brief(query.get('q', ''))}, which is not around one place"
        same_centre = found.centre.house == self.centre.house
        passed = same_centre and found.locations == search(db, f"{self.sought} near {found.centre.label}").locations
        return passed, f"a search for {brief(found.sought)} near {found.centre.label}"


def time_of(trip: Trip | None) -> Duration:
    """The time as the page shows it. None is for a task that cannot be done."""
    return Duration(None if trip is None else 60 * trip.shown_minutes)


def length_of(trip: Trip | None) -> Distance:
    return Distance(None if trip is None else trip.shown_metres)


def address_of(db: Database, location: Location | None) -> AnyOf:
    """The street address, with as much of the rest as the pages show, and with or without the place's name."""
    if location is None:
        return AnyOf(None)
    street = db.find("streets", id=location.house[0])[0]
    line, city = f"{location.house[1]} {street.name}", f", {street.city}"
    endings = ("", city, f"{city}, {street.region}", f"{city}, {street.region} {street.postcode}")
    return AnyOf([name + line + ending for name in ("", f"{location.title}, ") for ending in endings])
