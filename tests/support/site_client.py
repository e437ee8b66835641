"""A browser without a browser: requests go straight to a site's ASGI app, with cookies, redirects and forms."""

import json
from dataclasses import dataclass
from functools import cached_property
from http.cookies import SimpleCookie
from urllib.parse import unquote, urlencode, urljoin, urlsplit

from bs4 import BeautifulSoup

from webenv.site import Site
from webenv.world import World


def _words(element):
    return " ".join(element.get_text(" ").split())


@dataclass
class Reply:
    url: str
    status: int
    headers: dict[str, str]
    body: bytes

    @cached_property
    def page(self):
        return BeautifulSoup(self.body.decode(), "html.parser")

    @property
    def address(self):
        """The path and query, after any redirects."""
        return urlsplit(self.url)._replace(scheme="", netloc="", fragment="").geturl()

    @property
    def text(self):
        return _words(self.page.body)

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def toasts(self):
        return self.texts(".toast")

    @property
    def errors(self):
        """The messages beside fields, by the fields' names."""
        return {note["id"].removesuffix("-note"): _words(note) for note in self.page.select(".field-error[id]")}

    def texts(self, selector):
        return [_words(element) for element in self.page.select(selector)]


class Client:
    """One visitor to a site in a world, signed in if a user is named. `last` is the page that they are on."""

    def __init__(self, site: Site, world: World, user: str | None = None):
        self.site, self.world = site, world
        self.cookies = {site.hosts[0]: dict(site.sign_in(world, user))} if user else {}
        self.last = None

    def get(self, address, **options):
        return self.request("GET", address, **options)

    def post(self, address, fields=None, **options):
        """Post these fields and a valid CSRF token, whether or not a page has such a form."""
        token = (self.last or self.get("/")).page.select_one("[name=csrf]") or self.get("/").page.select_one(
            "[name=csrf]"
        )
        return self._send_form(address, {"csrf": token["value"], **(fields or {})}, **options)

    def press(self, name, fields=None, /, **more_fields):
        """Press the last page's button of this name, with its form as it stands but for the fields given.

        A checkbox takes True or False, and a file field a pair of name and bytes.
        """
        page = self.last.page
        named = [button for button in page.select("button") if (button.get("aria-label") or _words(button)) == name]
        assert named, f"No button {name!r} at {self.last.url}"
        button = named[0]
        form = page.find("form", id=button["form"]) if button.has_attr("form") else button.find_parent("form")
        given = {**(fields or {}), **more_fields}
        unknown = set(given) - {control["name"] for control in form.select("[name]")}
        assert not unknown, f"The form of {name!r} has no field {sorted(unknown)}"
        values = _values(form) | ({button["name"]: button["value"]} if button.has_attr("name") else {}) | given
        target = urljoin(self.last.url, button.get("formaction") or form["action"])
        if form.get("method") == "post":
            return self._send_form(target, values)
        return self.get(f"{target.partition('?')[0]}?{urlencode(_pairs(values))}")

    def request(self, method, address, body=b"", headers=None, *, follow=True):
        url = urljoin(self.site.url, address)
        reply = self._exchange(method, url, body, headers or {})
        for _ in range(10):
            if not (follow and "location" in reply.headers):
                if reply.headers.get("content-type", "").startswith("text/html"):
                    self.last = reply
                return reply
            reply = self._exchange("GET", urljoin(reply.url, reply.headers["location"]), b"", {})
        raise AssertionError(f"{url} redirects without end")

    def _send_form(self, address, values, headers=None, **options):
        pairs = _pairs(values)
        if any(isinstance(value, tuple) for _, value in pairs):
            body, kind = _multipart(pairs), "multipart/form-data; boundary=edge"
        else:
            body, kind = urlencode(pairs).encode(), "application/x-www-form-urlencoded"
        return self.request("POST", address, body, {"content-type": kind, **(headers or {})}, **options)

    def _exchange(self, method, url, body, headers):
        parts = urlsplit(url)
        assert parts.netloc in self.site.hosts, f"{url} is not on this site"
        jar = self.cookies.setdefault(parts.netloc, {})
        cookie = "; ".join(f"{name}={value}" for name, value in jar.items())
        headers = {"host": parts.netloc, "cookie": cookie, "referer": self.last.url if self.last else "", **headers}
        scope = {
            "type": "http",
            "method": method,
            "scheme": "http",
            "path": unquote(parts.path) or "/",
            "query_string": parts.query.encode(),
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
            "world": self.world,
        }
        start, *chunks = _call(self.site.app, scope, body)
        received = {name.decode(): value.decode() for name, value in start["headers"]}
        jar.update({name: morsel.value for name, morsel in SimpleCookie(received.get("set-cookie", "")).items()})
        return Reply(url, start["status"], received, b"".join(chunk["body"] for chunk in chunks))


def _call(app, scope, body):
    """Run the app with no event loop at all, which also proves that it waits for no thread or timer."""
    messages = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        messages.append(message)

    try:
        app(scope, receive, send).send(None)
    except StopIteration:
        return messages
    raise AssertionError("The app waited for something other than the request")


def _values(form):
    values = {}
    for control in form.select("input[name], select[name], textarea[name]"):
        if control.name == "select":
            value = (control.select_one("[selected]") or control.option)["value"]
        elif control.name == "textarea":
            value = control.get_text().replace("\n", "\r\n")
        elif control.get("type") in ("checkbox", "radio", "file") and not control.has_attr("checked"):
            continue
        else:
            value = control.get("value", "")
        values.setdefault(control["name"], []).append(value)
    return values


def _pairs(values):
    listed = (
        (name, item) for name, value in values.items() for item in (value if isinstance(value, list) else [value])
    )
    return [(name, "1" if item is True else item) for name, item in listed if item is not False]


def _multipart(pairs):
    body = b""
    for name, value in pairs:
        filename, content = (
            (f'; filename="{value[0]}"', value[1]) if isinstance(value, tuple) else ("", str(value).encode())
        )
        body += (
            f'--edge\r\nContent-Disposition: form-data; name="{name}"{filename}\r\n\r\n'.encode() + content + b"\r\n"
        )
    return body + b"--edge--\r\n"
