"""Help pages, from a folder of Markdown files."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markupsafe import Markup
from starlette.responses import Response

from webenv_sites.kit.errors import NotFound
from webenv_sites.kit.routing import Router
from webenv_sites.kit.templating import markdown
from webenv_sites.kit.visit import Visit


@dataclass(frozen=True)
class HelpPage:
    slug: str
    title: str
    summary: str
    body: Markup


@cache
def help_pages(folder: Path) -> dict[str, HelpPage]:
    pages = {}
    for path in sorted(folder.glob("*.md")):
        heading, _, body = path.read_text(encoding="utf-8-sig").strip().partition("\n")
        summary = body.strip().partition("\n\n")[0]
        pages[path.stem] = HelpPage(path.stem, heading.lstrip("# "), summary, markdown(body))
    return pages


def help_routes(folder: Path) -> Router:
    """`/help` and `/help/NAME`. Each file starts with `# Its title` and a plain paragraph that sums it up."""
    router = Router()

    @router.get("/help")
    def index(visit: Visit) -> Response:
        return visit.render("kit/help_index.html", pages=help_pages(folder).values())

    @router.get("/help/{slug}")
    def page(visit: Visit, slug: str) -> Response:
        pages = help_pages(folder)
        if slug not in pages:
            raise NotFound
        return visit.render("kit/help_page.html", pages=pages.values(), page=pages[slug])

    return router
