"""Draws a view of the map as one SVG, in which all roads of a kind are a single path. It is cheap to lay out."""

from webenv_sites.map.drawing.picture import Overlay, Picture, draw
from webenv_sites.map.drawing.view import SCALES, View

__all__ = ["SCALES", "Overlay", "Picture", "View", "draw"]
