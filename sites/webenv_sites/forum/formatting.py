"""Members' Markdown, as HTML and as a line of plain text."""

import re
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markupsafe import Markup

from webenv_sites.forum.addresses import link_target

_EXCERPT_LENGTH = 150


def _redirect_links(state: StateCore) -> None:
    for block in state.tokens:
        for token in block.children or ():
            if token.type == "link_open":
                token.attrSet("href", link_target(str(token.attrGet("href"))))


@cache
def _parser() -> MarkdownIt:
    """Without images, which would have a page load whatever address a member names."""
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    parser.core.ruler.push("redirect_links", _redirect_links)
    return parser.disable("image")


@lru_cache(maxsize=4096)
def formatted(text: str) -> Markup:
    """HTML in the text stays text."""
    return Markup(_parser().render(text))


def excerpt(text: str) -> str:
    """The start of the first paragraph, without marks of emphasis."""
    line = " ".join(re.sub(r"\*+(?=\S)|(?<=\S)\*+", "", text.partition("\n\n")[0]).split())
    return line if len(line) <= _EXCERPT_LENGTH else line[:_EXCERPT_LENGTH].rsplit(" ", 1)[0].rstrip(".,") + "…"
