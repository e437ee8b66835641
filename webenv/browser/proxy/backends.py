"""The backends that answer the proxy's requests: a world's own sites, or servers elsewhere."""

import asyncio
import errno
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from http import HTTPStatus

import h11

from webenv._support.asgi import Message, Request, Response, call_app
from webenv.browser.proxy.exchange import CHUNK, Exchange, Headers, Wire, end_to_end, header
from webenv.browser.proxy.origin import Origin
from webenv.browser.proxy.tape import Tape
from webenv.browser.proxy.websockets import WebSocketBridge
from webenv.site import Site
from webenv.world import World

_CACHED_BY_DEFAULT = (300, 301, 308, 410)
"""The statuses that Chromium uses again even if no header gives them a lifetime."""
_TUNNEL_OPEN = h11.Response(status_code=HTTPStatus.OK, headers=[])


@dataclass
class Backend:
    """Answers the requests of one episode. This base class allows no origin."""

    origins: frozenset[Origin] = frozenset()
    fault: BaseException | None = None
    """Set if one of our own sites crashed, which is a fault of the environment."""
    unreachable: list[str] = field(default_factory=list)
    """Why pages could not be fetched."""
    dirty: bool = False
    """Whether the browser may now hold something that a reset would miss."""
    cache_dirty: bool = False
    """Whether the browser may have cached a response that the next episode must not get."""
    deterministic: bool = False
    """Whether all its sites promise that their pages come to rest (`Site.tame`)."""
    sandboxed: bool = False
    """Whether its pages may open only in Chromium's sandbox."""
    may_declare_roots: bool = False
    """Whether a page's markup may have had a shadow root. The search for closed ones takes time."""

    def note_body(self, headers: Headers, data: bytes) -> None:
        """Look at a part of a response."""
        if b"html" in header(headers, b"content-type"):
            self.may_declare_roots |= b"shadowrootmode" in data or bool(header(headers, b"content-encoding"))

    async def tunnel(self, wire: Wire, host: str, port: int) -> bool:
        """Serve a `CONNECT` request, which is how HTTPS and WebSockets arrive. Returns False if it is not allowed."""
        return False

    async def serve(self, exchange: Exchange) -> None:
        raise NotImplementedError


class WorldSites(Backend):
    """Calls each site's ASGI app in this process, with the episode's world."""

    def __init__(self, sites: Sequence[Site], world: World) -> None:
        self._apps = {Origin("http", host, 80): site.app for site in sites for host in site.hosts}
        self._world = world
        self.tape = Tape()
        self.has_streamed = False
        """Whether a page has opened a WebSocket or an event stream, of which the tape has nothing."""
        super().__init__(frozenset(self._apps), deterministic=all(site.tame for site in sites))

    async def tunnel(self, wire: Wire, host: str, port: int) -> bool:
        if (app := self._apps.get(Origin("http", host, port))) is None:
            return False
        self.has_streamed = True
        wire.send(_TUNNEL_OPEN)
        try:
            await WebSocketBridge(wire.reader, wire.writer).serve(app, self._world, host)
        except Exception as error:
            self.fault = error
        return True

    async def serve(self, exchange: Exchange) -> None:
        try:
            response = await self._answer(exchange)
            if exchange.is_answered:
                return
            headers = end_to_end(response.headers)
            self.note_body(headers, response.body)
            # A page that is cached could show the next episode this one's world. The answer to a POST is
            # kept only for going back to it, and a reset clears the history.
            if exchange.method == "GET" and not _is_immutable(response):
                headers = _uncacheable(headers)
            exchange.respond(response.status, headers, response.body)
        except Exception as error:
            self.fault = error
            raise ConnectionAbortedError from error

    async def _answer(self, exchange: Exchange) -> Response:
        app = self._apps[exchange.origin]
        url = f"{exchange.origin}{exchange.target.decode('latin-1')}"
        request = Request(exchange.origin.host, exchange.target, exchange.method, exchange.headers, exchange.body)
        if self.tape.is_playing:
            # The world is already as it should be, so nothing that a replay asks for may reach it.
            with self._world.fork() as scratch:
                response = self.tape.take(url) or await call_app(app, scratch, request)
            return replace(response, headers=[pair for pair in response.headers if pair[0].lower() != b"set-cookie"])
        response = await call_app(app, self._world, request, partial(self._relay, exchange))
        if not (_is_immutable(response) or exchange.is_answered):
            self.tape.record(url, request, response)
        return response

    async def _relay(self, exchange: Exchange, message: Message) -> None:
        self.has_streamed = True
        if message["type"] == "http.response.start":
            headers = _uncacheable(end_to_end(message.get("headers", ())))
            exchange.wire.send(h11.Response(status_code=message["status"], headers=headers))
        else:
            ending = [] if message.get("more_body") else [h11.EndOfMessage()]
            exchange.wire.send(h11.Data(data=message.get("body", b"")), *ending)
        with suppress(OSError):  # The listener cancels the call once it sees that the browser has hung up.
            await exchange.wire.writer.drain()
        await asyncio.sleep(0)  # An app that never waits would otherwise keep every episode from running.


