"""MiniWoB++'s pages, served from the installed `miniwob` package."""

from importlib.util import find_spec
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from webenv.site import Site

__all__ = ["SITE", "task_names"]


def _pages_folder() -> Path | None:
    # Found without importing the package, which would load Selenium and register its own Gymnasium ids.
    spec = find_spec("miniwob")
    return Path(spec.origin).parent / "html" if spec and spec.origin else None


def task_names() -> list[str]:
    """The names of the task pages, or none if the package is not installed."""
    folder = _pages_folder()
    return sorted(page.stem for page in (folder / "miniwob").glob("*.html")) if folder else []


async def _serve(request: Request) -> Response:
    folder = _pages_folder()
    parts = request.path_params["path"].split("/")
    if folder is None or not all(part.isprintable() and 0 < len(part) < 100 and part[0] != "." for part in parts):
        return PlainTextResponse("Not found", 404)
    file = folder.joinpath(*parts)
    if not file.is_file():
        return PlainTextResponse("Not found", 404)
    if file.suffix == ".html" and file.parent.name == "miniwob":
        return HTMLResponse(file.read_bytes() + (Path(__file__).parent / "start.html").read_bytes())
    return FileResponse(file, headers={"Cache-Control": "max-age=31536000, immutable"})


SITE = Site("miniwob", ("miniwob.test",), Starlette(routes=[Route("/{path:path}", _serve)]))
