"""Directions. The ends are kept in the address as they were typed."""

from starlette.responses import Response

from webenv_sites.kit import Router, Visit, fields
from webenv_sites.map.addresses import DEFAULT_MODE
from webenv_sites.map.atlas import atlas_of
from webenv_sites.map.drawing import Overlay
from webenv_sites.map.routes import Routes
from webenv_sites.map.search import LONGEST_QUERY, search
from webenv_sites.map.turns import steps
from webenv_sites.map.views.mapped import render_with_map

router = Router()
MODE_LABELS = {"car": "Car", "bicycle": "Bicycle", "foot": "Foot"}
FIELDS = {
    "from": fields.Text("From", required=False, longest=LONGEST_QUERY),
    "to": fields.Text("To", required=False, longest=LONGEST_QUERY),
    "mode": fields.Choice("Travel by", required=False, default=DEFAULT_MODE, options=MODE_LABELS),
}


@router.get("/directions")
def directions(visit: Visit) -> Response:
    db, filters = visit.db, visit.filters(FIELDS)
    found = {name: search(db, filters[name]) for name in ("from", "to") if filters[name]}
    start, end = (found[name].only if name in found else None for name in ("from", "to"))
    pins = [(mark, location) for mark, location in (("A", start), ("B", end)) if location]
    unclear = {name: each for name, each in found.items() if not each.only}
    context = {"filters": filters, "start": start, "end": end, "unclear": unclear}
    if not (start and end):
        return render_with_map(visit, "directions.html", Overlay(pins), trip=None, **context)
    destination = end.spot(db)
    routes = Routes(atlas_of(db), start.spot(db), [destination], filters["mode"])
    legs, trip = routes.legs(destination), routes.trip(destination)
    overlay = Overlay(pins, lines=[leg.ends for leg in legs])
    return render_with_map(visit, "directions.html", overlay, trip=trip, steps=steps(legs), **context)
