"""From the lines that were read off a page to an observation's text and image."""

from webenv.rendering.line import Box, Line, Markup
from webenv.rendering.text import Excerpt, TextRenderer

__all__ = ["Box", "Excerpt", "Line", "Markup", "TextRenderer"]
