"""Writes the accessibility tree as text. `webenv.observation.parse_tree` reads it."""

from collections.abc import Sequence
from itertools import takewhile

from webenv.browser.rendering.line import CONTROL_ROLES, Line
from webenv.observation.tree import COLLAPSED, DITTO, Titles

MAX_INDENT = 40
_MOST_OPTIONS = 200
_OPTIONS_OF_A_LONG_LIST = 50
_SHORTEST_TITLE = 16


def as_tree(lines: Sequence[Line], condensed: bool = False) -> list[str]:
    """Write a string for each line. If `condensed`, texts share one, and a name refers to its record's title.

    A container with no id and no indent is a section: it does not indent its content, and an empty line ends it.
    """
    texts: list[str] = []
    sections: list[int] = []
    titles = Titles()
    margin = 0 if lines and lines[0].depth == 0 and lines[0].role != "RootWebArea" else 1
    open_text_depth = None
    for index, line in enumerate(lines):
        closing = ""
        while sections and sections[-1] >= line.depth:
            closing += "\n"
            sections.pop()
        level = max(line.depth - margin - len(sections), 0)
        start = closing + "\t" * min(level, MAX_INDENT)
        is_text = line.id is None and line.role == "StaticText"
        if is_text and condensed and open_text_depth == line.depth:
            texts[-1] += f" {line.name!r}"
        elif is_text:
            texts.append(f"{start}{line.name!r}")
        elif line.id is None:
            texts.append(f"{start}{line.role}{f' {line.name!r}' if line.name else ''}{states_of(line)}")
            if level == 0 and not _holds_its_like(lines, index):
                sections.append(line.depth)
        else:
            name = _name(line, titles.current) if condensed else repr(line.name)
            texts.append(f"{start}[{line.id}] {line.role} {name}{states_of(line)}")
        open_text_depth = line.depth if is_text else None
        titles.see(line.role, line.name)
    return texts


def _holds_its_like(lines: Sequence[Line], index: int) -> bool:
    """Whether a container has one of its own role within it, as a comment has replies. Their depth must be seen."""
    outer = lines[index]
    within = takewhile(lambda at: lines[at].depth > outer.depth, range(index + 1, len(lines)))
    return any(lines[at].role == outer.role for at in within)


def _name(line: Line, title: str) -> str:
    if len(title) >= _SHORTEST_TITLE and line.role in CONTROL_ROLES and line.name.endswith(f" {title}"):
        return f"{line.name[: -len(title) - 1]!r}{DITTO}"
    return repr(line.name)


def states_of(line: Line) -> str:
    """Write a line's states, without those that go without saying and with only the start of a very long list."""
    if not line.states:
        return ""
    states = dict(line.states)
    if len(options := states.get("options", ())) > _MOST_OPTIONS:
        states["options"] = options[:_OPTIONS_OF_A_LONG_LIST]
        states["more_options"] = len(options) - _OPTIONS_OF_A_LONG_LIST
    if states.get("pressed") is False:
        del states["pressed"]
    if is_collapsed := states.get("expanded") is False:
        del states["expanded"]
    return COLLAPSED * (is_collapsed and line.role != "combobox") + "".join(
        f" {name}: {value!r}" for name, value in states.items()
    )
