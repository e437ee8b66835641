"""Lets a reference solution, which knows only the usual widgets, read and work the others."""

import re
from collections.abc import Iterator

from webenv.actions import Click, Hover
from webenv.observation import Element, parse_tree
from webenv.solution import Page, Solution, SolutionError, Steps

_CAPTION = re.compile(r"\t*(?:\[\d+\] )?(?:heading|row) 'Page (\d+) of \d+'")
_MORE = re.compile(r"\t*\[(\d+)\] (?:(button) 'Show more results'|progressbar 'Scroll here for more results')")
_END = "'End of the list'"
_LATE = re.compile(r"\[(\d+)\] progressbar 'Scroll here to load more'")
_NEXT_ID = 10**9
"""The id of the link to the next page, which only the solution sees."""


def in_usual_widgets(solution: Solution) -> Solution:
    """The solution, shown each page as if it had the usual widgets."""

    def solve(page: Page) -> Steps:
        view = _View(page)
        yield from view.refresh()
        for action in solution(page):
            yield from view.turn_page() if action == Click(_NEXT_ID) else [action]
            yield from view.refresh()

    return solve


class _View:
    """Shows a list that grows in place one page at a time."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._lines: list[str] = []
        """The latest observation as it came."""
        self._step = -1
        self._path = ""
        self._number = 0

    def refresh(self) -> Steps:
        page = self._page
        if late := _LATE.search(page.text):
            yield Hover(int(late[1]))
        if page.step != self._step:
            self._step = page.step
            self._lines = page.text.split("\n")
        page.text = "\n".join(self._one_page())
        page.elements = parse_tree(page.text)
        if chips := [option for element in page.elements for option in _make_usual(element)]:
            page.elements = [element for element in page.elements if element not in chips]

    def turn_page(self) -> Steps:
        self._number += 1
        if self._number in self._captions():
            return
        more = next(filter(None, map(_MORE.match, self._lines)), None)
        if more is None:
            raise SolutionError(f"The list at {self._page.url} has no way to its page {self._number}.")
        yield Click(int(more[1])) if more[2] else Hover(int(more[1]))

    def _captions(self) -> dict[int, int]:
        """The index of each page's caption among the lines, by the page's number."""
        return {int(found[1]): index for index, line in enumerate(self._lines) if (found := _CAPTION.match(line))}

    def _one_page(self) -> Iterator[str]:
        if not (captions := self._captions()):
            self._number = 0
            yield from self._lines
            return
        path = re.sub(r"[?&]page=\d+|#.*", "", self._page.url)
        if path != self._path or self._number not in captions:
            self._number = min(captions)
        self._path = path
        lines = self._lines
        end_of_list = max(index for index, line in enumerate(lines) if _MORE.match(line) or _END in line)
        start = captions[self._number]
        end = captions.get(self._number + 1, end_of_list)
        yield from lines[: min(captions.values())]
        yield from lines[start + 1 : end]
        yield from lines[end_of_list + 1 :]
        if not lines[start].endswith(f" of {self._number}'"):
            yield f"[{_NEXT_ID}] link 'Next'"


def _make_usual(element: Element) -> list[Element]:
    """Give an element the role and states of its usual widget, and return those that the usual one lacks."""
    if element.role == "Date":
        element.role = "textbox"
    elif element.role == "combobox" and element.states.get("haspopup") == "dialog":
        element.states.setdefault("options", [])
    elif element.role == "listbox" and element.name not in ("Suggestions", "Options"):
        chips = element.children
        element.role = "combobox"
        element.children = []
        element.states["options"] = [chip.name for chip in chips]
        element.states["value"] = next((chip.name for chip in chips if chip.states.get("selected")), "")
        return chips
    return []
