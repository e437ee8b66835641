"""Calls a site's app directly, with no server between."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from webenv.site import ASGIApp, Message
from webenv.world import World


@dataclass(frozen=True)
class Request:
    host: str
    target: bytes
    """The path and the query."""
    method: str = "GET"
    headers: Sequence[tuple[bytes, bytes]] = ()
    body: bytes = b""


@dataclass(frozen=True)
class Response:
    status: int
    headers: Sequence[tuple[bytes, bytes]]
    body: bytes


async def call_app(app: ASGIApp, world: World, request: Request) -> Response:
    incoming: list[Message] = [{"type": "http.request", "body": request.body, "more_body": False}]
    outgoing: list[Message] = []

    async def receive() -> Message:
        # After the body an app can only be waiting to hear of a disconnection, which cancels the call.
        return incoming.pop() if incoming else await asyncio.Future[Message]()

    async def send(message: Message) -> None:
        outgoing.append(message)

    await app(_scope(world, request), receive, send)
    start, *parts = outgoing
    return Response(start["status"], start.get("headers", []), b"".join(part.get("body", b"") for part in parts))


def _scope(world: World, request: Request) -> Message:
    path, _, query = request.target.partition(b"?")
    return {
        "type": "http",
        "asgi": {"version": "3.0", "spec_version": "2.4"},
        "http_version": "1.1",
        "scheme": "http",
        "method": request.method,
        "path": unquote(path),
        "raw_path": path,
        "root_path": "",
        "query_string": query,
        "headers": list(request.headers),
        "server": (request.host, 80),
        "client": ("127.0.0.1", 0),
        "world": world,
    }
