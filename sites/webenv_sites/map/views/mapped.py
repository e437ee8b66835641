"""Pages with the map beside them. When the map is moved, its script asks the same address for another view."""

import re
from typing import Any

from starlette.responses import JSONResponse, Response

from webenv_sites.kit import HttpError, Visit
from webenv_sites.map.drawing import SCALES, Overlay, View, draw
from webenv_sites.map.drawing.view import LIMITS
from webenv_sites.map.geometry import Point, box_around

_VIEW = re.compile(r"(\d{1,2})/(-?\d{1,9})/(-?\d{1,9})", re.ASCII)


def render_with_map(visit: Visit, template: str, overlay: Overlay, /, **context: Any) -> Response:
    if asked := visit.request.headers.get("map-view"):
        picture = draw(visit.db, _read_view(asked), overlay)
        drawn = visit.app.templates.get_template("picture.html").render(picture=picture, SCALES=SCALES)
        return JSONResponse({"picture": drawn}, headers={"Cache-Control": "no-store", "Vary": "Map-View"})
    extent = overlay.extent or _capital(visit)
    picture = draw(visit.db, View.fitting(extent), overlay)
    return visit.render(template, picture=picture, extent=box_around(extent), SCALES=SCALES, **context)


def _capital(visit: Visit) -> list[Point]:
    centre = visit.db.one("SELECT x, y FROM places WHERE kind = 'city' ORDER BY population DESC LIMIT 1")
    return [Point(centre.x - 3100, centre.y - 2300), Point(centre.x + 2300, centre.y + 2300)]


def _read_view(text: str) -> View:
    if not (found := _VIEW.fullmatch(text)):
        raise HttpError(422, "A view is a zoom and two whole numbers of metres, such as 10/-500/1200.")
    zoom, x, y = map(int, found.groups())
    centre = Point(min(max(x, LIMITS.west), LIMITS.east), min(max(y, LIMITS.south), LIMITS.north))
    return View(centre, min(zoom, len(SCALES) - 1))
