import gzip
import logging
import socket
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from email.utils import format_datetime

import pytest
from django.utils import timezone

from providers import outbound, quota, transport
from providers.models import Health
from providers.services import SERVICES
from providers.sources.base import SourceError
from tests.standins.base import Response, StandIn
from voyager.logs import Formatter

pytestmark = pytest.mark.django_db
KEY = "never-to-be-shown"
DOWN = Response(b"", 503)


class Scripted(StandIn):
    script = ()

    @property
    def environment(self):
        return {"SERPAPI_BASE_URL": self.url, "SERPAPI_API_KEY": KEY}

    def answer(self, request):
        return self.script.pop(0) if self.script else Response({"price": 1.1, "echo": request.params})


@pytest.fixture
def server(settings, monkeypatch):
    monkeypatch.setattr(outbound, "BACKOFF_SECONDS", 0.001)
    with Scripted() as server:
        server.configure(settings)
        yield server


def ask(method="GET", **options):
    return outbound.request("serpapi", method, "/search", params={"api_key": KEY, "gl": None}, **options)


def used():
    return quota.used_this_month(SERVICES["serpapi"])


def later(monkeypatch, **wait):
    moment = timezone.now() + timedelta(**wait)
    started = time.monotonic()
    monkeypatch.setattr(timezone, "now", lambda: moment + timedelta(seconds=time.monotonic() - started))


def test_a_request_names_its_sender_and_a_reply_is_exact_and_without_the_key(server, settings):
    settings.VOYAGER_CONTACT = "ops@example.com"
    assert ask().json() == {"price": Decimal("1.1"), "echo": {"api_key": "[hidden]"}}
    assert server.requests[0].headers["User-Agent"].endswith(" (ops@example.com)")


def test_only_a_metered_success_is_charged(server):
    server.script = [Response({}, 400), DOWN]
    assert [ask().status, ask().status, ask(metered=False).status] == [400, 200, 200]
    server.fault = "down"
    with pytest.raises(SourceError):
        ask()
    assert used() == 1


@pytest.mark.parametrize("setback", [DOWN, None, Response({}, 429, {"Retry-After": "0"})])
def test_a_passing_failure_is_tried_again(server, setback):
    server.script = [setback]
    assert ask().status == 200


@pytest.mark.parametrize("setback", [DOWN, None])
def test_a_post_that_may_have_done_something_is_never_sent_again(server, setback):
    server.script = [setback]
    with pytest.raises(SourceError):
        ask("POST", json={})
    assert len(server.requests) == 1


@pytest.mark.parametrize("header", ["seconds", "Retry-After", "ratelimit-reset"])
def test_a_long_retry_after_pauses_the_source_for_that_long(server, monkeypatch, header):
    date = format_datetime(timezone.now() + timedelta(minutes=10), usegmt=True)
    server.script = [Response({}, 429, {"Retry-After": "600"} if header == "seconds" else {header: date})]
    assert ask().status == 429
    later(monkeypatch, minutes=8, seconds=30)
    with pytest.raises(SourceError, match=r"asked for a pause\. Try again in 2 minutes"):
        ask()
    later(monkeypatch, minutes=2)
    assert (ask().status, len(server.requests)) == (200, 2)


def test_a_dead_source_is_left_alone_for_longer_each_time_until_it_answers(server, monkeypatch):
    server.fault = "down"
    for wait, requests in [(0, 3), (25, 3), (10, 6), (50, 6)]:
        later(monkeypatch, seconds=wait)
        with pytest.raises(SourceError, match="error 503"):
            ask()
        assert len(server.requests) == requests
    server.fault = None
    later(monkeypatch, seconds=15)
    assert (ask().status, Health.objects.get().failures, used()) == (200, 0, 1)


