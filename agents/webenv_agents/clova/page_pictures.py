"""A page's pictures, each with the link and the words that go with it."""

from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image

from webenv.observation import Element
from webenv_agents.pal.page import Page

_CARDS = ("article", "listitem", "row", "cell", "link")


@dataclass(frozen=True)
class PagePicture:
    image: Image.Image
    element: Element | None
    link: Element | None
    """The first of the card or row that it is in."""

    @property
    def label(self) -> str:
        own, linked = (each.name if each else "" for each in (self.element, self.link))
        return own if linked in own else f"{own} {linked}".strip()


def pictures_on(page: Page) -> Iterator[PagePicture]:
    elements = {element.id: element for element in page.elements}
    for id, pixels in page.observation.get("pictures", ()):
        element = elements.get(id)
        yield PagePicture(Image.fromarray(pixels), element, element and _link(element))


def _link(element: Element) -> Element | None:
    card = element if element.role == "link" else element.parent
    around = (card, *card.descendants()) if card and card.role in _CARDS else ()
    return next((each for each in around if each.role == "link"), None)
