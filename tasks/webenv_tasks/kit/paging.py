"""Steps through a list that has several pages. `onward` is the name of the link to the next one."""

from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from webenv.actions import Action
from webenv.solution import Finder, Name, Page

T = TypeVar("T")


def find_in_pages(page: Page, role: str, name: Name, *, onward: str = "Next") -> Finder:
    """Turn pages until an element shows: `link = yield from find_in_pages(page, "link", order.number)`."""
    while not page.has(role, name) and page.has("link", onward):
        yield page.click("link", onward)
    return page.find(role, name)


def read_pages(
    page: Page, read: Callable[[Page], Iterable[T]], *, onward: str = "Next"
) -> Generator[Action, None, list[T]]:
    """All that `read` finds on this page and the later ones: `rows = yield from read_pages(page, order_rows)`."""
    found = list(read(page))
    while page.has("link", onward):
        yield page.click("link", onward)
        found += read(page)
    return found
