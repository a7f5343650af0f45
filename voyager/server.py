"""Daphne, as `voyager serve` runs it."""

import socket
from collections.abc import Callable

from daphne.server import Server

from voyager.asgi import application


def run(listener: socket.socket, *, ready: Callable[[], None]) -> None:
    """Serve until told to stop."""
    Server(application, endpoints=[f"fd:fileno={listener.detach()}"], ready_callable=ready).run()
