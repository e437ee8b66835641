"""Reads the lines of the accessibility tree."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

CELL_SEPARATOR = " | "
DITTO = "…"
"""After a name's closing quote, it stands for the title of the row or the card that the element is in."""
COLLAPSED = " collapsed"
"""Stands for `expanded: False`, before the other states."""

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ELEMENT = re.compile(rf"\[(?P<id>\d+)\] (?P<role>\S+) (?P<name>{QUOTED})(?P<ditto>{DITTO})?(?P<states>.*)")
_CONTAINER = re.compile(rf"(?P<role>[a-z]+)(?: (?P<name>{QUOTED}))?(?P<states>(?:{COLLAPSED})?(?: \w+: .*)?)")
_TEXT = re.compile(QUOTED)
_STATE = re.compile(rf" (\w+): (\[(?:(?:{QUOTED})(?:, )?)*\]|{QUOTED}|\S+)")


@dataclass(eq=False)
class Element:
    """One line of the accessibility tree: `[12] checkbox 'Gift wrap' checked: True`.

    Args:
        id: The number by which actions name it. It is negative for what is only there to be read.
        role: Its role, such as `checkbox`.
        name: Its accessible name.
        states: What follows the name, such as `value`, `options`, `checked` and `disabled`.
        parent, children: Its neighbours in the tree.
    """

    id: int
    role: str
    name: str
    states: dict[str, Any] = field(default_factory=dict)
    parent: "Element | None" = field(default=None, repr=False)
    children: list["Element"] = field(default_factory=list, repr=False)

    @property
    def cells(self) -> list[str]:
        """The texts of a table row's cells."""
        return self.name.split(CELL_SEPARATOR) if self.name else [cell.text for cell in self.children]

    @property
    def text(self) -> str:
        """The names of this element and of all within it."""
        return " ".join(filter(None, (element.name for element in (self, *self.descendants()))))

    def descendants(self) -> Iterator["Element"]:
        """Yield every element within this one, in the order of the page."""
        waiting = self.children[::-1]
        while waiting:
            element = waiting.pop()
            yield element
            waiting += element.children[::-1]


class Titles:
    """Follows the title that `DITTO` stands for: a row's first cell with text, or a card's first link or heading."""

    def __init__(self) -> None:
        self.current = ""
        self._is_awaited = False

    def see(self, role: str, name: str) -> None:
        """Take the next line into account."""
        if role in ("row", "article"):
            self.current = name.lstrip(CELL_SEPARATOR).partition(CELL_SEPARATOR)[0] if role == "row" else ""
            self._is_awaited = not self.current
        elif self._is_awaited and role in ("link", "heading") and name:
            self.current = name
            self._is_awaited = False


def parse_tree(text: str) -> list[Element]:
    """Return the elements of an accessibility tree in order, each linked to its parent and children.

    Args:
        text: An observation's `text`. Lines that are no element are skipped.
    """
    elements: list[Element] = []
    ancestors: list[tuple[int, Element]] = []
    titles = Titles()
    sections = 0
    for line, next_line in pairwise([*text.split("\n"), ""]):
        content = line.lstrip("\t")
        sections -= not line and sections > 0
        for element in _elements_of(content, titles.current):
            depth = -1 if element.role == "RootWebArea" else len(line) - len(content) + sections
            while ancestors and ancestors[-1][0] >= depth:
                ancestors.pop()
            if ancestors:
                element.parent = ancestors[-1][1]
                element.parent.children.append(element)
            # A container that does not indent its content holds all up to an empty line.
            sections += line[:1].islower() and not next_line.startswith("\t")
            element.id = element.id or -1 - len(elements)
            ancestors.append((depth, element))
            elements.append(element)
            titles.see(element.role, element.name)
    return elements


def _elements_of(content: str, title: str) -> list[Element]:
    """Read a line without its indent. An element that has no id gets 0."""
    if content.startswith(("'", '"')):
        return [Element(0, "StaticText", _literal(quoted)) for quoted in _TEXT.findall(content)]
    if not (match := _ELEMENT.fullmatch(content) or _CONTAINER.fullmatch(content)):
        return []
    parts = match.groupdict()
    name = _literal(parts["name"] or "''") + (f" {title}" if parts.get("ditto") else "")
    states: dict[str, Any] = {"expanded": False} if parts["states"].startswith(COLLAPSED) else {}
    states |= {state: _literal(value) for state, value in _STATE.findall(parts["states"])}
    return [Element(int(parts.get("id", 0)), parts["role"], name, states)]


def _literal(source: str) -> Any:
    if source[0] in "'\"" and "\\" not in source:
        return source[1:-1]
    try:
        return ast.literal_eval(source)
    except (ValueError, SyntaxError):
        return source
