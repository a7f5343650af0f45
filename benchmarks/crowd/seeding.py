"""Signed-in people with planned trips. This runs in `voyager shell`, on the benchmark's own database."""

import json
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from django.db import transaction
from django.test import Client
from django.utils import timezone

from benchmarks.crowd.model import departure
from benchmarks.random_trips import sample_search
from trips import changes
from trips.accounts.models import User
from trips.models import Revision
from trips.planning.briefing import first_plan, update_brief
from trips.planning.draft import draft
from trips.planning.plan import Change, Plan
from trips.planning.updates import BriefUpdate

ROUTES = [("Boston", "Lisbon"), ("Chicago", "Rome"), ("Toronto", "Paris"), ("San Francisco", "Barcelona")]
SHARED_EVERY = 4


def seed(people: int, path: str) -> None:
    """Write each trip's id, with a cookie for each of its members, to `path`."""
    weeks = cycle([_week(*route) for route in ROUTES])
    trips: dict[str, list[str]] = {}
    with transaction.atomic():
        users = [User.objects.create_user(f"traveller-{number}@example.com") for number in range(people)]
        while users:
            members = [users.pop()]
            access = changes.create(members[0])
            # Shifted each round, or every shared trip would go to the same city.
            if len(trips) % SHARED_EVERY == 0 and users:
                next(weeks)
                members.append(users.pop())
                access.trip.memberships.create(user=members[1], role="editor")
            # No two plans are the same, so that no trip is served by what was cached for another.
            plan = replace(next(weeks), title=f"Week {len(trips) + 1}")
            changes.save(access, Change(plan, "Planned"), via=Revision.Via.PAGE)
            trips[access.trip.pk] = [_cookie(member) for member in members]
    Path(path).write_text(json.dumps(trips))


def _week(origin: str, town: str) -> Plan:
    now = timezone.now()
    brief = {"origin": origin, "destinations": [{"place": town}], "start": departure(), "nights": 7}
    update = BriefUpdate.model_validate(brief | {"adults": 2, "budget": {"amount": 4000, "currency": "USD"}})
    briefed = update_brief(first_plan("", "USD"), update, now.date())
    return draft(briefed.plan, sample_search, now).plan


def _cookie(user: User) -> str:
    client = Client()
    client.force_login(user)
    return "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
