"""Moves on the mail site, and what its pages say."""

import re
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass

from webenv.actions import Action, GoBack
from webenv.observation import Element
from webenv.solution import Page, SolutionError, Steps, containing
from webenv_sites.mail.parties import Party
from webenv_tasks.kit import read_table

_HEADING = re.compile(r"(.*?) ?<(.+)>")


@dataclass(frozen=True)
class Shown:
    """A message as its thread showed it. `text` has its date, recipients, body and files."""

    subject: str
    sender: Party
    text: str


def search(page: Page, query: str, *facts: object) -> Steps:
    """A query with operators names the facts that it was made from."""
    yield page.type("searchbox", "Search mail", text=page.worked_out(query, evidence=facts or [query]), enter=True)


def search_from(page: Page, name: str) -> Steps:
    yield from search(page, f'from:"{name}"', name)


def read_lines(page: Page) -> list[Element]:
    """The threads of a list's page, less those that only come near a search's words."""
    lines = (line for region in page.all("region", "Conversations") for line in page.all("article", within=region))
    return [line for line in lines if "Near match" not in line.text]


def subject_of(page: Page, line: Element) -> str:
    return page.find("link", within=line).name


def line_of(page: Page, subject: str) -> Element:
    for line in read_lines(page):
        if subject_of(page, line) == subject:
            return line
    raise SolutionError(f"{page.url} lists no conversation {subject!r}")


def open_thread(page: Page, subject: str) -> Steps:
    """From a list that shows it."""
    yield page.click("link", within=line_of(page, subject))


def read_messages(page: Page) -> list[Shown]:
    """Those of the open thread."""
    subject = page.find("heading").name
    shown = []
    for article in page.all("article"):
        heading = _HEADING.fullmatch(page.find("heading", within=article).name)
        assert heading
        shown.append(Shown(subject, Party(heading[1], heading[2]), " ".join(article.text.split())))
    return shown


def read_listed(
    page: Page, is_wanted: Callable[[Element], object] = lambda line: True
) -> Generator[Action, None, list[Shown]]:
    """Open the threads of a list in turn, from the bottom up, and come back. Returns all their messages."""
    messages = []
    for index in reversed([index for index, line in enumerate(read_lines(page)) if is_wanted(line)]):
        yield page.click("link", within=read_lines(page)[index])
        messages += read_messages(page)
        yield GoBack()
    return messages


def message_with(page: Page, words: str) -> Element:
    """The first message of the open thread that has these words, such as the name of a file."""
    for article in page.all("article"):
        if " ".join(words.split()) in " ".join(article.text.split()):
            return article
    raise SolutionError(f"No message at {page.url} has {words!r}")


def open_attachment(page: Page, name: str) -> Steps:
    yield page.click("link", name, within=message_with(page, name))


def read_last_table(page: Page) -> Generator[Action, None, list[dict[str, str]]]:
    """The rows of the last CSV file of the open thread. It comes back to the thread."""
    yield page.click(page.all("link", re.compile(r"^[^:]*\.csv$"), within=page.find("main"))[-1])
    rows = read_table(page, "Contents")
    yield GoBack()
    return rows


def download_attachment(page: Page, name: str) -> Steps:
    """Afterwards `Upload` takes its name."""
    yield page.click("link", f"Download: {name}", within=message_with(page, name))


def reply(page: Page, text: str) -> Steps:
    """With the box under the open thread, which answers whoever wrote last."""
    yield page.fill(containing("Reply to "), text)
    yield page.click("button", "Send reply")


def reply_in_full(page: Page, text: str, *, to_all: bool = False) -> Steps:
    """On a page of its own, to the last message of the open thread."""
    yield page.click("link", "Reply all" if to_all else "Reply", within=page.all("article")[-1])
    yield page.fill("Message", text)
    yield page.click("button", "Send")


def choose_recipient(page: Page, field: str, name: str) -> Steps:
    """Type a contact's name into To or Cc, and choose them from the suggestions."""
    yield page.type("combobox", field, text=name)
    yield page.click("option", containing(f"{name} <"), within=page.find("listbox", "Suggestions"))


def begin_forward(page: Page, message: Element) -> Steps:
    yield page.click("link", "Forward", within=message)


def forward(page: Page, message: Element, address: str) -> Steps:
    """A message of the open thread, with its files."""
    yield from begin_forward(page, message)
    yield page.type("combobox", "To", text=address)
    yield page.click("button", "Send")


def tick(page: Page, subjects: Iterable[str]) -> Steps:
    for subject in subjects:
        yield page.click("checkbox", within=line_of(page, subject))


def move_to(page: Page, folder: str) -> Steps:
    """The ticked threads, or the open one."""
    yield page.select("Move to", folder)


def add_label(page: Page, label: str) -> Steps:
    """To the ticked threads, or the open one."""
    yield page.select("Add label", label)


def create_folder(page: Page, name: str) -> Steps:
    yield page.click("link", re.compile("^Folders$", re.IGNORECASE), within=page.find("navigation", "Mailbox"))
    yield page.fill("Folder name", name)
    yield page.click("button", "Create folder")


def subjects_with(messages: Sequence[Shown], words: str) -> list[str]:
    """The subjects of the threads in which these words were read."""
    return list(dict.fromkeys(message.subject for message in messages if " ".join(words.split()) in message.text))
