"""Talking to the offline engine through the real loop and tools, in a scratch database."""

import asyncio
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING

import django

from trips.planning.plan import Change, Plan

if TYPE_CHECKING:
    from agent.models import Turn


@contextmanager
def scratch_install() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="voyager.settings", VOYAGER_DATA_DIR=folder, VOYAGER_OFFLINE="1"
        )
        # Blank, rather than unset, so that no `.env` can name a real database or a paid source.
        os.environ.update(DATABASE_URL="", REDIS_URL="", SERPAPI_API_KEY="", DUFFEL_API_TOKEN="")
        django.setup()
        from voyager import database

        database.migrate_if_embedded()
        yield


class Conversation:
    """A new traveller with one trip, so that nothing is remembered from another conversation."""

    def __init__(self, today: date, plan: Plan | None = None) -> None:
        from trips import changes
        from trips.accounts.models import User

        self._now = datetime.combine(today, time(), UTC)
        self._access = changes.create(User.objects.create_user(f"{User.objects.count()}@example.com"))
        if plan:
            changes.apply(self._access, lambda _: Change(plan, "Planned"))

    @property
    def plan(self) -> Plan:
        return self._access.refreshed().trip.plan

    def say(self, text: str) -> "Turn":
        from agent import turns

        turn = turns.start(self._access, text, engine="offline", now=self._now, rate_limited=False)
        asyncio.run(turns.run(turn))
        turn.refresh_from_db()
        return turn