def test_a_reply_that_drips_meets_the_deadline(settings):
    def drip(listener):
        with suppress(OSError), listener.accept()[0] as peer:
            for byte in b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}":
                peer.send(bytes([byte]))
                time.sleep(0.03)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        settings.SERPAPI_BASE_URL = f"http://127.0.0.1:{listener.getsockname()[1]}"
        threading.Thread(target=drip, args=[listener], daemon=True).start()
        with pytest.raises(SourceError, match="took too long"):
            ask(timeout=0.2)


@pytest.mark.parametrize("zipped", [False, True])
def test_a_reply_is_limited_by_its_full_size(server, monkeypatch, zipped):
    monkeypatch.setattr(transport, "MAX_REPLY_BYTES", 1000)
    pack, headers = (gzip.compress, {"Content-Encoding": "gzip"}) if zipped else (bytes, {})
    server.script = [Response(pack(b"a" * size), 200, headers) for size in (1000, 1001)]
    assert ask().text == "a" * 1000
    with pytest.raises(SourceError, match="too large"):
        ask()


def test_a_redirect_is_not_followed(server):
    server.script = [Response(b"", 302, {"Location": f"{server.url}/elsewhere"})]
    with pytest.raises(SourceError, match="redirect"):
        ask()
    assert len(server.requests) == 1


@pytest.mark.parametrize("fault", ["down", "dropped", "malformed", "unsendable"])
def test_no_error_or_log_holds_the_key(server, caplog, fault):
    caplog.set_level(logging.DEBUG)
    server.fault = fault
    with pytest.raises(SourceError) as caught:
        ask(headers={"Authorization": KEY + "\n"} if fault == "unsendable" else {}).json()
    told = "".join(traceback.format_exception(caught.value)) + caplog.text + str(Health.objects.values())
    assert KEY not in told


def test_the_log_hides_a_key_wherever_it_stands(server):
    assert Formatter().format(logging.makeLogRecord({"msg": f"Bearer {KEY}"})) == "Bearer [hidden]"


@pytest.mark.django_db(transaction=True)
def test_calls_made_together_overlap_and_share_their_payer(server):
    everyone, payer = threading.Barrier(3, timeout=10), quota.Payer("ada")

    def call():
        everyone.wait()
        return ask().status

    def fail():
        everyone.wait()
        raise SourceError("No.")

    with quota.paid_by(payer):
        first, error, last = outbound.together([call, fail, call])
    assert (first, str(error), last, payer.used["serpapi"]) == (200, "No.", 200, 2)


@pytest.fixture
def keyless(settings, monkeypatch):
    monkeypatch.setitem(SERVICES, "frankfurter", replace(SERVICES["frankfurter"], longest_silence=0.5))
    with Scripted() as server:
        settings.FRANKFURTER_BASE_URL = server.url
        yield server


def test_silence_ends_the_wait_long_before_the_timeout(keyless):
    keyless.delay = 20
    for problem in (r"too long to answer\.$", "Try again in a minute"):
        with pytest.raises(SourceError, match=problem):
            outbound.request("frankfurter", "GET", "/", timeout=60)
    assert len(keyless.requests) == 1


def test_a_keyless_source_that_throttles_without_a_time_is_left_alone(keyless):
    keyless.script = [Response({}, 429)]
    assert outbound.request("frankfurter", "GET", "/").status == 429
    with pytest.raises(SourceError, match="asked for a pause"):
        outbound.request("frankfurter", "GET", "/")


def test_a_slow_name_lookup_is_given_up_and_its_request_never_sent(server, monkeypatch):
    look_up, found, lookers = socket.getaddrinfo, threading.Event(), []

    def slowly(*address):
        lookers.append(threading.current_thread())
        found.wait(20)
        return look_up(*address)

    transport._client()
    monkeypatch.setattr(transport, "CONNECT_SECONDS", 0.3)
    monkeypatch.setattr(socket, "getaddrinfo", slowly)
    with pytest.raises(SourceError, match="couldn't be reached"):
        ask()
    found.set()
    lookers[0].join(10)
    assert (server.requests, used()) == ([], 0)
