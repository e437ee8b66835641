"""Moves on the forum, and what its lists say. All of them work from any of its pages, unless they say where."""

import re
from collections.abc import Callable, Generator
from dataclasses import dataclass

from webenv.actions import Action, GoBack, Upload
from webenv.observation import Element
from webenv.solution import Page, Steps, containing
from webenv_tasks.forum.records import HOME

COMMENT_TIME = re.compile(r"^\w{3} \d+, \d{4}, ")
"""A comment's time is a link to its own page."""
_SCORE = re.compile(r"^-?[\d,]+ points?$")
_SUBSCRIBERS = re.compile(r"([\d,]+) subscriber")
_NOT_A_NAME = re.compile(r"^f/| ")


@dataclass(frozen=True)
class Entry:
    """A post or a comment, as a page shows it. `link` is its first: for a post, the title."""

    article: Element
    link: Element
    forum: str
    """Empty within a forum."""
    author: Element
    score: int
    score_text: str


def read_posts(page: Page) -> list[Entry]:
    return _entries(page, "Posts")


def read_comments(page: Page) -> list[Entry]:
    """Those of a thread, a profile or a search, less any that are gone."""
    return _entries(page, "Comments")


def _entries(page: Page, region: str) -> list[Entry]:
    entries = []
    for article in page.all("article", within=page.find("region", region)):
        if scores := page.all("StaticText", _SCORE, within=article):
            links = page.all("link", within=article)
            forum = next((link.name[2:] for link in links if link.name.startswith("f/")), "")
            author = next(link for link in links if not _NOT_A_NAME.search(link.name))
            score = scores[-1].name
            entries.append(Entry(article, links[0], forum, author, int(score.split()[0].replace(",", "")), score))
    return entries


def read_submitter(page: Page) -> str:
    """From a post's page."""
    return page.find("link", within=page.find("article")).name


def read_image_address(page: Page) -> str:
    """From a post's page."""
    return page.find("link", re.compile(f"^{HOME}/media/")).name


def read_moderators(page: Page) -> list[str]:
    """From any page of a forum."""
    return [link.name for link in page.find("navigation", "Moderators").children]


def read_forums(page: Page) -> dict[str, int]:
    """From the directory: each forum's number of subscribers, by a name such as `f/books`."""
    tiles = page.all("article", within=page.find("region", "Forums"))
    counts = {page.find("link", within=tile).name: _SUBSCRIBERS.findall(tile.text)[-1] for tile in tiles}
    return {name: int(count.replace(",", "")) for name, count in counts.items()}


def search(page: Page, words: str) -> Steps:
    yield page.type("searchbox", "Search Porchlight", text=words, enter=True)


def open_forum(page: Page, name: str) -> Steps:
    yield from search(page, f"f/{name}")
    yield page.click("link", f"f/{name}", within=page.find("navigation", "Matching forums"))


def open_member(page: Page, username: str) -> Steps:
    yield from search(page, username)
    yield page.click("link", username, within=page.find("navigation", "Matching members"))


def find_post(page: Page, fits: Callable[[Entry], object]) -> Generator[Action, None, Entry]:
    """Turn the pages of the open list until a post fits."""
    while not (found := [post for post in read_posts(page) if fits(post)]):
        yield page.click("link", "Next")
    return found[0]


def open_post(page: Page, title: str, forum: str = "") -> Steps:
    """Name the forum if several posts have the title."""
    yield from search(page, title)
    post = yield from find_post(page, lambda post: post.link.name == title and forum in ("", post.forum))
    yield page.click(post.link)


def follow_permalink(page: Page, words: str) -> Steps:
    """From a profile or a search, to the place in its thread of the first comment that has these words."""
    listed = next(comment for comment in read_comments(page) if words in comment.article.text)
    yield page.click("link", "Permalink", within=listed.article)


def own_name(page: Page) -> Element:
    """The header's link to one's profile, which follows those for a new post and for messages."""
    return page.all("link", within=page.find("navigation", "Account"))[2]


def open_own(page: Page, entry: str) -> Steps:
    """An entry of the menu under one's name."""
    yield page.hover(own_name(page))
    yield page.click("link", entry)


def visit_posts(page: Page, places: list[int], read: Callable[[Page], str]) -> Generator[Action, None, list[str]]:
    """Open these posts of the list in turn, and come back. With `lambda page: page.url`, it gathers their URLs."""
    found = []
    for place in places:
        yield page.click(read_posts(page)[place].link)
        found.append(read(page))
        yield GoBack()
    return found


def vote(page: Page, entry: Entry, value: int) -> Steps:
    """Leaves a vote that is already cast, since a second click would take it back."""
    arrow = page.find("button", "Upvote" if value > 0 else "Downvote", within=entry.article)
    if not arrow.states.get("pressed"):
        yield page.click(arrow)


def vote_on_all(page: Page, read: Callable[[Page], list[Entry]], value: int) -> Steps:
    """On everything that `read` finds on this page."""
    for place in range(len(read(page))):
        yield from vote(page, read(page)[place], value)


def pick(page: Page, label: str, name: str, option: str | re.Pattern[str] = "") -> Steps:
    """Type a name into a field that suggests, and take the suggestion."""
    yield page.type("combobox", label, text=name)
    yield page.click("option", option or name)


def submit_post(page: Page, forum: str | None, title: str, *, body: str = "", url: str = "", file: str = "") -> Steps:
    """It ends on the new post's page. With None for the forum, the post goes to the one that is open."""
    yield page.click("link", "New post")
    if forum:
        yield from pick(page, "Forum", forum, containing(f"f/{forum}:"))
    yield from send_post(page, title, body=body, url=url, file=file)


def send_post(page: Page, title: str, *, body: str = "", url: str = "", file: str = "") -> Steps:
    """From the form for a new post, once it has its forum."""
    for label, text in (("Title", title), ("Text", body), ("Link", url)):
        if text:
            yield page.fill(label, text)
    if file:
        yield Upload(page.find("button", "Image").id, file)
    yield page.click("button", "Submit post")


def write_comment(page: Page, text: str) -> Steps:
    """From a post's page."""
    yield page.fill("Your comment", text)
    yield page.click("button", "Post comment")


def write_reply(page: Page, text: str) -> Steps:
    """From a comment's own page."""
    yield page.fill("Your reply", text)
    yield page.click("button", "Post reply")


def write_message(page: Page, text: str) -> Steps:
    yield page.fill("Message", text)
    yield page.click("button", "Send")


def message_from_profile(page: Page, text: str) -> Steps:
    yield page.click("link", "Send a message")
    yield from write_message(page, text)


def message_from_inbox(page: Page, username: str, text: str) -> Steps:
    yield page.click("link", containing("Messages"))
    yield page.click("link", "New message")
    yield from pick(page, "To", username)
    yield from write_message(page, text)


def ban_member(page: Page, username: str, reason: str, last_day: str = "") -> Steps:
    """From a forum's list of bans. The name comes last, since its suggestions may cover the other fields."""
    yield page.fill("Reason", reason)
    if last_day:
        yield page.fill("Last day", last_day)
    yield page.type("combobox", "Username", text=username, enter=True)


def append_line(page: Page, label: str, line: str, *, keep: bool = True) -> Action:
    """Typing replaces a field's content, so what it holds is typed again."""
    present = page.find("textbox", label).states["value"]
    return page.fill(label, f"{present}\n\n{line}" if keep else line)
