"""From what a visitor typed to locations: by coordinates, address, name, or "kind near place"."""

import re
from dataclasses import dataclass, field
from typing import Any

from webenv.world import Database, Row
from webenv_sites.kit import match_words, search_index
from webenv_sites.map.atlas import atlas_of
from webenv_sites.map.geometry import Point, box_around, distance, read_degrees
from webenv_sites.map.kinds import Prominence, kinds_by_key
from webenv_sites.map.locations import Location, of_house, of_place, of_street
from webenv_sites.map.words import key, words

MOST_RESULTS = 100
LONGEST_QUERY = 200
_SIMILAR = 6
_NEAR = re.compile(r"\s(?:near(?:by|est)?|around|close(?:st)?(?=\sto\s))(?:\sto)?\s", re.IGNORECASE)
_NEAREST = re.compile(r"^(?:the\s)?(?:nearest|closest)\s(.+?)\s(?:to|from)\s", re.IGNORECASE)
_UNIT = re.compile(r"(?:\b(?:apt|apartment|unit|suite)\b\.?|#)\s?\d+[a-z]?\b", re.IGNORECASE)
_AT_A_PLACE, _FROM_A_STREET = 8, 2000
_PLACES = "SELECT * FROM addressed_places"
_MATCHING = "id IN (SELECT rowid FROM place_words(?))"


@dataclass(frozen=True)
class Found:
    locations: list[Location]
    """The best first or, around a `centre`, the nearest in a straight line."""
    centre: Location | None = None
    sought: str = ""
    """What was to be near a place. Without a `centre`, `locations` are the places that may have been meant."""
    exact: list[Location] = field(default_factory=list)
    """Those of the locations whose whole name or address was given."""

    @property
    def only(self) -> Location | None:
        """The location that the text stands for, if it stands for just one."""
        best = self.exact or self.locations
        return best[0] if len(best) == 1 and (self.centre or not self.sought) else None


def search(db: Database, text: str) -> Found:
    text = _NEAREST.sub(r"\1 near ", " ".join(text.split()))
    sought, *near = _NEAR.split(text, maxsplit=1)
    if not near:
        return _look_up(db, text)
    centres = _look_up(db, near[0])
    if centres.only is None:
        return Found(centres.exact or centres.locations, sought=sought)
    return Found(_around(db, sought, centres.only), centres.only, sought)


def locate(db: Database, text: str) -> Location | None:
    return search(db, text).only


def suggestions(db: Database, text: str, count: int) -> list[Location]:
    """For a text whose last word may be unfinished."""
    typed = words(text)
    unfinished = _by_words(db, typed, count, prefix=True)
    return list(dict.fromkeys([*_by_address(db, text), *_by_name(db, typed), *unfinished]))[:count]


def similar_places(db: Database, text: str, found: Found) -> list[Location]:
    """Places that the words only come near, where they name none. A text never stands for one of these."""
    if found.exact or found.sought or read_degrees(text):
        return []
    matches = search_index(db, "place_words", " ".join(words(text)), score="bm25(place_words, 4, 1)")
    return _in_order(db, db.column(f"SELECT id FROM {matches} WHERE near ORDER BY near, score, id LIMIT {_SIMILAR}"))


def _look_up(db: Database, text: str) -> Found:
    if point := read_degrees(text):
        return Found(_by_point(db, point))
    typed = words(text)
    exact = _by_name(db, typed) or _by_address(db, text)
    return Found(list(dict.fromkeys([*exact, *_by_words(db, typed, MOST_RESULTS)]))[:MOST_RESULTS], exact=exact)


def _beginnings(typed: list[str]) -> list[str]:
    return [" ".join(typed[:length]) for length in range(min(len(typed), 8), 0, -1)]


def _by_name(db: Database, typed: list[str]) -> list[Location]:
    """Places whose name or alias the words begin with, and whose address has the rest."""
    for name in _beginnings(typed):
        sql = f"{_PLACES} WHERE (key = ?1 OR alias_key = ?1) AND +{_MATCHING} ORDER BY prominence DESC, city, id"
        if places := db.all(sql, name, match_words(" ".join(typed))):
            return [of_place(place) for place in places]
    return []


def _by_address(db: Database, text: str) -> list[Location]:
    """Houses or, without a number, streets. Whatever follows the street's name must be true of it."""
    typed = words(_UNIT.sub(" ", text))
    number = int(typed.pop(0)) if typed and re.fullmatch("[0-9]{1,6}", typed[0]) else None
    streets = [
        street
        for name in _beginnings(typed)
        for street in db.find("streets", key=name)
        if set(typed[len(name.split()) :]) <= set(words(whereabouts(street)))
    ]
    if number is None:
        return [of_street(db, street) for street in streets]
    return [of_house(db, street, number) for street in streets if 1 <= number <= street.last_number]


def whereabouts(street: Row) -> str:
    return f"{street.district} {street.city} {street.region} {street.postcode}"


def _by_words(db: Database, typed: list[str], count: int, *, prefix: bool = False) -> list[Location]:
    """Places with all the words. Those with any of them in their name or kind come first."""
    in_name = " OR ".join(f"what: {match_words(word, prefix=prefix)}" for word in typed[:8]) or '""'
    order = f"{_MATCHING} DESC, prominence DESC, name, id"
    best = f"SELECT id FROM places WHERE {_MATCHING} ORDER BY {order} LIMIT ?"
    ids = db.column(best, match_words(" ".join(typed), prefix=prefix), in_name, count)
    return _in_order(db, ids)


def _by_point(db: Database, point: Point) -> list[Location]:
    box = box_around([point], _AT_A_PLACE)
    here = db.all(f"{_PLACES} WHERE x BETWEEN ?1 AND ?3 AND y BETWEEN ?2 AND ?4 ORDER BY id", *box)
    if here:
        return [min(map(of_place, here), key=lambda place: distance(place.point, point))]
    house = atlas_of(db).nearest_house(point, _FROM_A_STREET)
    return [of_house(db, db.find("streets", id=house[0])[0], house[1])] if house else []


def _around(db: Database, sought: str, centre: Location) -> list[Location]:
    typed = [word for word in words(sought) if word not in ("nearest", "closest", "all", "branch", "branches")]
    kind = kinds_by_key().get(key(" ".join(typed)))
    test: tuple[str, Any] = ("kind = ?", kind.name) if kind else (_MATCHING, f"what: ({match_words(' '.join(typed))})")
    elsewhere = f"NOT (street_id = ? AND number = ? AND prominence < {Prominence.DISTRICT:d})"
    sql = (
        f"SELECT id FROM places WHERE {test[0]} AND {elsewhere} ORDER BY (x - ?4) * (x - ?4) + (y - ?5) * (y - ?5), id"
    )
    return _in_order(db, db.column(f"{sql} LIMIT {MOST_RESULTS}", test[1], *centre.house, *centre.point))


def _in_order(db: Database, ids: list[int]) -> list[Location]:
    places = {place.id: place for place in db.all(f"{_PLACES} WHERE id IN ({', '.join('?' * len(ids))})", *ids)}
    return [of_place(places[place_id]) for place_id in ids]
