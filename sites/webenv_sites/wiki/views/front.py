"""The main page, and the way to an article picked by chance."""

from starlette.responses import Response

from webenv.seeding import stable_hash
from webenv.world import Row
from webenv_sites.kit import Router, Visit
from webenv_sites.wiki.addresses import article_path
from webenv_sites.wiki.views.reading import renderer

router = Router()

_FEATURED = {"Featured article": "team", "Place of the day": "national park", "From the film archive": "film"}


def _one_of(visit: Visit, kind: str) -> Row:
    ids = visit.db.column("SELECT id FROM articles WHERE kind = ? ORDER BY id", kind)
    return visit.find("articles", id=ids[stable_hash(kind, visit.world.seed) % len(ids)])


@router.get("/")
def main_page(visit: Visit) -> Response:
    featured = {heading: _one_of(visit, kind) for heading, kind in _FEATURED.items()}
    return visit.render(
        "front.html",
        count=visit.db.value("SELECT count(*) FROM articles"),
        featured=[(heading, article, renderer(visit, article)) for heading, article in featured.items()],
        lists=visit.db.column("SELECT title FROM articles WHERE kind = 'list' ORDER BY title"),
    )


@router.get("/random")
def random_article(visit: Visit) -> Response:
    """It follows from the step and the page before, so a replay lands on the same one."""
    place = stable_hash(visit.clock.steps, visit.previous) % visit.db.value("SELECT count(*) FROM articles")
    title = visit.db.value("SELECT title FROM articles ORDER BY title LIMIT 1 OFFSET ?", place)
    return visit.redirect(article_path(title))
