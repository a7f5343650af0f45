"""Daphne, as `voyager serve` runs it: it stops gracefully, and drops a socket that isn't being read."""

import asyncio
import logging
import os
import signal
import socket
from collections.abc import Callable
from threading import Timer
from time import monotonic
from typing import Any

from daphne.server import Server, twisted_loop
from daphne.ws_protocol import WebSocketProtocol

from voyager.asgi import application
from voyager.serving import heap

logger = logging.getLogger(__name__)

GRACE_SECONDS = 20.0  # after SIGTERM, for running turns and requests
SAVING_SECONDS = 3  # for the turns that are then interrupted
EXIT_SECONDS = 2  # for threads, which can't be cancelled
MOST_UNREAD_BYTES = 2 * 1024 * 1024
SERVICE_RESTART = 1012  # a close code after which the page reconnects


def run(listener: socket.socket, *, ready: Callable[[], None]) -> None:
    """Serve until told to stop."""
    endpoints = [f"fd:fileno={listener.detach()}"]
    server = _Server(application, endpoints=endpoints, ready_callable=ready, signal_handlers=False)
    twisted_loop.add_signal_handler(signal.SIGTERM, server.stop_within, GRACE_SECONDS)
    twisted_loop.add_signal_handler(signal.SIGINT, server.stop_within, 0)
    heap.keep_trimming(twisted_loop)
    server.run()
    # Python waits for a thread that is still searching, though it has lost the right to save anything.
    deadline = Timer(EXIT_SECONDS, os._exit, [0])
    deadline.daemon = True
    deadline.start()


class _Server(Server):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._ports: list[Any] = []
        self._deadline = float("inf")
        self._stopping: asyncio.Task[None] | None = None

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self._ports.append(port)

    def protocol_connected(self, protocol: Any) -> None:
        super().protocol_connected(protocol)
        if isinstance(protocol, WebSocketProtocol):
            self.connections[protocol]["unread"] = _Unread(protocol.transport)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "websocket.send" and protocol in self.connections:
            if protocol.state in (protocol.STATE_CLOSING, protocol.STATE_CLOSED):
                return
            if self.connections[protocol]["unread"].add(message) > MOST_UNREAD_BYTES:
                logger.warning("A socket was dropped, because its page had stopped reading.")
                protocol.dropConnection(abort=True)
                return
        await super().handle_reply(protocol, message)

    def stop_within(self, seconds: float) -> None:
        self._deadline = min(self._deadline, monotonic() + seconds)
        self._stopping = self._stopping or asyncio.create_task(self._wind_down())

    async def _wind_down(self) -> None:
        from agent import turns  # it imports models, so not before `application` has set Django up

        try:
            for port in self._ports:
                port.stopListening()
            while True:
                self._close_sockets()
                await asyncio.sleep(0.05)
                if monotonic() >= self._deadline or not (turns.launched() or self._answering()):
                    break
            if unfinished := turns.launched():
                logger.warning("Stopping interrupted %d running turns.", len(unfinished))
                for turn in unfinished:
                    turn.cancel()
                await asyncio.wait(unfinished, timeout=SAVING_SECONDS)
        finally:
            self.stop()

    def kill_all_applications(self) -> None:
        """Daphne's own waits for each without limit, and they have had their time."""
        for task in self._answering():
            task.cancel()

    def _answering(self) -> list[asyncio.Task[None]]:
        tasks = (details.get("application_instance") for details in self.connections.values())
        return [task for task in tasks if task and not task.done()]

    def _close_sockets(self) -> None:
        for protocol in list(self.connections):
            if isinstance(protocol, WebSocketProtocol) and protocol.state == protocol.STATE_OPEN:
                protocol.sendCloseFrame(code=SERVICE_RESTART)


class _Unread:
    """What a socket was sent since it fell behind. Twisted tells a producer so, and buffers without limit."""

    def __init__(self, transport: Any) -> None:
        self._bytes: int | None = None  # while it keeps up
        transport.unregisterProducer()  # the HTTP channel that the socket began as
        transport.registerProducer(self, streaming=True)

    def add(self, message: dict[str, Any]) -> int:
        if self._bytes is not None:
            self._bytes += len(message.get("bytes") or message["text"].encode())
        return self._bytes or 0

    def pauseProducing(self) -> None:
        self._bytes = self._bytes or 0

    def resumeProducing(self) -> None:
        self._bytes = None

    stopProducing = resumeProducing
