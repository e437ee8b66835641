"""Markdown with the site's own links, and the colours of labels and avatars."""

import html
import posixpath
import re
import zlib
from urllib.parse import unquote, urlsplit

from markupsafe import Markup

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.activity import MENTION
from webenv_sites.gitlab.references import REFERENCE, TABLES
from webenv_sites.kit import markdown

# The first choices match tags, links and code, so that nothing inside them is taken for a reference.
_LINKABLE = re.compile(rf"<a .*?</a>|<code.*?</code>|<[^>]*>|{MENTION}|{REFERENCE}", re.DOTALL)
_RELATIVE_LINK = re.compile(r'<a href="(?P<target>[^"/#:][^":]*)"[^>]*>(?P<text>.*?)</a>', re.DOTALL)


def discussion_text(text: str, project: Project) -> Markup:
    """Markdown, in which `@name`, `#12` and `!12` become links, where they exist."""
    return _linked(markdown(text), project)


def linked_text(text: str, project: Project) -> Markup:
    """Plain text, such as a commit's message, with the same links."""
    return _linked(Markup(html.escape(text, quote=False)), project)


def _linked(markup: Markup, project: Project) -> Markup:
    def link(found: re.Match[str]) -> str:
        if found["username"] and (users := project.db.find("users", username=found["username"])):
            return f'<a href="/{html.escape(users[0].username)}">{found[0]}</a>'
        table = TABLES.get(found["sigil"])
        if table and project.db.find(table, **project.key, number=int(found["number"])):
            return f'<a href="{project.at(table, int(found["number"]))}">{found[0]}</a>'
        return found[0]

    return Markup(_LINKABLE.sub(link, str(markup)))


def document_text(text: str, project: Project, ref: str, commit_id: str, folder: str) -> Markup:
    """A Markdown file. Its relative links lead to the repository's files, and are plain text if there is none."""

    def link(found: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(folder, unquote(urlsplit(html.unescape(found["target"])).path)))
        entry = project.repository.find(commit_id, path)
        if entry is None:
            return found["text"]
        return f'<a href="{project.at("tree" if entry.is_folder else "blob", ref, path)}">{found["text"]}</a>'

    return Markup(_RELATIVE_LINK.sub(link, markdown(text)))


def hue(name: str) -> int:
    return zlib.crc32(name.encode()) % 360


def ink_on(color: str) -> str:
    """Dark or white text, whichever reads better on `#rrggbb`."""
    red, green, blue = bytes.fromhex(color[1:])
    return "#1b222c" if 299 * red + 587 * green + 114 * blue > 150_000 else "#fff"
