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
        start = ""
        while sections and sections[-1] >= line.depth:
            sections.pop()
            start += "\n"
        level = line.depth - margin - len(sections)
        start += "\t" * (level if level < MAX_INDENT else MAX_INDENT)
        states = states_of(line) if line.states else ""
        if line.id is not None:
            has_title = condensed and len(titles.current) >= _SHORTEST_TITLE
            name = _name(line, titles.current) if has_title else repr(line.name)
            texts.append(f"{start}[{line.id}] {line.role} {name}{states}")
            open_text_depth = None
        elif line.role != "StaticText":
            texts.append(f"{start}{line.role}{f' {line.name!r}' if line.name else ''}{states}")
            if level <= 0 and not (line.role == "article" and _has_replies(lines, index)):
                sections.append(line.depth)
            open_text_depth = None
        elif condensed and open_text_depth == line.depth:
            texts[-1] += f" {line.name!r}"
        else:
            texts.append(f"{start}{line.name!r}")
            open_text_depth = line.depth
        titles.see(line.role, line.name)
    return texts


def _has_replies(lines: Sequence[Line], index: int) -> bool:
    """Whether an article has others within it, whose depth must be plain to see."""
    outer = lines[index]
    within = takewhile(lambda at: lines[at].depth > outer.depth, range(index + 1, len(lines)))
    return any(lines[at].role == outer.role for at in within)


def _name(line: Line, title: str) -> str:
    if line.role in CONTROL_ROLES and line.name.endswith(f" {title}"):
        return f"{line.name[: -len(title) - 1]!r}{DITTO}"
    return repr(line.name)


def states_of(line: Line) -> str:
    """Write a line's states, without those that go without saying and with only the start of a very long list."""
    states = dict(line.states or {})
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
