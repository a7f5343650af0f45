import re
import socket
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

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
