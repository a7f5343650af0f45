"""An id for each request and socket, and a log line when it ends."""

import logging
import re
import uuid
from time import monotonic
from typing import Any

from django.conf import settings
from django.urls import Resolver404, resolve

from agent import log_context

logger = logging.getLogger("voyager.requests")

HEADER = b"x-request-id"
_WELL_FORMED = re.compile(rb"[A-Za-z0-9._-]{8,64}")
_TRIP = re.compile(r"/trips/([0-9a-f]{8,20})/")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_SWITCHING_PROTOCOLS, _FORBIDDEN = 101, 403


class RequestLog:
    """Outside Django's own middleware, so that static files, refusals and sockets are all seen."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        if scope["type"] not in ("http", "websocket"):
            return await self.inner(scope, receive, send)
        request_id, began = _id_of(scope), monotonic()
        status: int | None = None  # stands if the client leaves before it is answered

        async def answer(message: dict[str, Any]) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message = message | {"headers": [*message.get("headers", ()), (HEADER, request_id)]}
            elif status is None and scope["type"] == "websocket":
                status = _SWITCHING_PROTOCOLS if message["type"] == "websocket.accept" else _FORBIDDEN
            await send(message)

        trip = _TRIP.match(scope["path"])
        with log_context.bound(request_id=request_id.decode(), **({"trip_id": trip[1]} if trip else {})):
            try:
                return await self.inner(scope, receive, answer)
            finally:
                if logger.isEnabledFor(logging.INFO):
                    _log(scope, status, round((monotonic() - began) * 1000))


def _id_of(scope: Any) -> bytes:
    given: bytes = dict(scope["headers"]).get(HEADER, b"")
    return given if _WELL_FORMED.fullmatch(given) else uuid.uuid4().hex.encode()


def _log(scope: Any, status: int | None, milliseconds: int) -> None:
    outcome = {"status": status, "duration_ms": milliseconds}
    if scope["type"] == "websocket":
        logger.info("Socket closed", extra={"fields": outcome})
    else:
        method = scope["method"] if scope["method"] in _METHODS else "other"
        logger.info(
            "Request", extra={"fields": {"method": method, "route": _route(scope["path"]), **outcome}}
        )


def _route(path: str) -> str | None:
    """The pattern and not the path, which can hold a secret or whatever someone typed."""
    if path.startswith(settings.STATIC_URL):
        return "/static/"
    try:
        return "/" + resolve(path).route.strip("^$")
    except Resolver404:
        return None
