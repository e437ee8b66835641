"""Whatever can be found, shown and routed to: a place, a house or a street."""

from dataclasses import dataclass

from webenv.world import Database, Row
from webenv_sites.map.atlas import Spot, atlas_of
from webenv_sites.map.geometry import Point
from webenv_sites.map.kinds import Prominence, kinds


@dataclass(frozen=True)
class Location:
    title: str
    kind: str
    """In words, with a capital."""
    whereabouts: str
    """What tells it from its namesakes: for a business, its street address and city."""
    path: str
    house: tuple[int, int]
    """The street's id and the house number at which routes start and end."""
    point: Point

    @property
    def label(self) -> str:
        """A text that finds this and nothing else."""
        return f"{self.title}, {self.whereabouts}"

    def spot(self, db: Database) -> Spot:
        return atlas_of(db).spot(*self.house)


def of_place(place: Row) -> Location:
    """Takes a row of `addressed_places`."""
    if place.prominence >= Prominence.DISTRICT:
        whereabouts = place.region if place.prominence == Prominence.CITY else place.city
    else:
        whereabouts = f"{place.number} {place.street}, {place.city}"
    house, point = (place.street_id, place.number), Point(place.x, place.y)
    return Location(place.name, kinds()[place.kind].label, whereabouts, f"/place/{place.id}", house, point)


def of_house(db: Database, street: Row, number: int) -> Location:
    """The place at that address, if there is one."""
    sql = "SELECT * FROM addressed_places WHERE street_id = ? AND number = ? AND +prominence < ?"
    if place := db.first(sql, street.id, number, Prominence.DISTRICT):
        return of_place(place)
    path, point = f"/street/{street.id}/{number}", atlas_of(db).house(street.id, number)
    return Location(f"{number} {street.name}", "Address", street.city, path, (street.id, number), point)


def of_street(db: Database, street: Row) -> Location:
    """Its middle stands for it."""
    house = street.id, (street.last_number + 1) // 2
    return Location(
        street.name, "Street", street.city, f"/street/{street.id}", house, atlas_of(db).spot(*house).point()
    )
