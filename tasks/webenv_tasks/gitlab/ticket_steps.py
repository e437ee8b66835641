"""Moves in the lists and on the pages of issues and merge requests."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from webenv.observation import Element
from webenv.solution import Name, Page, Steps
from webenv.world import Row
from webenv_tasks.gitlab.steps import open_project, open_section
from webenv_tasks.kit import find_in_pages, shown_text

STATES = {"opened": "Open", "merged": "Merged", "closed": "Closed", "all": "All"}
_MY_LISTS = {"reviewer": "Waiting for my review", "author": "Created by me"}


def state_tab(page: Page, state: str) -> Element:
    """Its name ends with how many match."""
    return page.find("link", re.compile(f"^{STATES[state]} "), within=page.find("navigation", "States"))


def filter_tickets(page: Page, state: str = "opened", *, sort: str = "", label: str = "", **typed: str) -> Steps:
    """`typed` may hold `search`, `author`, `assignee` and `reviewer`."""
    if state != "opened":
        yield page.click(state_tab(page, state))
    if label:
        yield page.select("Label", label)
    for name, text in typed.items():
        box = ("textbox", "Search issues") if name == "search" else ("combobox", name.capitalize())
        yield page.type(*box, text=text, enter=True)
    if label and not typed:
        yield page.click("button", "Apply")
    if sort:
        yield page.select("Sort by", sort)


def list_mine(page: Page, link: str, part: str) -> Steps:
    """The open issues or merge requests, in all projects, of which the user is assignee, reviewer or author."""
    yield page.click("link", link)
    if part in _MY_LISTS:
        yield page.click("link", _MY_LISTS[part])


def ticket_links(page: Page) -> list[Element]:
    return [page.find("link", within=article) for article in page.all("article")]


class Listed(NamedTuple):
    """An issue or a merge request in a project's list."""

    number: int
    title: str


def read_tickets(page: Page) -> list[Listed]:
    numbers = (re.findall(r"[#!](\d+) · created", article.text)[0] for article in page.all("article"))
    return [Listed(int(number), link.name) for number, link in zip(numbers, ticket_links(page), strict=True)]


def open_ticket(page: Page, number: int) -> Steps:
    """From the page of a list that has it."""
    place = [ticket.number for ticket in read_tickets(page)].index(number)
    yield page.click(ticket_links(page)[place])


def ticket_state(page: Page) -> str:
    """The badge under an issue's title."""
    return page.find("StaticText", re.compile("^(Open|Closed)$")).name


def start_issue(page: Page, title: str) -> Steps:
    yield from open_section(page, "Issues")
    yield page.click("link", "New issue")
    yield page.fill("Title", title)


def file_issue(page: Page, title: str, description: str) -> Steps:
    yield from start_issue(page, title)
    yield page.fill("Description", description)
    yield page.click("button", "Create issue")


def set_in_sidebar(page: Page, part: str, *toggled: Name) -> Steps:
    """`part` is `assignees`, `reviewers` or `labels`."""
    yield page.click("button", f"Edit {part}")
    for option in toggled:
        yield page.click("checkbox", option)
    yield page.click("button", f"Save {part}")


def edit_in_bulk(page: Page, issues: Sequence[Row | Listed], field: str, option: str) -> Steps:
    yield page.click("DisclosureTriangle", "Bulk edit")
    for issue in issues:
        yield page.click("checkbox", f"Select #{issue.number}")
    yield page.select(field, option)
    yield page.click("button", "Update selected")


def start_merge_request(page: Page, source: str, target: str) -> Steps:
    yield page.click("link", "New merge request")
    yield page.select("Source branch", source)
    yield page.select("Target branch", target)
    yield page.click("button", "Compare branches and continue")


def open_merge_request(page: Page, project: Row, request: Row) -> Steps:
    yield from open_project(page, project, "Merge requests")
    yield page.click((yield from find_in_pages(page, "link", request.title)))


def open_issue(page: Page, project: Row, title: str, state: str = "opened") -> Steps:
    yield from open_project(page, project, "Issues")
    yield from filter_tickets(page, state)
    yield page.click((yield from find_in_pages(page, "link", title)))


def timeline(page: Page) -> list[Element]:
    """All that an issue's or a merge request's activity holds, oldest first."""
    return page.all(None, within=page.find("region", "Activity"))


def author_spoke_last(page: Page) -> bool:
    return "· Author" in page.all("article", within=page.find("region", "Activity"))[-1].text


def author_mention(page: Page) -> str:
    """The `@username` of whoever opened the issue or the merge request."""
    return str(re.findall(r" created .*? by .*?(@[\w.-]+)", shown_text(page))[0])


def comment(page: Page, text: str) -> Steps:
    yield page.fill("Add a comment", text)
    yield page.click("button", "Comment")


def comment_on_line(page: Page, sign: str, text: str, path: str = "") -> Steps:
    """On the first line with this sign, `+` or `-`, in the changes to a file or else in all of them."""
    yield page.click("link", "Changes")
    start = page.elements.index(page.find("DisclosureTriangle", re.compile(f"^{re.escape(path)}")))
    yield page.click(next(each for each in page.elements[start:] if re.match(rf"\d+ \{sign}", each.name)))
    yield page.fill("Comment on this line", text)
    yield page.click("button", "Start thread")
