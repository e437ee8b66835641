"""Calls a site's app directly, with no server between."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
ASGIApp = Callable[[Message, Receive, Send], Awaitable[None]]
_STREAM_TYPES = (b"text/event-stream", b"application/x-ndjson")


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


async def call_app(app: ASGIApp, world: object, request: Request, relay: Send | None = None) -> Response:
    """Call a site's app with one request in a world, and return its whole response.

    If that is a stream, which may never end, `relay` gets each of its messages as it comes, and the body is empty.
    """
    incoming: list[Message] = [{"type": "http.request", "body": request.body, "more_body": False}]
    outgoing: list[Message] = []

    async def receive() -> Message:
        # After the body an app can only be waiting to hear of a disconnection, which cancels the call.
        return incoming.pop() if incoming else await asyncio.Future[Message]()

    async def send(message: Message) -> None:
        start = outgoing[0] if outgoing else message
        if relay and dict(start.get("headers", ())).get(b"content-type", b"").startswith(_STREAM_TYPES):
            outgoing[:] = [start]
            await relay(message)
        else:
            outgoing.append(message)

    await app(scope_of(world, request), receive, send)
    start, *parts = outgoing
    return Response(start["status"], start.get("headers", []), b"".join(part.get("body", b"") for part in parts))


def as_app(respond: Callable[[Any, Request], Awaitable[Response]]) -> ASGIApp:
    """Turn a function from a world and a request to a response into an ASGI app. The reverse of `call_app`."""

    async def app(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        parts = [await receive()]
        while parts[-1].get("more_body"):
            parts.append(await receive())
        target = b"?".join(filter(None, (scope["raw_path"], scope["query_string"])))
        body = b"".join(part.get("body", b"") for part in parts)
        response = await respond(
            scope["world"], Request(scope["server"][0], target, scope["method"], scope["headers"], body)
        )
        headers = [pair for pair in response.headers if pair[0] != b"content-length"]
        await send({"type": "http.response.start", "status": response.status, "headers": headers})
        await send({"type": "http.response.body", "body": response.body})
        return None

    return app


def scope_of(world: object, request: Request) -> dict[str, Any]:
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
