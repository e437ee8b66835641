"""The text formats. Each turns every line into one string, which the page's own text cannot break out of."""

import html
import re
from collections.abc import Callable, Sequence

from webenv.browser.rendering.line import CONTROL_ROLES, Line
from webenv.browser.rendering.tree import MAX_INDENT, as_tree, states_of
from webenv.observation import TextMode

_VOID_TAGS = frozenset({"input", "img", "area"})
_LINE_BREAKS = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def _indent(line: Line) -> str:
    return "\t" * min(line.depth, MAX_INDENT)


def as_marks(lines: Sequence[Line]) -> list[str]:
    """Write `[7] [A] [Comments]` for a control or a picture, and `[] [StaticText] [...]` for what has no mark."""

    def mark(line: Line) -> str:
        name = repr(line.name)[1:-1]
        if not is_marked(line):
            return f"[] [StaticText] [{name}]"
        tag = line.markup["tag"] if line.markup else line.role
        return f"[{line.id}] [{tag.upper()}] [{name}]{states_of(line)}"

    return [mark(line) for line in lines]


def is_marked(line: Line) -> bool:
    return line.role in CONTROL_ROLES or line.role == "image"


def as_html(lines: Sequence[Line]) -> list[str]:
    """Write pruned HTML. The `id` of each tag is the id that actions take."""
    texts: list[str] = []
    unclosed: list[tuple[int, str]] = []
    for index, line in enumerate(lines):
        next_depth = lines[index + 1].depth if index + 1 < len(lines) else -1
        start, end = _tags(line, has_children=next_depth > line.depth)
        unclosed.append((line.depth, end))
        while unclosed and unclosed[-1][0] >= next_depth:
            start += unclosed.pop()[1]
        texts.append(_indent(line) + start)
    return texts


def _tags(line: Line, has_children: bool) -> tuple[str, str]:
    markup = line.markup or {"tag": "div", "attributes": {"role": line.role}, "folded": False}
    if line.role == "RootWebArea":
        return f'<html id="{line.id}"><title>{_escaped(line.name)}</title>', "</html>"
    if not markup["tag"] and line.id is None:
        return _escaped(line.name), ""
    tag = markup["tag"] or "span"
    states = dict(line.states or {})
    options = [*states.pop("options", ())]
    attributes = {"id": line.id, **markup["attributes"], **states}
    content = "".join(f"<option>{_escaped(option)}</option>" for option in options)
    if tag in _VOID_TAGS or tag in ("select", "textarea") or has_children:
        if line.role != "row" and line.name not in attributes.values():
            attributes["aria-label"] = line.name or None
    else:
        content = _escaped(line.name)
    written = "".join(_attribute(name, value) for name, value in attributes.items() if value is not None)
    return f"<{_escaped(tag)}{written}>{content}", "" if tag in _VOID_TAGS else f"</{_escaped(tag)}>"


def _attribute(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f" {name}" if value else ""
    text = ", ".join(value) if isinstance(value, list) else str(value)
    return f' {name}="{_escaped(text).replace(chr(34), "&quot;")}"'


def _escaped(text: str) -> str:
    return _LINE_BREAKS.sub(lambda match: f"&#{ord(match[0])};", html.escape(text, quote=False))


FORMATS: dict[TextMode, Callable[[Sequence[Line]], list[str]]] = {
    "tree": as_tree,
    "diff": as_tree,
    "html": as_html,
    "marks": as_marks,
}
