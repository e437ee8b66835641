"""Pictures drawn from traits that are stored in a site's `pictures` table."""

from webenv_sites.kit.pictures.figures import Chart, Emblem, Measured, Tagged, Writing
from webenv_sites.kit.pictures.media import draw, picture_file, stored_picture
from webenv_sites.kit.pictures.traits import COLORS, KINDS, PATTERNS, SCENES, Picture, Traits, picture_row, picture_url

__all__ = [
    "COLORS",
    "KINDS",
    "PATTERNS",
    "SCENES",
    "Chart",
    "Emblem",
    "Measured",
    "Picture",
    "Tagged",
    "Traits",
    "Writing",
    "draw",
    "picture_file",
    "picture_row",
    "picture_url",
    "stored_picture",
]
