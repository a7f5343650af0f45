"""A traveller with no browser: plain HTTP and a real WebSocket, against a running server."""

import json
import re
import time
import uuid
from contextlib import contextmanager

import httpx
from websockets.sync.client import connect

from tests.conftest import PASSWORD


class Traveller:
    def __init__(self, url, **options):
        """Keywords go to `httpx.Client`."""
        self.url = url
        self.http = httpx.Client(**{"timeout": 60, "trust_env": False, "follow_redirects": True} | options)

    def at(self, url):
        """The same signed-in person, on another process of the installation."""
        return Traveller(url, cookies=self.http.cookies)

    def get(self, path, **query):
        return self.http.get(self.url + path, params=query or None)

    def post(self, path, /, *, form_at=None, **data):
        """As a form on the page at `form_at`, or at `path` itself."""
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(form_at or path).text)
        return self.http.post(self.url + path, data={"csrfmiddlewaretoken": token[1], **data})

    def sign_up(self, email=None):
        self.email = email or f"traveller-{uuid.uuid4().hex[:8]}@example.com"
        assert self.post("/accounts/signup/", email=self.email, password1=PASSWORD).url.path == "/"
        return self

    def sign_in(self, email):
        self.email = email
        assert self.post("/accounts/login/", login=email, password=PASSWORD).url.path == "/"
        return self

    def start_trip(self, message):
        """The new trip's path. Its first turn is then running."""
        path = self.post("/", message=message).url.path
        assert path.startswith("/trips/")
        return path

    @property
    def cookie(self):
        return "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())

    @contextmanager
    def socket(self, trip, **options):
        address = f"{self.url.replace('http', 'ws', 1)}{trip}socket/"
        headers = {"Cookie": self.cookie}
        with connect(address, origin=self.url, additional_headers=headers, proxy=None, **options) as opened:
            yield Socket(opened)


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.frames = []

    def send(self, action, **fields):
        self.connection.send(json.dumps({"action": action, **fields}))

    def until(self, text, seconds=30):
        """The next frame that holds `text`."""
        deadline = time.monotonic() + seconds
        while True:
            self.frames.append(self.connection.recv(max(0, deadline - time.monotonic())))
            if text in self.frames[-1]:
                return self.frames[-1]
