"""Pictures drawn from traits that are stored in a site's `pictures` table."""

from webenv_sites.kit.pictures.media import draw, picture_bytes
from webenv_sites.kit.pictures.traits import COLORS, KINDS, PATTERNS, SCENES, Traits, picture_row, picture_url

__all__ = ["COLORS", "KINDS", "PATTERNS", "SCENES", "Traits", "draw", "picture_bytes", "picture_row", "picture_url"]
