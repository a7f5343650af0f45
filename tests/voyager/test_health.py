import socket

import pytest
from channels.testing import HttpCommunicator
from django.db import connections

from voyager.serving import health

pytestmark = pytest.mark.django_db


async def probe(path, probes=None):
    answer = await HttpCommunicator(probes or health.Probes(None), "GET", path).get_response(30)
    return answer["status"], answer["body"]


OK, UNAVAILABLE = (200, b'{"status": "ok"}'), (503, b'{"status": "unavailable"}')


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(health, "ANSWER_SECONDS", 20)


async def test_a_migration_that_is_missing_makes_it_unready_until_it_is_applied(monkeypatch):
    probes = health.Probes(None)
    monkeypatch.setattr(health, "FRESH_SECONDS", 0)
    with monkeypatch.context() as newer:
        newer.setattr(health, "_newest_migrations", lambda: {("trips", "9999_later")})
        assert await probe("/ready/", probes) == UNAVAILABLE
    assert await probe("/ready", probes) == OK


async def test_without_its_database_it_is_alive_but_not_ready(monkeypatch, caplog):
    monkeypatch.setitem(connections.settings["default"], "NAME", "/no/such/database")
    assert await probe("/ready/") == UNAVAILABLE
    assert await probe("/health/") == OK
    assert "the database can't be used" in caplog.text


async def test_a_redis_that_hangs_is_not_waited_for_and_is_asked_once(settings, monkeypatch):
    monkeypatch.setattr(health, "ANSWER_SECONDS", 0.05)
    monkeypatch.setattr(health, "_database_is_migrated", lambda: True)
    probes = health.Probes(None)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.REDIS_URL = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        assert [await probe("/ready/", probes) for _ in range(3)] == [UNAVAILABLE] * 3
        silent.settimeout(20)
        with silent.accept()[0]:
            silent.setblocking(False)
            with pytest.raises(BlockingIOError):
                silent.accept()
