"""A server on loopback."""

import errno
import socket
from collections.abc import Callable

import uvicorn

from webenv.errors import UsageError
from webenv.site import ASGIApp


def listen(port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        problem = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise UsageError(f"Port {port} {problem}. Choose another with --port, or --port 0 for any free one.") from None


def port_of(listener: socket.socket) -> int:
    return int(listener.getsockname()[1])


def serve(app: ASGIApp, listener: socket.socket, until: Callable[[], bool] = lambda: False) -> None:
    """Serve until Ctrl-C, or until a condition holds."""

    class Server(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            return await super().on_tick(counter) or until()

    config = uvicorn.Config(
        app, interface="asgi3", lifespan="off", ws="none", log_level="warning", timeout_graceful_shutdown=2
    )
    Server(config).run([listener])
