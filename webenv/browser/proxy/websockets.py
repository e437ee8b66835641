"""Connects a WebSocket that a page opens to a site's ASGI app."""

import asyncio
from collections.abc import AsyncIterator
from http import HTTPStatus

from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.frame_protocol import CloseReason
from wsproto.utilities import RemoteProtocolError

from webenv._support.asgi import ASGIApp, Message, Request, scope_of
from webenv.browser.proxy.exchange import CHUNK


class WebSocketBridge:
    """One WebSocket, on a connection through which the browser has asked for a tunnel."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._connection = WSConnection(ConnectionType.SERVER)
        self._incoming: asyncio.Queue[Message] = asyncio.Queue()

    async def serve(self, app: ASGIApp, world: object, host: str) -> None:
        """Run the app until it returns. It is cancelled if the browser hangs up, as for a request."""
        arriving = self._events()
        opening = await anext(arriving, None)
        if not isinstance(opening, events.Request):
            return
        request = Request(host, opening.target.encode(), headers=[(b"host", host.encode()), *opening.extra_headers])
        scope = scope_of(world, request) | {"type": "websocket", "scheme": "ws", "subprotocols": opening.subprotocols}
        self._incoming.put_nowait({"type": "websocket.connect"})
        running = asyncio.ensure_future(app(scope, self._incoming.get, self._send))
        reading = asyncio.create_task(self._pass_on(arriving))
        try:
            await asyncio.wait([running, reading], return_when=asyncio.FIRST_COMPLETED)
            if running.done():
                running.result()
                await self._send({"type": "websocket.close"})
        finally:
            running.cancel()
            reading.cancel()

    async def _events(self) -> AsyncIterator[events.Event]:
        try:
            while data := await self._reader.read(CHUNK):
                self._connection.receive_data(data)
                for event in self._connection.events():
                    yield event
        except (OSError, RemoteProtocolError):
            return

    async def _pass_on(self, arriving: AsyncIterator[events.Event]) -> None:
        parts = []
        async for event in arriving:
            if isinstance(event, events.Message):
                parts.append(event.data)
                if event.message_finished:
                    content = {"text": "".join(parts)} if isinstance(event.data, str) else {"bytes": b"".join(parts)}
                    self._incoming.put_nowait({"type": "websocket.receive", **content})
                    parts = []
            elif isinstance(event, events.CloseConnection) and self._connection.state is ConnectionState.REMOTE_CLOSING:
                self._writer.write(self._connection.send(event.response()))
                return

    async def _send(self, message: Message) -> None:
        state = self._connection.state
        event: events.Event
        if state is ConnectionState.CONNECTING and message["type"] == "websocket.accept":
            event = events.AcceptConnection(
                message.get("subprotocol"), extra_headers=list(message.get("headers") or ())
            )
        elif state is ConnectionState.CONNECTING:
            event = events.RejectConnection(HTTPStatus.FORBIDDEN)
        elif state is not ConnectionState.OPEN:
            return
        elif message["type"] == "websocket.close":
            event = events.CloseConnection(message.get("code", CloseReason.NORMAL_CLOSURE), message.get("reason"))
        elif message.get("text") is not None:
            event = events.TextMessage(message["text"])
        else:
            event = events.BytesMessage(message["bytes"])
        self._writer.write(self._connection.send(event))
