"""Serves the pictures of a store's `pictures` table."""

from starlette.responses import Response

from webenv_sites.kit.assets import immutable
from webenv_sites.kit.errors import NotFound
from webenv_sites.kit.pictures import picture_bytes
from webenv_sites.kit.routing import Router
from webenv_sites.kit.visit import Visit

MEDIA = Router()


@MEDIA.get("/media/{name}.jpg")
def picture(visit: Visit, name: str) -> Response:
    content = picture_bytes(visit.db, name.removesuffix("-s"), small=name.endswith("-s"))
    if content is None:
        raise NotFound
    return immutable(content, "image/jpeg")
