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
from functools import cache
from multiprocessing import get_context
from typing import Any

import django
from django.test import Client

from tests.services import postgres

TRIPS, MESSAGES, TOOL_CALLS = 50, 50, 100_000
TIMES, TARGET = 10, 2
RUNS = 5
# These two have to read every row. They are shown, but can't be held to the target.
TOTALS = "Admin, whole log's totals, after the page"
SORTED = "Admin, whole log, slowest first"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], help="only this one")
    parser.add_argument("--only", default="", help="only the pages with this in their name")
    options, worst = parser.parse_args(), 0.0
    for database in [options.database] if options.database else ["sqlite", "postgresql"]:
        print(f"{database:44}{'usual':>10}{'ten times':>10}")
        for name, usual, large in compared(database, options.only):
            worst = max(worst, 0 if name in (TOTALS, SORTED) else large / usual)
            print(f"  {name:42}{usual:7.0f} ms{large:7.0f} ms{large / usual:6.1f} times", flush=True)
    print(f"Worst, apart from a whole log's totals and sorting: {worst:.1f} times. Target: {TARGET}.")
    sys.exit(worst > TARGET)


def compared(database: str, only: str) -> Iterator[tuple[str, float, float]]:
    """Each size has a process and a database. They take turns, so that a busy spell slows both alike."""
    with ExitStack() as stack:
        server = stack.enter_context(postgres()).url if database == "postgresql" else ""
        sizes = [stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for _ in range(2)]
        filling = [size.submit(fill, server, scale) for size, scale in zip(sizes, (1, TIMES), strict=True)]
        urls = [one.result() for one in filling]
        for name in (name for name in urls[0] if only in name):
            runs = [
                [size.submit(timed, name, its[name]).result() for size, its in zip(sizes, urls, strict=True)]
                for _ in range(RUNS)
            ]
            usual, large = map(min, zip(*runs, strict=True))
            yield name, usual, large


def fill(database_url: str, scale: int) -> dict[str, str]:
    os.environ.update(DJANGO_SETTINGS_MODULE="tests.settings", VOYAGER_TEST_DATABASE_URL=database_url)
    django.setup()
    from django.conf import settings
    from django.db import connection

    from benchmarks import large_data
    from trips.accounts.models import User

    settings.ALLOWED_HOSTS = ["testserver"]
    connection.creation.create_test_db(verbosity=0, serialize=False)
    user = User.objects.create_superuser("traveller@example.com")
    trip = large_data.long_trip(user, MESSAGES * scale)
    large_data.more_trips(trip, TRIPS * scale - 1)
    large_data.logs(trip, TOOL_CALLS * scale)
    if connection.vendor == "postgresql":  # as it soon would by itself, unlike SQLite
        connection.cursor().execute("VACUUM ANALYZE")
    browser().force_login(user)
    return dict(pages(trip))


@cache
def browser() -> Client:
    return Client()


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
    whole: dict[str, Any] = {"id__gt": 0}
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
        ("whole log", "agent_toolcall", whole),
        ("whole log, page 50", "agent_toolcall", whole | {"p": 50}),
        ("whole log of one tool", "agent_toolcall", whole | {"name": "search_stays"}),
        ("whole log's failures", "agent_toolcall", whole | {"status__exact": "failed"}),
        ("whole log of a year", "agent_toolcall", whole | year),
        ("model calls", "agent_modelcall", {}),
        ("model calls of one person", "agent_modelcall", {"q": "other7@example.com"}),
        ("searches", "providers_search", {}),
    ]
    for name, table, query in lists:
        yield f"Admin, {name}", f"{reverse(f'admin:{table}_changelist')}?{urlencode(query)}"
    for name, query in ((TOTALS, whole), (SORTED, whole | {"o": -4})):
        yield name, f"{reverse('admin:agent_toolcall_changelist')}?{urlencode(query)}"


def timed(name: str, url: str) -> float:
    started = time.perf_counter()
    response = browser().get(url, headers={"HX-Request": "true"} if name == TOTALS else {})
    assert response.status_code == 200, (url, response.status_code)
    return (time.perf_counter() - started) * 1000


if __name__ == "__main__":
    main()
