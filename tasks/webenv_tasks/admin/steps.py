"""Moves in the back office, and what its grids say."""

from collections.abc import Iterable

from webenv.solution import Page, Steps, containing
from webenv_tasks.kit import Period, Values, enter, press, read_table


def go_to(page: Page, section: str) -> Steps:
    yield page.click("link", section, within=page.find("navigation", "Main"))


def search(page: Page, section: str, words: str) -> Steps:
    yield from go_to(page, section)
    yield page.type("textbox", containing("Search "), text=words, enter=True)


def narrow(page: Page, values: Values) -> Steps:
    yield page.click("DisclosureTriangle", "Filters")
    yield from enter(page, values)
    yield page.click("button", "Apply filters")


def open_list(page: Page, section: str, values: Values) -> Steps:
    yield from go_to(page, section)
    yield from narrow(page, values)


def dates(lead: str, period: Period) -> Values:
    return {f"{lead} from": period.first, f"{lead} to": period.last}


def sort_by(page: Page, table: str, column: str, direction: str = "descending") -> Steps:
    while True:
        heading = page.find("link", column, within=page.find("table", table))
        if heading.parent and heading.parent.states.get("sort") == direction:
            return
        yield page.click(heading)


def run_report(page: Page, title: str, period: Period, values: Values | None = None) -> Steps:
    yield from go_to(page, "Reports")
    yield page.click("link", f"{title} report")
    yield from enter(page, {"From": period.first, "To": period.last, **(values or {})})
    yield page.click("button", "Show report")


def report_rows(page: Page, title: str) -> list[dict[str, str]]:
    """Without the last row, which sums the others."""
    return read_table(page, title)[:-1]


def answer_count(page: Page) -> Steps:
    found = page.find("status", containing(" found")).name
    yield page.answer(found.split()[0], evidence=[found])


def act_on(page: Page, action: str, rows: Iterable[object] | None = None) -> Steps:
    """Take a bulk action on rows that are known by their first column, or else on all of the page."""
    for name in ["all"] if rows is None else rows:
        yield page.click("checkbox", f"Select {name}")
    yield from press(page, action)
