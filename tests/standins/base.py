"""What every stand-in for a travel service shares: a server on loopback, and ways to misbehave.

    with SerpApiStandIn() as serpapi:  # give Voyager `serpapi.environment`
        serpapi.fault = "throttled"

A subclass answers in `answer`, and calls `require` for each rule of the real service's contract. Leaving the
block fails the test if a request broke one.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from tests.standins.listening import Listener


@dataclass
class Request:
    method: str
    path: str
    params: dict
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: object  # bytes as they are, anything else as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


class Refused(Exception):
    pass


FAULTS = {
    "down": Response(b"<html>Bad gateway</html>", 503),
    "throttled": Response({"error": "Too many requests"}, 429, {"Retry-After": "120"}),
    "malformed": Response(b'{"data": [{"id":'),
    "misshapen": Response(["not", "what", "was", "promised"]),
}


class StandIn:
    """`fault` is None, "dropped", a name in `FAULTS`, or a `Response`. `delay` is seconds before each
    answer."""

    def __init__(self):
        self.requests, self.rejections = [], []
        self.fault, self.delay = None, 0.0
        self.closing = threading.Event()
        self._server = Listener(_Handler, self)
        self.url = self._server.url

    @property
    def environment(self):
        """The settings that point Voyager here."""
        raise NotImplementedError

    def answer(self, request):
        raise NotImplementedError

    def refusal(self, reason):
        """What the real service says to a wrong request."""
        return Response({"error": reason}, 400)

    def require(self, condition, reason):
        if not condition:
            raise Refused(reason)

    def configure(self, settings):
        """Point this process here, given pytest-django's `settings`."""
        for name, value in self.environment.items():
            setattr(settings, name, value)

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.stop()
        assert not self.rejections, f"The real service would have refused: {self.rejections}"

    def respond(self, request):
        self.requests.append(request)
        self.closing.wait(self.delay)
        if self.fault:
            return self.fault if isinstance(self.fault, Response) else FAULTS.get(self.fault)
        try:
            return self.answer(request)
        except Refused as refused:
            self.rejections.append(str(refused))
            return self.refusal(str(refused))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        params = dict(parse_qsl(url.query, keep_blank_values=True))
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        response = self.server.standin.respond(Request(self.command, url.path, params, self.headers, sent))
        if response is None:
            return  # the connection is dropped with no answer
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in {"Content-Type": "application/json", **response.headers}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *args):
        pass
