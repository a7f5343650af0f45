"""One HTTP exchange, bounded in time and size. Its errors never carry the request, which may hold a key."""

import json
import threading
import time
import zlib
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx
from django.views.decorators.debug import sensitive_variables

from providers.services import Service, without_keys
from providers.sources.base import SourceError

MAX_REPLY_BYTES = 10_000_000
CONNECT_SECONDS = 4  # in all, with the name lookup
SECONDS_PER_ADDRESS = 2  # so that a dead IPv6 address leaves time for the next

_making_client = threading.Lock()  # or searches that start together would each load the certificates


@dataclass(frozen=True)
class Reply:
    label: str
    status: int
    headers: Mapping[str, str] = field(repr=False)  # names in any case
    text: str = field(repr=False)

    def json(self) -> Any:
        """With fractions as `Decimal`, and NaN and the infinities as None."""
        try:
            return json.loads(self.text, parse_float=Decimal, parse_constant=lambda _: None)
        except (ValueError, ArithmeticError, RecursionError):
            raise SourceError(f"{self.label} sent a reply that couldn't be read.") from None


@dataclass(frozen=True)
class Failure:
    problem: str
    outage: bool = True  # the next request would probably fail too
    passing: bool = False  # worth another attempt at once
    sent: bool = True  # False only if it is certain that the service saw nothing


class _Progress:
    """How far an exchange has got. httpx calls it at each step."""

    def __init__(self) -> None:
        self.connected, self.answering = threading.Event(), threading.Event()
        self.sending = self.abandoned = False

    def __call__(self, step: str, _: object) -> None:
        if step.endswith("send_request_headers.started"):
            self.sending = True
            self.connected.set()
            if self.abandoned:  # it would be paid for, and nobody would read the answer
                raise httpx.ConnectTimeout("Connected too late.")
        elif step.endswith("receive_response_body.started"):
            self.answering.set()

    def end(self, _: object) -> None:
        self.connected.set()
        self.answering.set()


@sensitive_variables()
def exchange(
    service: Service, method: str, path: str, answer_by: float, deadline: float, **content: Any
) -> Reply | Failure:
    """The reply must begin by `answer_by` and end by `deadline`, both on the monotonic clock."""
    # httpx times each read, not the whole, and doesn't time a name lookup. Waiting on a thread does both.
    outcome: Future[Reply | Failure] = Future()
    progress = _Progress()
    outcome.add_done_callback(progress.end)
    content["extensions"] = {"trace": progress}
    threading.Thread(
        target=lambda: outcome.set_result(_attempt(service, method, path, deadline, content)), daemon=True
    ).start()
    if not progress.connected.wait(min(CONNECT_SECONDS, answer_by - time.monotonic())):
        # Each thread sets its flag before it reads the other's, so a request can't slip out unnoticed.
        progress.abandoned = True
        return replace(_unreachable(service), sent=progress.sending)
    if not progress.answering.wait(answer_by - time.monotonic()):
        return _too_slow(service)
    try:
        result = outcome.result(deadline - time.monotonic())
    except TimeoutError:
        return _too_slow(service)
    return replace(result, sent=progress.sending) if isinstance(result, Failure) else result


def _attempt(
    service: Service, method: str, path: str, deadline: float, content: dict[str, Any]
) -> Reply | Failure:
    seconds = min(max(deadline - time.monotonic(), 0.001), service.longest_silence)
    timeout = httpx.Timeout(seconds, connect=min(seconds, SECONDS_PER_ADDRESS))
    try:
        with _making_client:
            client = _client()
        with client.stream(method, service.base_url + path, timeout=timeout, **content) as response:
            return _read(service, response, deadline)
    except httpx.ConnectTimeout:
        return _unreachable(service)
    except httpx.TimeoutException:
        return _too_slow(service)
    except (httpx.NetworkError, httpx.RemoteProtocolError, httpx.ProxyError):
        return _unreachable(service, passing=True)
    except zlib.error:
        return Failure(f"{service.label} sent a reply that couldn't be read.", outage=False)
    except Exception as error:
        cause = type(error).__name__
        return Failure(f"The request to {service.label} couldn't be sent ({cause}).", outage=False)


def _read(service: Service, response: httpx.Response, deadline: float) -> Reply | Failure:
    # Inflated here, because httpx would inflate a whole chunk before its size could be checked.
    zipped = response.headers.get("Content-Encoding", "").lower() == "gzip"
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
    body = bytearray()
    for chunk in response.iter_raw():
        body += inflater.decompress(chunk, MAX_REPLY_BYTES + 1 - len(body)) if zipped else chunk
        if max(len(body), response.num_bytes_downloaded) > MAX_REPLY_BYTES:
            return Failure(f"{service.label} sent a reply that was too large.", outage=False)
        if time.monotonic() > deadline:
            return _too_slow(service)
    text = without_keys(body.decode("utf-8-sig", "replace"))  # some services echo the key
    return Reply(service.label, response.status_code, response.headers, text)


def _unreachable(service: Service, *, passing: bool = False) -> Failure:
    return Failure(f"{service.label} couldn't be reached.", passing=passing)


def _too_slow(service: Service) -> Failure:
    return Failure(f"{service.label} took too long to answer.")


@cache
def _client() -> httpx.Client:
    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
    return httpx.Client(follow_redirects=False, cookies=no_cookies, headers={"Accept-Encoding": "gzip"})
