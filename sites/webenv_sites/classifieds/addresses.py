"""Where things are on the classifieds site."""

from webenv.world import Row
from webenv_sites.kit.pictures import picture_url

HOST = "classifieds.test"
ORIGIN = f"http://{HOST}"


def listing_path(listing_id: int) -> str:
    return f"/listing/{listing_id}"


def photo_path(photo: Row, small: bool = False) -> str:
    """For any row with the columns `picture` and `upload`. An upload has one size."""
    return picture_url(photo.picture, small) if photo.picture else f"/uploads/{photo.upload}"
