"""Walks a site as a visitor would, for any site's tests."""

import re
from collections import Counter, deque
from urllib.parse import parse_qs, urldefrag, urlencode, urljoin, urlsplit

from support.site_client import Client

BAD_VALUES = (
    "",
    "x" * 6000,
    "\0",
    "-1",
    "9" * 30,
    "1e999",
    "²",
    "\"'><script>alert(1)</script>",
    "%s{0}{{7*7}}\\ OR (*",
)


def page_kind(url):
    """What pages of one kind have in common: the host, the first segment, the depth and a last plain word."""
    parts = urlsplit(url)
    first, *rest = parts.path.strip("/").split("/")
    return parts.netloc, first, len(rest), rest[-1] if rest and re.fullmatch("[a-z]+", rest[-1]) else ""


def crawl(client: Client, *starts: str, per_kind: int = 2, kind=page_kind):
    """Follow links, frames, pictures and assets, a few of each kind, and return the pages by URL.

    It fails on a dead link, on an error, on a repeated id and on a control without a name.
    """
    queue = deque((urljoin(client.site.url, start), "the start") for start in starts or ["/"])
    seen, visits, pages = {url for url, _ in queue}, Counter(), {}
    while queue:
        url, source = queue.popleft()
        reply = client.get(url)
        assert reply.status == 200, f"{url}, linked from {source}, gave {reply.status}"
        if not reply.headers["content-type"].startswith("text/html"):
            continue
        pages[url] = reply
        _check_markup(reply)
        for element in reply.page.select("[href], [src]"):
            target = urldefrag(urljoin(reply.url, element.get("href") or element["src"])).url
            if urlsplit(target).netloc in client.site.hosts and target not in seen:
                seen.add(target)
                variety = (kind(target), *sorted(parse_qs(urlsplit(target).query)))
                visits[variety] += 1
                if visits[variety] <= per_kind:
                    queue.append((target, url))
    return pages


def _check_markup(reply):
    page = reply.page
    repeated = [name for name, count in Counter(tag["id"] for tag in page.select("[id]")).items() if count > 1]
    assert not repeated, f"{reply.url} repeats the ids {repeated}"
    labelled = {label["for"] for label in page.select("label[for]")}
    for control in page.select("a, button, select, textarea, input:not([type=hidden])"):
        has_text = control.name in ("a", "button") and control.get_text().strip()
        is_named = (
            has_text or control.get("aria-label") or control.get("id") in labelled or control.find_parent("label")
        )
        assert is_named, f"{reply.url} has a control without a name: {control}"


def submit_bad_values(client: Client, pages, *, kind=page_kind):
    """Send every form of these pages each bad value in all its fields. Returns how many forms there were.

    No answer may be a server error or hold the value as markup, and a refused form must write nothing.
    The world must be recording.
    """
    forms = {}
    for reply in pages.values():
        for form in reply.page.select("form[action]"):
            target = urljoin(reply.url, form["action"])
            names = {control["name"] for control in form.select("[name]")} - {"csrf"}
            forms.setdefault((form.get("method"), kind(target), *sorted(names)), (target, names))
    for (method, *_), (target, names) in forms.items():
        for value in BAD_VALUES:
            client.world.take_writes()
            fields = dict.fromkeys(sorted(names), value)
            if method == "post":
                reply = client.post(target, fields, follow=False)
            else:
                reply = client.get(f"{target}?{urlencode(fields)}")
            assert reply.status < 500 and b"<script>alert" not in reply.body, f"{target} with {value[:40]!r}"
            assert reply.status < 400 or not client.world.take_writes(), f"{target} refused {value[:40]!r} but wrote"
    return len(forms)
