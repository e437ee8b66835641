"""Sends a solution's requests to its sites again, without a browser, so that one form can be filled in differently."""

import email
import email.policy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode, urlsplit

from urllib3 import encode_multipart_formdata

from webenv._support import loop
from webenv._support.asgi import Request, Response, call_app
from webenv.audit.html_forms import Form, Values, best_form, forms_in
from webenv.env.journal import JournalEntry
from webenv.events import let_happen
from webenv.outcome import LogEntry, Outcome
from webenv.task.instance import Instance
from webenv.world import World

_MULTIPART = b"multipart/form-data"
_PAGES_SEARCHED = 4
"""How many of the latest pages may hold the form that sent a request. Frames and parts of pages count too."""


@dataclass(frozen=True)
class SentRequest:
    """A request of the solution."""

    step: int
    request: Request
    form: Form | None = None
    page: str = ""
    """The URL of the page that had the form."""

    @property
    def url(self) -> str:
        return f"http://{self.request.host}{self.request.target.decode('latin-1')}"

    @property
    def values(self) -> dict[str, Values]:
        values: dict[str, Values] = {}
        for name, value in _fields(self.request):
            values[name] = [*values.get(name, ()), value]
        return values

    def with_values(self, changed: dict[str, Values]) -> "SentRequest":
        pairs = [(name, value) for name, values in (self.values | changed).items() for value in values]
        content_type = _content_type(self.request)
        if content_type.startswith(_MULTIPART):
            body, _ = encode_multipart_formdata(pairs, content_type.decode().partition("boundary=")[2])
        else:
            body = urlencode(pairs).encode()
        headers = [pair for pair in self.request.headers if pair[0] != b"content-length"]
        headers.append((b"content-length", str(len(body)).encode()))
        return replace(self, request=replace(self.request, headers=headers, body=body))


def sent_requests(entries: Sequence[JournalEntry]) -> Iterator[SentRequest]:
    """Every request of an episode's journal. A POST has its form, if a page had one."""
    for step, entry in enumerate(entries):
        for request in entry.requests:
            sending = SentRequest(step, request)
            if request.method == "POST":
                page, form = find_form(entries[:step], sending.url, sending.values)
                sending = replace(sending, form=form, page=page)
            yield sending


def find_form(entries: Sequence[JournalEntry], action: str, values: dict[str, Values]) -> tuple[str, Form | None]:
    """The latest form with this action, and the URL of its page."""
    pages = [(url, answer.body) for entry in entries for url, answer in entry.answers if b"<form" in answer.body]
    for url, html in reversed(pages[-_PAGES_SEARCHED:]):
        if form := best_form(forms_in(url, html), action, values):
            return url, form
    return "", None


class Resender:
    """A world that requests are sent to, with the log of what they wrote."""

    def __init__(self, instance: Instance, world: World, solved: Outcome, log: Sequence[LogEntry] = ()) -> None:
        self.world = world
        self.log = list(log)
        self._instance = instance
        self._start = instance.world
        self._solved = solved
        self._apps = {host: site.app for site in instance.sites for host in site.hosts}

    @contextmanager
    def fork(self) -> Iterator["Resender"]:
        with self.world.fork() as world:
            world.start_recording(self.world.changesets())
            fork = Resender(self._instance, world, self._solved, self.log)
            fork._start = self._start
            yield fork

    def send(self, sending: SentRequest) -> Response:
        while self.world.clock.steps < sending.step:
            self.world.clock.tick()
            self._let_events_happen(self.world.clock.steps)
        response = loop.run(call_app(self._apps[sending.request.host], self.world, sending.request))
        self.log.append(LogEntry(sending.step, self.world.take_writes()))
        return response

    def _let_events_happen(self, step: int) -> None:
        """At the steps at which they did for the solution."""
        if due := [event for event in self._instance.task.events if self._solved.events.get(event.name) == step]:
            self._start = let_happen(due, self.world, self._start)

    def refreshed(self, sending: SentRequest) -> SentRequest:
        """Give a request the hidden values that its form has in this world, such as the total at a checkout."""
        if sending.form is None:
            return sending
        address = urlsplit(sending.page)
        target = address._replace(scheme="", netloc="").geturl().encode()
        headers = [pair for pair in sending.request.headers if not pair[0].startswith(b"content-")]
        page = self.send(SentRequest(sending.step, Request(address.netloc, target, "GET", headers)))
        form = best_form(forms_in(sending.page, page.body), sending.url, sending.values) or sending.form
        changed = form.hidden.items() - sending.form.hidden.items()
        return sending.with_values({name: [value] for name, value in changed})

    def outcome(self) -> Outcome:
        """Return the solution's outcome, but with this world's rows."""
        questions = [entry for entry in self._solved.log if entry.question is not None]
        log = sorted([*questions, *(entry for entry in self.log if entry.writes)], key=lambda entry: entry.step)
        return replace(self._solved, after=self.world, changes=self.world.changes(), log=tuple(log))


def _content_type(request: Request) -> bytes:
    return dict(request.headers).get(b"content-type", b"")


def _fields(request: Request) -> Iterator[tuple[str, str | tuple[str, bytes]]]:
    content_type = _content_type(request)
    if not content_type.startswith(_MULTIPART):
        yield from parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True)
        return
    heading = b"content-type: " + content_type + b"\r\n\r\n"
    for part in email.message_from_bytes(heading + request.body, policy=email.policy.HTTP).iter_parts():
        name = str(part.get_param("name", header="content-disposition"))
        content = part.get_payload(decode=True)
        assert isinstance(content, bytes)
        filename = part.get_filename()
        yield name, content.decode() if filename is None else (filename, content)
