"""Moves in lists of products and of reviews, and what those say."""

import re
from collections.abc import Callable, Generator
from dataclasses import dataclass

from webenv.actions import Action
from webenv.observation import Element
from webenv.solution import Page, Steps, containing
from webenv.world import Row
from webenv_sites.kit import counted
from webenv_tasks.kit import find_in_pages, read_cents

CHEAPEST_FIRST, DEAREST_FIRST = "Price: low to high", "Price: high to low"


@dataclass(frozen=True)
class Card:
    link: Element
    name: str
    price: int
    rating: float
    review_count: int


def read_cards(page: Page) -> list[Card]:
    return [_card(page, article) for article in page.all("article", within=page.find("region", "Products"))]


def _card(page: Page, article: Element) -> Card:
    link, rated = page.find("link", within=article), re.search(r"([\d.]+) stars, (\d+) review", article.text)
    rating, review_count = (float(rated[1]), int(rated[2])) if rated else (0, 0)
    return Card(link, link.name, read_cents(article.text), rating, review_count)


def find_card(page: Page, wanted: Callable[[Card], object]) -> Generator[Action, None, Card]:
    """Turn pages until a card is wanted."""
    while not (found := [card for card in read_cards(page) if wanted(card)]):
        yield page.click("link", "Next")
    return found[0]


def search(page: Page, words: str) -> Steps:
    yield page.type("combobox", "Search products", text=words, enter=True)


def open_product(page: Page, name: str) -> Steps:
    yield from search(page, name)
    yield page.click((yield from find_in_pages(page, "link", name)))


def open_category(page: Page, category: Row) -> Steps:
    """Through its department's menu."""
    menu = page.find("navigation", "Departments")
    yield page.hover("link", category.department, within=menu)
    yield page.click("link", category.name, within=page.find("navigation", "Departments"))


def drill_down(page: Page, category: Row) -> Steps:
    """To a category through the pages of its department and its group, which a shopper can tell from its name."""
    yield page.click("link", page.worked_out(category.department, evidence=[category.name]))
    for name in (category.group, category.name):
        yield page.click("link", name, within=page.find("navigation", "Subcategories"))


def sort_by(page: Page, label: str) -> Steps:
    yield page.select("Sort by", label)


def narrow(page: Page, *values: str, least: int = 0, most: int = 0) -> Steps:
    """Apply the sidebar's filters. `values` are brands, sizes or colours, and the prices are in cents."""
    for label, cents in (("Min price", least), ("Max price", most)):
        if cents:
            yield page.fill(label, f"{cents / 100:.2f}")
    for value in values:
        yield page.click("checkbox", re.compile(rf"^{re.escape(value)} \(\d+\)$"))
    yield page.click("button", "Apply filters")


@dataclass(frozen=True)
class Review:
    title: str
    stars: int
    nickname: str


def read_reviews(page: Page) -> list[Review]:
    texts = (article.text for article in page.all("article"))
    found = (re.match(r"(.+?) (\d) out of 5 stars By (.+?) on \w{3} \d+, \d{4}", text) for text in texts)
    return [Review(each[1], int(each[2]), each[3]) for each in found if each]


def show_reviews_with(page: Page, stars: int) -> Steps:
    """From a product's page."""
    yield page.click("link", containing(f"{counted(stars, 'star')} ("))
