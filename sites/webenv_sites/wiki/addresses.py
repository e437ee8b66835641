"""Where the wiki's pages are."""

from urllib.parse import quote

HOST = "wiki.test"
ORIGIN = f"http://{HOST}"


def page_path(section: str, title: str) -> str:
    return f"/{section}/{quote(title.replace(' ', '_'), safe='(),')}"


def article_path(title: str) -> str:
    return page_path("wiki", title)


def title_in(segment: str) -> str:
    """The title that the end of a path stands for."""
    return " ".join(segment.replace("_", " ").split())
