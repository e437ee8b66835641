"""The home page, search and suggestions."""

from starlette.responses import JSONResponse, Response

from webenv_sites.kit import PAGE, Page, Redirect, Router, Visit, fields
from webenv_sites.map.drawing import Overlay
from webenv_sites.map.geometry import distance
from webenv_sites.map.search import LONGEST_QUERY, MOST_RESULTS, search, similar_places, suggestions
from webenv_sites.map.views.mapped import render_with_map
from webenv_sites.map.words import key

router = Router()
PAGE_SIZE = 10
_SUGGESTIONS = 6
_FIELDS = {"q": fields.Text("Search", required=False, longest=LONGEST_QUERY), "page": PAGE}


@router.get("/")
def home(visit: Visit) -> Response:
    cities = visit.db.all("SELECT * FROM addressed_places WHERE kind = 'city' ORDER BY population DESC")
    return render_with_map(visit, "home.html", Overlay(), cities=cities)


@router.get("/search")
def results(visit: Visit) -> Response:
    filters = visit.filters(_FIELDS)
    text, number = filters["q"], filters["page"]
    if not (text or filters.errors):
        raise Redirect("/")
    found = search(visit.db, text)
    first = (number - 1) * PAGE_SIZE
    shown = list(enumerate(found.locations, 1))[first : first + PAGE_SIZE]
    page = Page([], number, PAGE_SIZE, len(found.locations), filters)
    if number > page.last:
        raise Redirect(page.url(page.last))
    pins = [(str(place), location) for place, location in shown]
    overlay = Overlay(pins=[("", found.centre), *pins] if found.centre else pins)
    regions = [region for region in visit.db.all("SELECT * FROM regions") if _names(text, region.name)]
    similar = similar_places(visit.db, text, found) if text and number == page.last else []
    context = {"filters": filters, "found": found, "shown": shown, "page": page, "regions": regions, "similar": similar}
    return render_with_map(visit, "search.html", overlay, distance=distance, MOST_RESULTS=MOST_RESULTS, **context)


def _names(text: str, region: str) -> bool:
    typed = set(key(text).split()) - {"region"}
    return bool(typed) and typed <= set(key(region).split())


@router.get("/suggest")
def suggest(visit: Visit) -> Response:
    """With `fill`, choosing a suggestion fills the box instead of opening its page."""
    found = suggestions(visit.db, visit.query.get("q")[:LONGEST_QUERY], _SUGGESTIONS)
    fills = visit.query.get("fill")
    return JSONResponse([{"label": each.label, **({} if fills else {"url": each.path})} for each in found])
