"""Telling a trip's open pages that something changed.

An event says what to look at again, never what it now is: pages draw from the database. Events are numbered
for each trip, so a page can drop one that it has had, and redraw everything when it has missed one.
"""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction
from django.db.models import F, QuerySet

from trips import precompiled
from trips.models import Trip

logger = logging.getLogger(__name__)

TRIP_CHANGED = "trip"
TRIP_DELETED = "deleted"
NOTICE_POSTED = "notice"

_held: ContextVar[tuple[str, list[dict[str, Any]]] | None] = ContextVar("held_events", default=None)


def group_name(trip_id: str) -> str:
    return f"trip.{trip_id}"


def publish(trip_id: str, subject: str, **details: str | int) -> None:
    """Number an event now, and send it once the surrounding transaction has committed."""
    with transaction.atomic(savepoint=False):
        if _count_event(trip_id, is_change=subject == TRIP_CHANGED):
            [number] = _last_event(trip_id)
            event = {"type": "trip.event", "number": number, "subject": subject, **details}
            transaction.on_commit(partial(_send, trip_id, event))


@precompiled.update
def _count_event(trip_id: str, *, is_change: bool) -> precompiled.Change:
    counters = ("last_event", "last_change") if is_change else ("last_event",)
    return Trip.objects.filter(pk=trip_id), dict.fromkeys(counters, F("last_event") + 1)


@precompiled.select
def _last_event(trip_id: str) -> QuerySet[Trip, int]:
    return Trip.objects.filter(pk=trip_id).values_list("last_event", flat=True)


def _send(trip_id: str, event: dict[str, Any]) -> None:
    held_for, held = _held.get() or ("", [])
    if trip_id == held_for:
        held.append(event)
    else:
        async_to_sync(broadcast)(trip_id, event)


@asynccontextmanager
async def held_back(trip_id: str) -> AsyncIterator[list[dict[str, Any]]]:
    """The trip's events are sent only after this block, so that whoever caused them can see them first."""
    held: list[dict[str, Any]] = []
    token = _held.set((trip_id, held))
    try:
        yield held
    finally:
        _held.reset(token)
        for event in held:
            await broadcast(trip_id, event)


async def broadcast(trip_id: str, message: dict[str, Any]) -> None:
    """Best effort: what was saved stays saved, and pages catch up at the next event or connection."""
    layer = get_channel_layer()
    assert layer is not None
    try:
        await layer.group_send(group_name(trip_id), message)
    except Exception as error:
        logger.warning("Could not reach the channel layer: %s", type(error).__name__)
