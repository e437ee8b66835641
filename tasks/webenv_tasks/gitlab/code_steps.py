"""Moves in a repository: its history, its files and the editor."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from webenv.solution import Page, Steps
from webenv.world import Row
from webenv_tasks.gitlab.steps import open_project
from webenv_tasks.kit import Period, read_options


class Identity(NamedTuple):
    """A row of the page of contributors. Without an account, `name` and `username` are empty."""

    author: str
    email: str
    name: str
    username: str
    commits: int


class Contributor(NamedTuple):
    """An account, with the address that most of its commits carry."""

    name: str
    username: str
    email: str
    commits: int


def read_identities(page: Page) -> list[Identity]:
    """Most commits first."""
    found = []
    for author, email, account, commits, *_ in (row.cells for row in page.all("row")[1:]):
        name, _, username = account.removeprefix("No account").partition("@")
        found.append(Identity(author, email, name.strip(), username, int(commits.split()[0])))
    return found


def read_contributors(page: Page) -> list[Contributor]:
    """Most commits first, with those of an account's addresses added up."""
    by_account = defaultdict(list)
    for identity in read_identities(page):
        by_account[identity.username].append(identity)
    found = [
        Contributor(own[0].name, username, own[0].email, sum(each.commits for each in own))
        for username, own in by_account.items()
        if username
    ]
    return sorted(found, key=lambda contributor: -contributor.commits)


def changed_paths(page: Page) -> list[str]:
    """Those on a commit's page."""
    return [summary.name.split()[0] for summary in page.all("DisclosureTriangle")]


def filter_commits(page: Page, email: str, period: Period | None) -> Steps:
    options = yield from read_options(page, "Author")
    yield page.select("Author", next(option for option in options if option.endswith(f"({email})")))
    if period and "since=" not in page.url:
        yield page.fill("From", str(period.first))
        yield page.fill("To", str(period.last))
    yield page.click("button", "Apply")


def commits_found(page: Page) -> str:
    """Such as `12 commits found in main`."""
    return page.find(None, re.compile(r"^\d+ commits? found in ")).name


def open_file(page: Page, project: Row, name: str) -> Steps:
    """One at the top of the main branch."""
    yield from open_project(page, project)
    yield page.click("link", name, within=page.find("table", "Files"))


def edit_file(page: Page, path: str) -> Steps:
    """From the top folder of a branch."""
    for name in path.split("/"):
        yield page.click("link", name, within=page.find("table", "Files"))
    yield page.click("link", "Edit")


def editor_text(page: Page) -> str:
    return str(page.find("textbox", "File content").states["value"])


def edited(page: Page, edit: Callable[[str], str], given: Iterable[str] = ()) -> str:
    """The editor's text after an edit within its lines. `given` is what the edit takes from the goal."""
    before = editor_text(page)
    after = edit(before)
    for old, new in zip(before.splitlines(), after.splitlines(), strict=True):
        if old != new:
            page.worked_out(new.strip(), evidence=[old, *given])
    return after


def start_file(page: Page, path: str) -> Steps:
    yield page.click("link", "New file")
    yield page.fill("File name", path)


def commit(page: Page, content: str | None = None, new_branch: str = "", message: str = "") -> Steps:
    if content is not None:
        yield page.fill("File content", content)
    if new_branch:
        yield page.fill("Target branch", new_branch)
    if message:
        yield page.fill("Commit message", message)
    yield page.click("button", "Commit changes")


def create_branch(page: Page, name: str) -> Steps:
    yield page.click("link", "New branch")
    yield page.fill("Branch name", name)
    yield page.click("button", "Create branch")


def create_folder(page: Page, name: str) -> Steps:
    yield page.click("link", "New directory")
    yield page.fill("Directory name", name)
    yield from commit(page)
