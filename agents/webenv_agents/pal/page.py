"""The subroutines that read the page. They take no step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from webenv.observation import Element, Observation, parse_tree

Handle = dict[str, Any]
"""An element as a program holds it."""
_MOST_ORIGINS = 200


@dataclass
class Page:
    observation: Observation
    number: int = 0
    origins: dict[int, "Page"] = field(default_factory=dict, repr=False)
    """The latest pages that gave a program an element, by number. All pages of an episode share this."""

    def followed_by(self, observation: Observation) -> "Page":
        """The next page. This one may be kept for its text, so it lets go of its pictures and parsed elements."""
        if not self.observation:
            return Page(observation)
        self.observation = {**self.observation, "image": None, "pictures": (), "goal_images": ()}
        vars(self).pop("elements", None)
        return Page(observation, self.number + 1, self.origins)

    @cached_property
    def elements(self) -> list[Element]:
        return parse_tree(self.observation["text"])

    def goal_text(self) -> str:
        return str(self.observation["goal"])

    def page_url(self) -> str:
        return str(self.observation["url"])

    def page_text(self) -> str:
        return str(self.observation["text"])

    def find(self, role: str | None, name: str | None = None, within: Handle | None = None) -> Handle:
        return self.handle(self.matching([role] if role else [], name, within, required=True)[0])

    def find_all(self, role: str | None, name: str | None = None, within: Handle | None = None) -> list[Handle]:
        return [self.handle(element) for element in self.matching([role] if role else [], name, within, whole=False)]

    def read_table(self, name: str | None = None) -> list[dict[str, Any]]:
        table = self.matching(["table", "grid"], name, required=True)[0]
        header, *rows = [element for element in table.descendants() if element.role == "row"] or [table]
        columns = [
            column if column not in header.cells[:n] else f"{column} {n}" for n, column in enumerate(header.cells)
        ]
        return [{**dict(zip(columns, row.cells, strict=False)), "row": self.handle(row)} for row in rows]

    def matching(
        self,
        roles: Sequence[str],
        name: str | None,
        within: Handle | None = None,
        *,
        whole: bool = True,
        required: bool = False,
    ) -> list[Element]:
        """Those whose name contains `name`. With `whole`, any that have just that name leave the others out."""
        scope = self.element(within).descendants() if within else self.elements
        wanted_roles = {role.casefold() for role in roles}
        candidates = [element for element in scope if not roles or element.role.casefold() in wanted_roles]
        found = [element for element in candidates if _plain(name or "") in _plain(element.name)]
        if whole and name is not None:
            found = [element for element in found if _plain(element.name) == _plain(name)] or found
        if required and not found:
            named = {each.name[:80]: f"{each.role} {each.name[:80]!r}" for each in (*self.elements, *candidates)}
            nearest = ", ".join(named[each] for each in get_close_matches((name or "")[:80], named, cutoff=0.5))
            sought = f"{roles[0] if len(roles) == 1 else 'such element'}{f' {name!r}' if name else ''}"
            raise LookupError(f"There is no {sought} at {self.page_url()}.{nearest and f' Nearest: {nearest}.'}")
        return found

    def element(self, handle: Handle) -> Element:
        """Ids hold for one page, so an element of an earlier one is looked for anew, and never guessed at."""
        handle = handle["row"] if isinstance(handle.get("row"), dict) else handle
        number = handle.get("page")
        origin = next((page for page in (self, *self.origins.values()) if page.number == number), None)
        if origin is None and number in range(self.number):
            raise LookupError("That element was found too many pages ago. Find it again.")
        was = next((each for each in origin.elements if each.id == handle.get("id")), None) if origin else None
        if origin is None or was is None:
            raise TypeError("That is not an element. Get one from find, find_all or read_table.")
        if origin is self:
            return was
        then, now = ([each for each in page.elements if _is_like(each, was)] for page in (origin, self))
        if len(then) != 1 or len(now) != 1:
            raise LookupError(f"The {was.role} {was.name!r} was found on an earlier page. Find it again.")
        return now[0]

    def handle(self, element: Element) -> Handle:
        self.origins[self.number] = self
        if len(self.origins) > _MOST_ORIGINS:
            del self.origins[next(iter(self.origins))]
        seen = {"role": element.role, "name": element.name, "text": element.text}
        return {**element.states, **seen, "id": element.id, "page": self.number}


def _is_like(one: Element | None, other: Element | None) -> bool:
    """The same role and name, within the same."""
    while one and other and (one.role, one.name) == (other.role, other.name):
        one, other = one.parent, other.parent
    return one is None and other is None


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()
