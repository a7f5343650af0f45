"""Pages at the usual size and at ten times that, on SQLite and on a PostgreSQL of the benchmark's own.

Usual is 50 trips in an account, 50 messages in a trip and 100,000 tool calls in the log. A time is the
fastest of several requests through Django's test client, database included. It takes 600 MB of disk.
"""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from multiprocessing import get_context
from typing import Any

import django

from tests.services import postgres

TRIPS, MESSAGES, TOOL_CALLS = 50, 50, 100_000
TIMES, TARGET = 10, 2
RUNS = 5
WHOLE_LOG = "whole log"  # asked for by a link that warns that it is slow, so shown but held to no target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], help="only this one")
    chosen, worst = parser.parse_args().database, 0.0
    for database in [chosen] if chosen else ["sqlite", "postgresql"]:
        with ExitStack() as stack:
            url = stack.enter_context(postgres()).url if database == "postgresql" else ""
            fresh = stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            usual, large = fresh.submit(measure_both, url).result()
        print(f"{database:44}{'usual':>10}{'ten times':>10}")
        for name in usual:
            ratio = large[name] / usual[name]
            worst = max(worst, 0 if WHOLE_LOG in name else ratio)
            print(f"  {name:42}{usual[name]:7.0f} ms{large[name]:7.0f} ms{ratio:6.1f} times", flush=True)
    print(f"Worst, apart from a {WHOLE_LOG}: {worst:.1f} times. Target: {TARGET}.")
    sys.exit(worst > TARGET)


def measure_both(database_url: str) -> tuple[dict[str, float], dict[str, float]]:
    os.environ.update(DJANGO_SETTINGS_MODULE="tests.settings", VOYAGER_TEST_DATABASE_URL=database_url)
    django.setup()
    from django.conf import settings
    from django.db import connection

    settings.ALLOWED_HOSTS = ["testserver"]
    connection.creation.create_test_db(verbosity=0, serialize=False)
    return measure(1), measure(TIMES)


def measure(scale: int) -> dict[str, float]:
    from django.core.cache import cache
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client

    from benchmarks import large_data
    from trips.accounts.models import User

    call_command("flush", interactive=False)
    cache.clear()
    user = User.objects.create_superuser("traveller@example.com")
    trip = large_data.long_trip(user, MESSAGES * scale)
    large_data.more_trips(trip, TRIPS * scale - 1)
    large_data.logs(trip, TOOL_CALLS * scale)
    if connection.vendor == "postgresql":  # as it soon would by itself, unlike SQLite
        connection.cursor().execute("VACUUM ANALYZE")
    client = Client()
    client.force_login(user)
    return {name: min(timed(client, url) for _ in range(RUNS)) for name, url in pages(trip)}


def pages(trip: Any) -> Iterator[tuple[str, str]]:
    from django.urls import reverse
    from django.utils import timezone
    from django.utils.http import urlencode

    from agent.transcript import Place
    from trips.views.panels import TABS

    yield "My trips", "/"
    yield "My trips, a late page", f"/?page={trip.owner.trips.count() // 25}"
    yield "My trips, searched", "/?q=barcelona"
    yield "A trip", trip.get_absolute_url()
    yield "Its earliest messages", reverse("turns", args=[trip.pk, Place.of(trip.turns.all()[14]).order])
    for tab in TABS.values():
        yield f"Its {tab.label} tab", reverse("trips:panel", args=[trip.pk, tab.name])
    yield "Admin", reverse("admin:index")
    yield "Admin, one trip", reverse("admin:trips_trip_change", args=[trip.pk])
    now = timezone.now()
    week, year = ({"created_at__gte": now - timedelta(days), "created_at__lt": now} for days in (7, 365))
    lists: list[tuple[str, str, dict[str, Any]]] = [
        ("trips", "trips_trip", {}),
        ("turns", "agent_turn", {}),
        ("turns, searched for a word", "agent_turn", {"q": "barcelona"}),
        ("turns, searched in vain", "agent_turn", {"q": "zanzibar"}),
        ("turns of one person", "agent_turn", {"q": "other7@example.com"}),
        ("tool calls", "agent_toolcall", {}),
        ("tool calls, page 50", "agent_toolcall", {"p": 50}),
        ("tool calls of one tool", "agent_toolcall", {"name": "search_stays"}),
        ("tool calls that failed", "agent_toolcall", {"status__exact": "failed"}),
        ("tool calls, slowest first", "agent_toolcall", {"o": -4}),
        ("tool calls of a week", "agent_toolcall", week),
        ("tool calls of a year", "agent_toolcall", year),
        (f"tool calls, {WHOLE_LOG}", "agent_toolcall", {"id__gt": 0}),
        ("model calls", "agent_modelcall", {}),
        ("model calls of one person", "agent_modelcall", {"q": "other7@example.com"}),
        ("searches", "providers_search", {}),
    ]
    for name, table, query in lists:
        yield f"Admin, {name}", f"{reverse(f'admin:{table}_changelist')}?{urlencode(query)}"


def timed(client: Any, url: str) -> float:
    started = time.perf_counter()
    response = client.get(url)
    assert response.status_code == 200, (url, response.status_code)
    return (time.perf_counter() - started) * 1000


if __name__ == "__main__":
    main()
