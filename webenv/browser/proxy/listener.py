"""Accepts the browser's connections, and lets through only what is addressed to the episode's origins."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus

import h11

from webenv.browser.proxy.backends import Backend
from webenv.browser.proxy.downloads import Downloads
from webenv.browser.proxy.exchange import CHUNK, Exchange, Wire, end_to_end
from webenv.browser.proxy.origin import Origin


@dataclass
class Network:
    """What one episode's pages can reach, and what they have asked for. By default they reach no site."""

    backend: Backend = field(default_factory=Backend)
    downloads: Downloads = field(default_factory=lambda: Downloads({}))
    refused: list[str] = field(default_factory=list)
    """The URLs of the navigations that were refused in this step, because their origins are not allowed."""
    visited: set[Origin] = field(default_factory=set)

    def allows(self, url: str) -> bool:
        origin = Origin.of(url)
        return origin in self.backend.origins or origin == Downloads.ORIGIN

    def refusal(self, url: str) -> str:
        """Tell the agent why a URL is not allowed."""
        allowed = ", ".join(sorted(map(str, self.backend.origins)))
        return f"Refused to open {url[:200]!r}: only {allowed} can be reached."


class Proxy:
    """A proxy server on a loopback port of its own.

    Args:
        current_network: Returns the `Network` of the episode that is under way.
        on_failed_navigation: Called when a page is refused, or cannot be fetched.
    """

    def __init__(self, current_network: Callable[[], Network], on_failed_navigation: Callable[[], None]) -> None:
        self._current_network = current_network
        self._on_failed_navigation = on_failed_navigation
        self.in_flight = 0
        self.pending_scripts: set[asyncio.Future[None]] = set()
        """The scripts that are being served. A page cannot tell that it is waiting for a dynamic `import`."""
        self._server: asyncio.Server | None = None
        self._connections: set[asyncio.Task[None]] = set()

    async def start(self) -> str:
        """Listen on loopback, and return the address."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def drop_connections(self) -> None:
        """Drop every connection, with whatever was still to be read from it."""
        for connection in self._connections:
            connection.cancel()

    def close(self) -> None:
        if self._server:
            self._server.close()
        self.drop_connections()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve_connection(Wire(h11.SERVER, reader, writer)))
        self._connections.add(task)
        task.add_done_callback(self._connections.discard)
        task.add_done_callback(lambda _: writer.close())

    async def _serve_connection(self, wire: Wire) -> None:
        with suppress(OSError, h11.ProtocolError):
            while isinstance(request := await wire.receive(), h11.Request):
                self.in_flight += 1
                try:
                    await self._handle(wire, request)
                finally:
                    self.in_flight -= 1
                if wire.state.our_state is not h11.DONE:
                    break
                wire.state.start_next_cycle()

    async def _handle(self, wire: Wire, request: h11.Request) -> None:
        network = self._current_network()
        backend = network.backend
        body = bytearray()
        while isinstance(event := await wire.receive(), h11.Data):
            body += event.data
        url = request.target.decode("latin-1")
        if request.method == b"CONNECT":
            origin = Origin.of(f"https://{url}")
            if not (origin and await backend.tunnel(wire, origin.host, origin.port)):
                wire.writer.write(b"HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\nconnection: close\r\n\r\n")
            return
        origin = Origin.of(url)
        if origin is None:
            raise ConnectionAbortedError
        target = b"/" + request.target.partition(b"//")[2].partition(b"/")[2]
        exchange = Exchange(wire, request.method.decode(), origin, target, end_to_end(request.headers), bytes(body))
        if origin == Downloads.ORIGIN:
            network.downloads.serve(exchange)
        elif origin in backend.origins and origin.scheme == "http":
            network.visited.add(origin)
            await self._serve(backend, exchange)
            if backend.unreachable:
                self._on_failed_navigation()
        elif exchange.is_navigation:
            network.refused.append(url)
            self._on_failed_navigation()
            # "No content" leaves the page as it was, where an error page would replace it.
            exchange.respond(HTTPStatus.NO_CONTENT, [(b"cache-control", b"no-store")])
        else:
            exchange.respond_with_text(HTTPStatus.FORBIDDEN, "This address is outside the episode's sites.")

    async def _serve(self, backend: Backend, exchange: Exchange) -> None:
        """Serve a request, and stop serving it if the browser hangs up."""
        serving = asyncio.ensure_future(backend.serve(exchange))
        if exchange.target.partition(b"?")[0].endswith((b".js", b".mjs")):
            self.pending_scripts.add(serving)
            serving.add_done_callback(self.pending_scripts.discard)
        reading = asyncio.ensure_future(exchange.wire.reader.read(CHUNK))
        try:
            await asyncio.wait([serving, reading], return_when=asyncio.FIRST_COMPLETED)
        finally:
            serving.cancel()
            reading.cancel()
            served, read = await asyncio.gather(serving, reading, return_exceptions=True)
        if isinstance(read, bytes):
            exchange.wire.state.receive_data(read)
        if served is not None:
            raise ConnectionAbortedError