def _is_immutable(response: Response) -> bool:
    return b"immutable" in header(end_to_end(response.headers), b"cache-control")


def _uncacheable(headers: Headers) -> Headers:
    return [*(pair for pair in headers if pair[0] != b"cache-control"), (b"cache-control", b"no-store")]


class RemoteSites(Backend):
    """Forwards requests to the allowed origins.

    A page of one can lead to, frame or load from any other, so one origin off loopback puts all in the sandbox.
    """

    def __init__(self, origins: Iterable[Origin], sandbox: bool = True) -> None:
        super().__init__(frozenset(origins))
        self.off_loopback = {origin for origin in self.origins if not origin.is_loopback}
        self.sandboxed = sandbox and bool(self.off_loopback)
        self._visited: set[Origin] = set()

    async def tunnel(self, wire: Wire, host: str, port: int) -> bool:
        if not any((origin.host, origin.port) == (host, port) for origin in self.origins):
            return False
        self.dirty = self.may_declare_roots = True  # Nothing can be known of what passes through a tunnel.
        reader, writer = await asyncio.open_connection(Origin("https", host, port).address, port)
        with closing(writer):
            wire.send(_TUNNEL_OPEN)
            await asyncio.gather(_pump(wire.reader, writer), _pump(reader, wire.writer))
        return True

    async def serve(self, exchange: Exchange) -> None:
        self._visited.add(exchange.origin)
        self.dirty |= len(self._visited) > 1  # What one site stores while framed by another is kept apart.
        try:
            upstream = Wire(h11.CLIENT, *await asyncio.open_connection(exchange.origin.address, exchange.origin.port))
        except OSError as error:
            if error.errno in (errno.EMFILE, errno.ENFILE):  # Our own shortage, and no page for an agent to cope with.
                self.fault = error
            return self._report_unreachable(
                exchange, "refused the connection" if isinstance(error, ConnectionError) else str(error)
            )
        try:
            await self._relay(exchange, upstream)
        except (OSError, h11.ProtocolError):
            if exchange.is_answered:
                raise
            self._report_unreachable(exchange, "sent no valid answer")
        finally:
            upstream.writer.close()

    async def _relay(self, exchange: Exchange, upstream: Wire) -> None:
        headers = [*exchange.headers, (b"connection", b"close")]
        body = [h11.Data(data=exchange.body)] if exchange.body else []
        upstream.send(
            h11.Request(method=exchange.method, target=exchange.target, headers=headers), *body, h11.EndOfMessage()
        )
        while not isinstance(event := await upstream.receive(), h11.EndOfMessage):
            if isinstance(event, h11.Response):
                headers = end_to_end(event.headers)
                self._note_response(event.status_code, headers)
                exchange.wire.send(h11.Response(status_code=event.status_code, headers=headers, reason=event.reason))
            elif isinstance(event, h11.Data):
                self.note_body(headers, event.data)
                exchange.wire.send(event)
                await exchange.wire.writer.drain()
        exchange.wire.send(h11.EndOfMessage())

    def _note_response(self, status: int, headers: Headers) -> None:
        caching = header(headers, b"cache-control")
        dated = b"max-age" in caching or header(headers, b"expires") or header(headers, b"last-modified")
        # `immutable` is how a server says that a URL is content-addressed.
        if (dated or status in _CACHED_BY_DEFAULT) and b"no-store" not in caching and b"immutable" not in caching:
            self.cache_dirty = True
        self.dirty |= status == HTTPStatus.UNAUTHORIZED  # The browser remembers HTTP logins.

    def _report_unreachable(self, exchange: Exchange, reason: str) -> None:
        message = f"Cannot reach {exchange.origin}: {reason}."
        if not exchange.is_navigation:
            raise ConnectionAbortedError(message)
        self.unreachable.append(message)
        exchange.respond(HTTPStatus.NO_CONTENT, [(b"cache-control", b"no-store")])


async def _pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(CHUNK):
            writer.write(data)
            await writer.drain()
    writer.close()
