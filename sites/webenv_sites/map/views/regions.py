"""The country and its regions."""

from starlette.responses import Response

from webenv_sites.kit import Router, Visit
from webenv_sites.map.atlas import atlas_of
from webenv_sites.map.drawing import Overlay
from webenv_sites.map.views.mapped import render_with_map

router = Router()


@router.get("/regions")
def index(visit: Visit) -> Response:
    cities = "SELECT count(*) FROM addressed_places WHERE kind = 'city' AND region = regions.name"
    regions = visit.db.all(f"SELECT *, ({cities}) AS cities FROM regions ORDER BY name")
    overlay = Overlay(focus=atlas_of(visit.db).outline("coast").points)
    return render_with_map(visit, "regions.html", overlay, regions=regions)


@router.get("/region/{slug}")
def region_page(visit: Visit, slug: str) -> Response:
    db, region = visit.db, visit.find("regions", slug=slug)
    neighbours = db.all("SELECT r.* FROM borders JOIN regions r ON name = neighbour WHERE region = ?", region.name)
    of_kind = "SELECT * FROM addressed_places WHERE kind = ? AND region = ? ORDER BY name"
    cities, parks = (db.all(of_kind, kind, region.name) for kind in ("city", "national park"))
    overlay = Overlay(outline=atlas_of(db).outline("region", region.name).points)
    context = {"neighbours": sorted(neighbours, key=lambda each: each.name), "cities": cities, "parks": parks}
    return render_with_map(visit, "region.html", overlay, region=region, **context)
