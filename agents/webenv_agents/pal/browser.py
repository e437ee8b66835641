"""The exact subroutines that act. Each action that they yield is one step of the environment."""

import re
from collections.abc import Generator, Sequence
from typing import TypeVar
from urllib.parse import urljoin

from webenv import actions
from webenv.actions import Action, Invalid
from webenv.observation import Element, Observation
from webenv.observation.diffs import expand_diff
from webenv_agents.pal.page import Handle, Page

T = TypeVar("T")
Steps = Generator[str, None, T]
_FIELDS = ("textbox", "searchbox", "spinbutton", "combobox")
_LISTS = ("combobox", "listbox")
_NEXT = re.compile(r"next(?: page)?(?: ?[›»→>])?|[›»→]", re.IGNORECASE)


class Browser:
    def __init__(self) -> None:
        self.page = Page({})
        self.thought = ""
        """Why the latest step is taken, for the trace."""
        self._tree = ""
        self._errand: dict[str, str] = {}

    def show(self, observation: Observation) -> None:
        self._tree, text = expand_diff(self._tree, observation["text"])
        self.page = self.page.followed_by({**observation, "text": text, **self._errand})

    def take_up(self, errand: str) -> None:
        """From now on this is the goal, for programs and their prompts. Elements of earlier errands are forgotten."""
        self._errand = {"goal": errand}
        self.page.observation = {**self.page.observation, **self._errand}
        self.page.origins.clear()

    def goto(self, url: str) -> Steps[None]:
        yield from self._step(actions.Goto(urljoin(self.page.page_url(), url) if url.startswith(("/", "?")) else url))

    def click(self, target: Handle | str, name: str | None = None, within: Handle | None = None) -> Steps[None]:
        element = self._one([target], name, within) if isinstance(target, str) else self.page.element(target)
        yield from self._step(actions.Click(element.id))

    def type(self, field: Handle | str, text: str, enter: bool = False) -> Steps[None]:
        yield from self._step(actions.Type(self._labelled(_FIELDS, field).id, text, enter))

    def select(self, field: Handle | str, option: str, *more: str) -> Steps[None]:
        yield from self._step(actions.Select(self._labelled(_LISTS, field).id, (option, *more)))

    def next_page(self) -> Steps[bool]:
        for element in self.page.matching(["link", "button"], None):
            if _NEXT.fullmatch(element.name) and not element.states.get("disabled"):
                yield from self._step(actions.Click(element.id))
                return True
        return False

    def act(self, action: str) -> Steps[None]:
        parsed = actions.parse(action)
        if isinstance(parsed, Invalid):
            raise ValueError(parsed.reason)
        yield from self._step(parsed)

    def _step(self, action: Action) -> Steps[None]:
        yield str(action)
        if error := self.page.observation["error"]:
            raise RuntimeError(error)

    def _labelled(self, roles: Sequence[str], field: Handle | str) -> Element:
        return self._one(roles, field, None) if isinstance(field, str) else self.page.element(field)

    def _one(self, roles: Sequence[str], name: str | None, within: Handle | None) -> Element:
        """A wrong click cannot be taken back, so a name that fits several things is refused."""
        found = self.page.matching(roles, name, within, required=True)
        is_repeated_link = len({(each.role, each.name) for each in found}) == 1 and found[0].role == "link"
        if len(found) > 1 and not is_repeated_link:
            names = ", ".join(repr(each.name[:80]) for each in found[:5])
            raise LookupError(f"{len(found)} elements fit: {names}. Give the whole name, or pick one with find_all.")
        return found[0]
