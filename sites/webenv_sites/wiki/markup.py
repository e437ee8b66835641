"""Wikitext, which is plain text but for these marks.

    [[Ann Lee (actor)]]            a link that reads "Ann Lee"
    [[Ann Lee (actor)|the star]]   one with a label of its own
    [http://shop.test/ the shop]   a link to another site
    {{Ann Lee (actor)}}            that article's picture
    **bold**

An empty line ends a paragraph, and one whose lines start with "- " is a list.
"""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from html import escape
from urllib.parse import urlsplit

from markupsafe import Markup

from webenv_sites.kit.pictures import picture_url
from webenv_sites.wiki.addresses import article_path

_TARGET = re.compile(r"([\[{]{2})([^|\]}]+)")
_MARK = re.compile(
    r"\[\[(?P<title>[^|\]]+)(?:\|(?P<label>[^\]]+))?\]\]|\[(?P<url>http://[\w.-]+/\S*) (?P<words>[^\]]+)\]"
    r"|\{\{(?P<pictured>[^}]+)\}\}|\*\*(?P<bold>[^*]+)\*\*"
)


def name_of(title: str) -> str:
    """A title less its qualifier."""
    return title.partition(" (")[0]


def link(title: str, label: str = "") -> str:
    return f"[[{title}|{label}]]" if label else f"[[{title}]]"


def targets(text: str) -> list[str]:
    """The titles that a text links to or takes a picture from, in order."""
    return [title for _, title in _TARGET.findall(text)]


def retargeted(text: str, retitle: Callable[[str], str]) -> str:
    return _TARGET.sub(lambda found: found[1] + retitle(found[2]), text)


def plain(text: str) -> str:
    """The text as it reads."""
    return _MARK.sub(_words, text)


def _words(mark: re.Match[str]) -> str:
    return mark["label"] or mark["words"] or mark["bold"] or name_of(mark["title"] or "")


@dataclass(frozen=True)
class Renderer:
    """Makes HTML. A link that would be dead is left as its words."""

    pictures: Mapping[str, str | None]
    """The articles that exist, by title in lower case, each with the key of its picture."""
    hosts: Container[str]
    """The other sites that can be reached."""

    def blocks(self, text: str) -> Markup:
        return Markup("".join(self._block(block) for block in text.split("\n\n") if block))

    def line(self, text: str) -> Markup:
        html, done = "", 0
        for mark in _MARK.finditer(text):
            html += escape(text[done : mark.start()]) + self._mark(mark)
            done = mark.end()
        return Markup(html + escape(text[done:]))

    def _block(self, block: str) -> str:
        if not block.startswith("- "):
            return f"<p>{self.line(block)}</p>"
        return f"<ul>{''.join(f'<li>{self.line(item[2:])}</li>' for item in block.splitlines())}</ul>"

    def _mark(self, mark: re.Match[str]) -> str:
        words = escape(_words(mark))
        if mark["title"] and mark["title"].lower() in self.pictures:
            return f'<a href="{article_path(mark["title"])}">{words}</a>'
        if mark["url"] and urlsplit(mark["url"]).netloc in self.hosts:
            return f'<a class="outside" href="{escape(mark["url"])}" target="_blank">{words}</a>'
        if mark["pictured"] and (key := self.pictures.get(mark["pictured"].lower())):
            source, about = picture_url(key, small=True), escape(name_of(mark["pictured"]))
            return f'<img src="{source}" alt="Picture: {about}" width="120" height="120" loading="lazy">'
        return f"<b>{words}</b>" if mark["bold"] else words
