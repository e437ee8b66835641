"""Serves the pictures of a store's `pictures` table."""

from starlette.responses import Response

from webenv_sites.kit.assets import immutable
from webenv_sites.kit.errors import NotFound
from webenv_sites.kit.pictures import picture_file, picture_row, stored_picture
from webenv_sites.kit.routing import Router
from webenv_sites.kit.visit import Visit

MEDIA = Router()


@MEDIA.get("/media/{name}.jpg")
def picture(visit: Visit, name: str) -> Response:
    key = name.removesuffix("-s")
    shown = stored_picture(visit.db, key)
    if shown is None:
        raise NotFound
    content = picture_file(shown, small=key != name)
    if key == picture_row(shown)["key"]:
        return immutable(content, "image/jpeg")
    # A template planted it. The browser's cache outlives the episode, and the next may show another under this key.
    return Response(content, media_type="image/jpeg", headers={"Cache-Control": "no-store"})
