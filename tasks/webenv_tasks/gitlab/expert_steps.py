"""Moves that the expert templates' solutions share. Each starts on any page of the project."""

from collections.abc import Sequence

from webenv.solution import Page, Steps
from webenv.world import Row
from webenv_tasks.gitlab import steps, ticket_steps


def open_list(page: Page, section: str = "Issues") -> Steps:
    """The open issues or merge requests, with no filter."""
    if not page.url.endswith(f"/-/{section.lower().replace(' ', '_')}"):
        yield from steps.open_section(page, section)


def visit(page: Page, ticket: Row, section: str = "Issues") -> Steps:
    """An open issue or merge request on the first page of its list."""
    yield from open_list(page, section)
    yield from ticket_steps.open_ticket(page, ticket.number)


def edit_together(page: Page, issues: Sequence[Row], field: str, option: str) -> Steps:
    yield from open_list(page)
    yield from ticket_steps.edit_in_bulk(page, issues, field, option)


def toggle_assignees(page: Page, issue: Row, people: Sequence[Row]) -> Steps:
    yield from visit(page, issue)
    yield from ticket_steps.set_in_sidebar(page, "assignees", *(steps.called(person.name) for person in people))


def set_milestone(page: Page, title: str) -> Steps:
    """From the page of an issue or a merge request."""
    yield page.click("button", "Edit milestone")
    yield page.select("Milestone", title)
    yield page.click("button", "Save milestone")
