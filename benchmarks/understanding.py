"""How often the offline engine gets a whole brief right: `python benchmarks/understanding.py FILE`.

FILE has TravelPlanner's requests, one JSON object a line. Each goes through the real loop and tools, in a
scratch database. It is right if the saved origin, destination, dates, party and budget all are.
The target is 95%.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any

import django

from providers.atlas.spelling import name_key
from providers.money import Money
from providers.places import Place
from trips.planning.brief import Brief

TARGET = 0.95
# The data set is of the United States, to which GeoNames doesn't count these.
AMERICAN = ("US", "PR", "VI", "GU", "AS", "MP")


def is_place(place: object, name: str, *, region: bool) -> bool:
    """Whether it is an American place of that name and kind. The file doesn't say which state is meant."""
    if not isinstance(place, Place) or place.country not in AMERICAN or region == place.is_base:
        return False
    found, wanted = name_key(place.name), name_key(name)
    return found in (wanted, f"{wanted} city", f"{wanted} dc")


def faults(brief: Brief, case: dict[str, Any]) -> Iterator[str]:
    if not is_place(brief.origin, case["org"], region=False):
        yield f"origin {brief.origin and brief.origin.full_name}, not {case['org']}"
    towns = case["visiting_city_number"]
    wanted = brief.destinations
    if not (
        len(wanted) == 1
        and is_place(wanted[0].place, case["dest"], region=towns > 1)
        and (wanted[0].stop_count or 1) == towns
    ):
        found = [(each.place.full_name, each.stop_count or 1) for each in wanted]
        yield f"destinations {found}, not {towns} in {case['dest']}"
    if (str(brief.start), str(brief.end)) != (case["date"][0], case["date"][-1]):
        yield f"dates {brief.start} to {brief.end}, not {case['date'][0]} to {case['date'][-1]}"
    if brief.party.size != case["people_number"]:
        yield f"party of {brief.party.size}, not {case['people_number']}"
    if brief.budget != Money.of(case["budget"], "USD"):
        yield f"budget {brief.budget}, not {case['budget']}"


def briefs(requests: list[str], now: datetime) -> Iterator[Brief]:
    from agent import turns
    from trips import changes
    from trips.accounts.models import User
    from voyager import database

    database.migrate_if_embedded()
    user = User.objects.create_user("benchmark@example.com")
    for request in requests:
        access = changes.create(user)
        asyncio.run(turns.run(turns.start(access, request, engine="offline", now=now, rate_limited=False)))
        yield access.refreshed().trip.plan.brief


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--today", type=date.fromisoformat, default=date(2022, 2, 1))
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.file.read_text(encoding="utf-8").splitlines() if line]
    now, right = datetime.combine(options.today, time(), UTC), 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="voyager.settings", VOYAGER_DATA_DIR=folder, VOYAGER_OFFLINE="1"
        )
        # Blank, rather than unset, so that no `.env` can name a real database or a paid source.
        os.environ.update(DATABASE_URL="", REDIS_URL="", SERPAPI_API_KEY="", DUFFEL_API_TOKEN="")
        django.setup()
        for case, brief in zip(cases, briefs([case["query"] for case in cases], now), strict=True):
            wrong = list(faults(brief, case))
            right += not wrong
            if wrong:
                print(f"{case['query']}\n    {'; '.join(wrong)}")
    print(f"{right} of {len(cases)} right: {right / len(cases):.1%}")
    sys.exit(right < TARGET * len(cases))


if __name__ == "__main__":
    main()
