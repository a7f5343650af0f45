"""A search that is already cached, from the hot cache and from the database, through the real adapters.

Runs on a scratch SQLite, or on VOYAGER_TEST_DATABASE_URL and VOYAGER_TEST_REDIS_URL where they are set.
"""

import os
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from statistics import median, quantiles

import django

TARGET_MS = 10
RUNS = 200


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection

    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0)
    try:
        slowest = measure()
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)
    print(f"Slowest median: {slowest:.1f} ms. Target: {TARGET_MS} ms.")
    sys.exit(slowest > TARGET_MS)


def measure() -> float:
    from django.conf import settings
    from django.core.cache import cache
    from django.utils import timezone

    from providers import atlas, gateway
    from providers.queries import ExperienceQuery, FlightLeg, FlightQuery, Party, StayQuery
    from tests.standins.serpapi import SerpApiStandIn
    from tests.standins.wikivoyage import WikivoyageStandIn

    out, place, party = timezone.localdate() + timedelta(days=90), atlas.find("Barcelona").place, Party(2)
    back = out + timedelta(days=7)
    legs = (FlightLeg(("SFO",), ("BCN",), out), FlightLeg(("BCN",), ("SFO",), back))
    queries = (
        FlightQuery(legs=legs, party=party, currency="USD"),
        StayQuery(place=place, check_in=out, check_out=back, party=party, currency="USD"),
        ExperienceQuery(place=place),
    )
    medians = []
    with SerpApiStandIn() as serpapi, WikivoyageStandIn() as wikivoyage:
        serpapi.configure(settings)
        wikivoyage.configure(settings)
        for query in queries:
            first = gateway.search(query)
            assert first.offers, first.problem
            for level, prepare in (("hot", lambda: None), ("database", cache.clear)):
                times = [
                    timed(prepare, lambda query=query: gateway.search(query).cached) for _ in range(RUNS)
                ]
                medians.append(median(times))
                print(
                    f"{len(first.offers):3} {query.kind:12}{first.source:20}{level:9}"
                    f"median {medians[-1]:4.1f} ms, 95th percentile {quantiles(times, n=20)[-1]:4.1f} ms"
                )
    return max(medians)


def timed(prepare: Callable[[], None], search: Callable[[], bool]) -> float:
    prepare()
    started = time.perf_counter()
    was_cached = search()
    milliseconds = (time.perf_counter() - started) * 1000
    assert was_cached
    return milliseconds


if __name__ == "__main__":
    main()
