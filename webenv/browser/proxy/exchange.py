"""One HTTP request from the browser, and the means to answer it."""

import asyncio
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import h11

from webenv.browser.proxy.origin import Origin

Headers = list[tuple[bytes, bytes]]
_HOP_BY_HOP = {b"connection", b"proxy-connection", b"keep-alive", b"transfer-encoding", b"upgrade"}
_MAX_HEAD_BYTES = 2**22
CHUNK = 2**16


def end_to_end(headers: Any) -> Headers:
    """Return the headers that a proxy passes on, with their names in lower case."""
    return [(name.lower(), value) for name, value in headers if name.lower() not in _HOP_BY_HOP]


def header(headers: Headers, name: bytes) -> bytes:
    return b", ".join(value for key, value in headers if key == name)


class Wire:
    """An HTTP/1.1 connection, as server or as client."""

    def __init__(self, role: Any, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.state = h11.Connection(role, max_incomplete_event_size=_MAX_HEAD_BYTES)
        self.reader = reader
        self.writer = writer

    async def receive(self) -> Any:
        while (event := self.state.next_event()) is h11.NEED_DATA:
            self.state.receive_data(await self.reader.read(CHUNK))
        return event

    def send(self, *events: h11.Event) -> None:
        self.writer.write(b"".join(self.state.send(event) or b"" for event in events))


@dataclass
class Exchange:
    """A request that has been read, and the connection on which it is to be answered."""

    wire: Wire
    method: str
    origin: Origin
    target: bytes
    """The path and the query."""
    headers: Headers
    body: bytes

    @property
    def is_navigation(self) -> bool:
        return bool(header(self.headers, b"upgrade-insecure-requests"))

    @property
    def is_answered(self) -> bool:
        """Whether the response has begun."""
        return self.wire.state.our_state is not h11.SEND_RESPONSE

    def respond(self, status: int, headers: Headers, body: bytes = b"") -> None:
        """Answer in one piece."""
        headers = [(name, value) for name, value in end_to_end(headers) if name != b"content-length"]
        has_body = status not in (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED)
        if has_body:
            headers.append((b"content-length", str(len(body)).encode()))
        data = [h11.Data(data=body)] if has_body and self.method != "HEAD" else []
        self.wire.send(h11.Response(status_code=status, headers=headers), *data, h11.EndOfMessage())

    def respond_with_text(self, status: int, text: str) -> None:
        headers = [
            (b"content-type", b"text/plain; charset=utf-8"),
            (b"x-content-type-options", b"nosniff"),
            (b"cache-control", b"no-store"),
        ]
        self.respond(status, headers, text.encode())
