"""The pages of places, streets and houses."""

from starlette.responses import Response

from webenv.world import Database, Row
from webenv_sites.kit import NotFound, Redirect, Router, Visit
from webenv_sites.kit.prose import slugify
from webenv_sites.map.atlas import atlas_of
from webenv_sites.map.drawing import Overlay
from webenv_sites.map.figures import DAYS, hours_text
from webenv_sites.map.geometry import Point, degrees
from webenv_sites.map.kinds import Prominence, kinds
from webenv_sites.map.locations import Location, of_house, of_place, of_street
from webenv_sites.map.views.mapped import render_with_map

router = Router()
NEARBY = ("restaurant", "cafe", "hotel", "supermarket", "pharmacy", "bank", "gas station", "parking lot", "park")
_SURROUNDINGS = {Prominence.OUT_OF_TOWN: 3500, Prominence.DISTRICT: 850}


@router.get("/place/{place_id:int}")
def place_page(visit: Visit, place_id: int) -> Response:
    db, place = visit.db, visit.find("addressed_places", id=place_id)
    location = of_place(place)
    if place.prominence == Prominence.CITY:
        overlay = Overlay(outline=atlas_of(db).outline("town", place.name).points)
    else:
        x, y, reach = place.x, place.y, _SURROUNDINGS.get(place.prominence, 0)
        overlay = Overlay(pins=[("", location)], focus=[Point(x - reach, y - reach), Point(x + reach, y + reach)])
    hours = {row.day: hours_text(row.opens, row.closes) for row in db.find("opening_hours", place_id=place.id)}
    week = [(day, hours.get(number, "Closed")) for number, day in enumerate(DAYS)] if hours else []
    return _render(visit, location, place, overlay, _facts(place), week=week, within=_within(db, place))


def _facts(place: Row) -> dict[str, str | None]:
    if place.prominence == Prominence.CITY:
        return {"Population": f"{place.population:,}"}
    if place.prominence == Prominence.DISTRICT:
        return {"Postcode": place.postcode}
    return {
        "Also known as": place.alias,
        **_address(place, f"{place.number} {place.street}"),
        "Cuisine": place.cuisine,
        "Phone": place.phone,
        "Website": place.website,
        "Operator": place.operator,
        "Wheelchair access": place.wheelchair,
    }


def _address(street: Row, line: str) -> dict[str, str | None]:
    return {"Address": f"{line}, {street.city}, {street.region} {street.postcode}", "Postcode": street.postcode}


def _within(db: Database, place: Row) -> dict[str, list[Location]]:
    if place.prominence == Prominence.CITY:
        districts = _places(db, "kind = 'district' AND city = ?", place.city)
        outlying = _places(db, "prominence = ? AND city = ?", Prominence.OUT_OF_TOWN, place.city)
        return {"Districts": districts, "Out of town": outlying}
    if place.prominence == Prominence.DISTRICT:
        here = "prominence = ? AND city = ? AND district = ?"
        return {"Landmarks": _places(db, here, Prominence.LANDMARK, place.city, place.name)}
    return {}


def _places(db: Database, condition: str, *parameters: object, order: str = "name") -> list[Location]:
    return [*map(of_place, db.all(f"SELECT * FROM addressed_places WHERE {condition} ORDER BY {order}", *parameters))]


@router.get("/street/{street_id:int}")
def street_page(visit: Visit, street_id: int) -> Response:
    db, street = visit.db, visit.find("streets", id=street_id)
    edges = atlas_of(db).street_edges[street.id]
    numbers = f"1 to {street.last_number}" if street.last_number > 1 else "1"
    facts = {
        "Postcode": street.postcode,
        "House numbers": numbers,
        "Traffic": "One-way" if edges[0].flow else "Two-way",
    }
    along = _places(db, "street_id = ? AND +prominence < ?", street.id, Prominence.DISTRICT, order="number")
    overlay = Overlay(lines=[(edge.a, edge.b) for edge in edges])
    return _render(visit, of_street(db, street), street, overlay, {**facts}, within={"On this street": along})


@router.get("/street/{street_id:int}/{number:int}")
def house_page(visit: Visit, street_id: int, number: int) -> Response:
    street = visit.find("streets", id=street_id)
    if not 1 <= number <= street.last_number:
        raise NotFound(f"{street.name} has no number {number}. Its highest is {street.last_number}.")
    location = of_house(visit.db, street, number)
    if location.path.startswith("/place/"):
        raise Redirect(location.path)
    return _render(visit, location, street, Overlay(pins=[("", location)]), _address(street, location.title))


def _render(
    visit: Visit, location: Location, where: Row, overlay: Overlay, facts: dict[str, str | None], **more: object
) -> Response:
    """`where` has the district, the city and the region."""
    area = "SELECT id FROM addressed_places WHERE kind = ? AND +name = ? AND city = ?"
    parents = {"Region": (where.region, f"/region/{slugify(where.region)}")}
    for kind, name in (("city", where.city), ("district", where.district)):
        if location.kind.lower() == kind:
            break
        parents[kind.capitalize()] = name, f"/place/{visit.db.value(area, kind, name, where.city)}"
    if location.kind not in ("Street", "Address", "City", "District"):
        parents["Street"] = where.street, f"/street/{where.street_id}"
    known = {name: value for name, value in facts.items() if value} | {
        "Coordinates": ", ".join(degrees(location.point))
    }
    context = {"week": [], "within": {}, "nearby": [kinds()[kind].plural for kind in NEARBY], **more}
    return render_with_map(visit, "place.html", overlay, location=location, facts=known, parents=parents, **context)
