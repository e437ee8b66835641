"""Moves in the back office, and what its grids say."""

from collections.abc import Callable, Mapping

from webenv.observation import Element
from webenv.solution import Page, Steps, containing
from webenv_tasks.kit import Period, Values, enter, press, read_table

Cells = Mapping[str, str]
"""A row of a table as the page shows it, by its columns' names."""
RowTest = Callable[[Cells], object]


def having(**cells: str) -> RowTest:
    """The test that a row shows these texts: `having(Status="Pending")`."""
    return lambda row: all(row[column] == text for column, text in cells.items())


def rows_where(page: Page, is_meant: RowTest, table: str | None = None) -> list[Element]:
    """The rows that pass a test. A list has only one table, so that needs no name."""
    rows = [row for found in page.all("table", table)[:1] for row in page.all("row", within=found)]
    return [row for row in rows[1:] if is_meant(dict(zip(rows[0].cells, row.cells, strict=False)))]


def open_row(page: Page, is_meant: RowTest) -> Steps:
    """Follow the link of the first row in a list that passes a test."""
    yield page.click("link", within=rows_where(page, is_meant)[0])


def go_to(page: Page, section: str, *, searching: bool = False) -> Steps:
    """A list opens with the filters that it was left with. They are cleared, but for words that a search replaces."""
    yield page.click("link", section, within=page.find("navigation", "Main"))
    kept = page.all("link", containing("Remove filter "))
    if any(not (searching and link.name.startswith("Remove filter Search:")) for link in kept):
        yield page.click("link", "Clear all")


def search(page: Page, section: str, words: str) -> Steps:
    yield from go_to(page, section, searching=True)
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


def act_on(page: Page, action: str, is_meant: RowTest | None = None) -> Steps:
    """Take a bulk action on the rows that pass a test, or else on all of the page."""
    if is_meant is None:
        yield page.click("checkbox", "Select all")
    else:
        for place in range(len(rows_where(page, is_meant))):
            yield page.click("checkbox", within=rows_where(page, is_meant)[place])
    yield from press(page, action)


def read_address(page: Page, heading: str) -> tuple[str, str, str]:
    """The name, the address on one line and the phone number that the back office shows under a heading."""
    name, street, town, phone, *_ = page.all("StaticText", within=page.find("region", containing(heading)))
    return name.name, f"{street.name}, {town.name}", phone.name
