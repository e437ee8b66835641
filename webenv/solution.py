"""Reference solutions: generators that see only observations and yield only public actions."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from webenv import actions
from webenv.actions import Action
from webenv.grading import IMPOSSIBLE
from webenv.observation import Element, Observation, parse_tree
from webenv.observation.diffs import expand_diff

Name = str | re.Pattern[str] | None
"""An element's whole name, a pattern to search it for (see `containing`), or None for any."""
Taken = TypeVar("Taken", bound=tuple[Any, ...])
Steps = Iterator[Action]
Solution = Callable[["Page"], Steps]
Finder = Generator[Action, None, Element]
"""Steps that end by finding something: `row = yield from find_order(page, order)`."""
_ESCAPE = re.compile(r"\\(\W)")


class SolutionError(Exception):
    """A solution needs something that its observations did not show, or one of its actions failed."""


def containing(text: str) -> re.Pattern[str]:
    """Return a pattern that matches any element whose name contains this text."""
    return re.compile(re.escape(text))


@dataclass(frozen=True)
class Deduction:
    """A text that a solution worked out from evidence, and the index of the step at which it did."""

    text: str
    evidence: tuple[str, ...]
    step: int


@dataclass
class Page:
    """A solution's view of the latest observation. Its methods find elements, and return actions to yield.

    If several elements match, the first is meant. The methods share these arguments:

    Args:
        role: An element's role, such as `button`, or None for any.
        name: Its whole name, a pattern to search the name for (see `containing`), or None for any.
        within: An element to search inside, in place of the whole page.
        target: An `Element`, or the role of one to find by `name` and `within`.

    Attributes:
        goal, url, tabs, text, error: The observation's texts.
        elements: Every element of `text`, in order.
        error_expected: Set it before yielding an action that is meant to fail.
        step: The index of the observation.
        evidence: For the audit, the texts that the answer rests on.
        deductions: For the audit, what was passed to `worked_out`.
        lookups: For the audit, each name that was looked for on a whole page, with the first step at which it was.
    """

    goal: str = ""
    url: str = ""
    text: str = ""
    error: str = ""
    elements: list[Element] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    error_expected: bool = False
    step: int = -1
    deductions: list[Deduction] = field(default_factory=list)
    lookups: dict[str, int] = field(default_factory=dict)
    tabs: str = ""
    _tree: str = field(default="", repr=False)

    def show(self, observation: Observation) -> None:
        """Move on to the next observation."""
        self.step += 1
        self.goal = observation["goal"]
        self.url = observation["url"]
        self.tabs = observation.get("tabs", "")
        self._tree, self.text = expand_diff(self._tree, observation["text"])
        self.error = observation["error"]
        self.elements = parse_tree(self.text)

    def all(self, role: str | None, name: Name = None, *, within: Element | None = None) -> list[Element]:
        """Return every element that has this role and name."""
        if name is not None and within is None:
            self.lookups.setdefault(name if isinstance(name, str) else _ESCAPE.sub(r"\1", name.pattern), self.step)
        candidates = within.descendants() if within else self.elements
        return [element for element in candidates if role in (None, element.role) and _matches(name, element.name)]

    def has(self, role: str | None, name: Name = None, *, within: Element | None = None) -> bool:
        """Return whether any element has this role and name."""
        return bool(self.all(role, name, within=within))

    def find(self, role: str | None, name: Name = None, *, within: Element | None = None) -> Element:
        """Return the first element that has this role and name. Raises `SolutionError` if there is none."""
        if found := self.all(role, name, within=within):
            return found[0]
        raise SolutionError(f"No {role or 'element'} {name!r}{f' in {within}' if within else ''} at {self.url}")

    def click(self, target: Element | str, name: Name = None, *, within: Element | None = None) -> Action:
        """Return the action that clicks the target."""
        return actions.Click(self._id(target, name, within))

    def hover(self, target: Element | str, name: Name = None, *, within: Element | None = None) -> Action:
        """Return the action that moves the pointer over the target."""
        return actions.Hover(self._id(target, name, within))

    def type(
        self, target: Element | str, name: Name = None, *, text: str, enter: bool = False, within: Element | None = None
    ) -> Action:
        """Return the action that replaces the target's content with `text`, and then presses Enter if `enter`."""
        return actions.Type(self._id(target, name, within), text, enter)

    def fill(self, label: Name, text: str, *, within: Element | None = None) -> Action:
        """Return the action that types `text` into the text box with this label, without Enter."""
        return self.type("textbox", label, text=text, within=within)

    def select(self, label: Element | Name, *options: str, within: Element | None = None) -> Action:
        """Return the action that chooses these options in a dropdown, which is given as an element or by its label."""
        target = label if isinstance(label, Element) else self.find("combobox", label, within=within)
        return actions.Select(target.id, options)

    def drag(self, source: Element, target: Element) -> Action:
        """Return the action that drags the element `source` onto the element `target`."""
        return actions.Drag(source.id, target.id)

    def answer(self, text: str, *, evidence: Iterable[str]) -> Action:
        """Return the action that stops with an answer.

        Args:
            text: The answer.
            evidence: The texts that it rests on. The audit proves that an observation showed each.
        """
        self.evidence += evidence
        return actions.Stop(text)

    def worked_out(self, text: object, *, evidence: Iterable[object]) -> str:
        """Declare a text to type or look for that no page showed as such, and return it as a string.

        Args:
            text: What was worked out, such as a sum.
            evidence: What it follows from. The audit proves that the goal or an observation has shown each by now.
        """
        self.deductions.append(Deduction(str(text), tuple(map(str, evidence)), self.step))
        return str(text)

    def give_up(self, *, evidence: Iterable[str]) -> Action:
        """Return the action that stops and says that the task cannot be done. `evidence` is as in `answer`."""
        return self.answer(IMPOSSIBLE, evidence=evidence)

    def _id(self, target: Element | str, name: Name, within: Element | None) -> int:
        element = target if isinstance(target, Element) else self.find(target, name, within=within)
        if element.id < 0:
            raise SolutionError(f"The {element.role} {element.name!r} has no id, since nothing listens to it.")
        return element.id


def _matches(wanted: Name, name: str) -> bool:
    if wanted is None:
        return True
    return name == wanted if isinstance(wanted, str) else bool(wanted.search(name))


class Player:
    """An agent that follows a solution. Once the solution has no more steps, it stops with an empty answer."""

    def __init__(self, solution: Solution) -> None:
        self.page = Page()
        self.actions: list[str] = []
        self._solution = solution
        self._steps: Steps | None = None

    def act(self, observation: Observation) -> str:
        """Return the solution's next action. Raises `SolutionError` if the last one failed unexpectedly."""
        self.page.show(observation)
        if self.page.error and not self.page.error_expected:
            raise SolutionError(f"An action failed at {self.page.url}: {self.page.error}")
        self.page.error_expected = False
        self._steps = self._steps or self._solution(self.page)
        self.actions.append(str(next(self._steps, actions.Stop(""))))
        return self.actions[-1]


def play(solution: Solution | Player, observation: Observation, step: Callable[[str], Taken]) -> Iterator[Taken]:
    """Play a solution to the end of its episode, and yield what `step` returns each time.

    Args:
        solution: The solution, or a `Player` of it, whose `page` and `actions` can then be read.
        observation: The observation to start from.
        step: An env's `step`, or a function that wraps it.
    """
    player = solution if isinstance(solution, Player) else Player(solution)
    while True:
        taken = step(player.act(observation))
        yield taken
        observation, _, terminated, truncated, _ = taken
        if terminated or truncated:
            return
