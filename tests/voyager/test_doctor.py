import re
import socket
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.servers import TEST_REDIS_URL
from tests.standins.claude import ClaudeStandIn, Reply
from tests.standins.serpapi import SerpApiStandIn

pytestmark = pytest.mark.django_db


@pytest.fixture
def serpapi(settings):
    with SerpApiStandIn() as serpapi:
        serpapi.configure(settings)
        yield serpapi


@pytest.fixture
def claude(settings):
    with ClaudeStandIn() as claude:
        for name, value in claude.environment.items():
            setattr(settings, name, value)
        yield claude


def doctor(*arguments, output=None):
    output = output or StringIO()
    call_command("doctor", *arguments, stdout=output)
    return re.sub(" +", " ", output.getvalue())


def test_it_says_what_is_set_up_and_calls_nobody(serpapi, claude):
    report = doctor()
    for line in (
        "Database works",
        "SerpApi set up 0 of 200",
        "Duffel off No DUFFEL_API_TOKEN",
        "Flights SerpApi",
    ):
        assert line in report
    assert not serpapi.requests + claude.requests


def test_it_knows_a_public_address(settings):
    assert "Public address off" in doctor()
    settings.VOYAGER_IS_PUBLIC, settings.REDIS_URL = True, ""
    with pytest.raises(CommandError, match="Not working: Public address"):
        doctor()
    settings.VOYAGER_SITE_URL = "http://trips.example.com"
    report = doctor()
    for words in ("with sign-up by invitation", "Without https", "can't reset a password"):
        assert words in report


@pytest.mark.skipif(not TEST_REDIS_URL, reason="Asking for a worker needs VOYAGER_TEST_REDIS_URL.")
def test_a_public_voyager_with_redis_needs_a_worker(settings, monkeypatch):
    monkeypatch.setattr("voyager.doctor.CONNECT_SECONDS", 1)
    settings.VOYAGER_IS_PUBLIC, settings.VOYAGER_SITE_URL = True, "http://trips.example.com"
    with pytest.raises(CommandError, match="Not working: Worker"):
        doctor()


def test_live_it_calls_each_service(serpapi, claude):
    claude.script(Reply("OK"))
    report = doctor("--live")
    assert "Claude works" in report
    assert "SerpApi, flights works" in report


def test_it_names_every_failure_and_no_secret(serpapi, claude, settings):
    settings.SERPAPI_API_KEY = settings.ANTHROPIC_API_KEY = "a-wrong-secret"
    output = StringIO()
    with socket.socket() as silent:  # bound, but not listening
        silent.bind(("127.0.0.1", 0))
        settings.REDIS_URL = f"redis://:a-wrong-secret@127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(CommandError, match="Not working: Redis; Claude; SerpApi"):
            doctor("--live", output=output)
    assert "check ANTHROPIC_API_KEY" in output.getvalue()
    assert "a-wrong-secret" not in output.getvalue()
