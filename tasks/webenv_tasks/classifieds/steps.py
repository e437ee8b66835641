"""Moves on the classifieds site, and what its pages say."""

import re
from datetime import date

from webenv.actions import Action
from webenv.observation import Element
from webenv.solution import Page, Solution, Steps, containing
from webenv.world import Row
from webenv_tasks.classifieds.records import Shelf
from webenv_tasks.kit import StepsTo, find_in_pages, read_day

_PRICE = re.compile(r"\$[\d,]+(?:\.\d\d)?")
_PHONE = re.compile(r"^\(555\) ")
_EMAIL_LABEL = "Email: "


def open_category(page: Page, name: str) -> Steps:
    """From the home page."""
    yield page.click("link", name, within=page.find("navigation", "Categories"))


def open_shelf(page: Page, shelf: Shelf) -> Steps:
    """From the home page."""
    yield from open_category(page, shelf.goods.category)
    if page.has("button", "Filters"):
        yield page.click("button", "Filters")
    yield _choose_place(page, shelf)


def open_shelf_as_gallery(page: Page, shelf: Shelf) -> Steps:
    """Through the menu of departments, from the home page, which shows the department of each category."""
    yield page.hover("link", page.worked_out(shelf.goods.department, evidence=[shelf.goods.category]))
    yield page.click("link", shelf.goods.category, within=page.find("navigation", "Departments"))
    yield _choose_place(page, shelf)
    yield page.click("link", "Gallery")


def _choose_place(page: Page, shelf: Shelf) -> Action:
    return page.select("City" if shelf.is_city else "Region", shelf.place)


def open_from_shelf(page: Page, shelf: Shelf, listing: Row) -> Steps:
    yield from open_shelf(page, shelf)
    yield page.click("link", listing.title)


def opening(shelf: Shelf, listing: Row) -> Solution:
    return lambda page: open_from_shelf(page, shelf, listing)


def finding_nothing(shelf: Shelf) -> Solution:
    """Looks through the shelf, and says that it cannot be done."""

    def solve(page: Page) -> Steps:
        yield from open_shelf(page, shelf)
        yield page.give_up(evidence=[listing.title for listing in shelf.listings])

    return solve


def open_by_title(page: Page, title: str) -> Steps:
    yield page.type("combobox", "Search listings", text=title, enter=True)
    yield page.click((yield from find_in_pages(page, "link", title)))


def read_cards(page: Page) -> list[Element]:
    return page.all("article", within=page.find("region", "Listings"))


def card_of(page: Page, listing: Row) -> Element:
    return next(card for card in read_cards(page) if page.has("link", listing.title, within=card))


def read_card_facts(page: Page, card: Element) -> str:
    """The line with its condition, place, day and number of comments."""
    return page.find("StaticText", containing(" · "), within=card).name


def read_published(page: Page, card: Element) -> date:
    return read_day(read_card_facts(page, card))


def read_price(page: Page, card: Element) -> str:
    return page.find("StaticText", _PRICE, within=card).name.split()[0]


def read_email(page: Page) -> str:
    """From a listing's page."""
    return page.find("StaticText", re.compile(f"^{_EMAIL_LABEL}")).name.removeprefix(_EMAIL_LABEL)


def read_phone(page: Page) -> StepsTo[str]:
    """From a listing's or a seller's page."""
    yield page.click(page.find(None, "Show phone number"))
    return page.find("StaticText", _PHONE).name
