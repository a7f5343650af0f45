"""Telling a trip's open pages that something changed.

An event says what to look at again, never what it now is: pages draw from the database. Events are numbered
for each trip, so a page can drop one that it has had, and redraw everything when it has missed one.
"""

import logging
from functools import partial
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction
from django.db.models import F

from trips.models import Trip

logger = logging.getLogger(__name__)

TRIP_CHANGED = "trip"
TRIP_DELETED = "deleted"
NOTICE_POSTED = "notice"


def group_name(trip_id: str) -> str:
    return f"trip.{trip_id}"


def publish(trip_id: str, subject: str, **details: str | int) -> None:
    """Number an event now, and send it once the surrounding transaction has committed."""
    trip = Trip.objects.filter(pk=trip_id)
    counters = ("last_event", "last_change") if subject == TRIP_CHANGED else ("last_event",)
    with transaction.atomic(savepoint=False):
        if trip.update(**dict.fromkeys(counters, F("last_event") + 1)):
            number = trip.values_list("last_event", flat=True).get()
            event = {"type": "trip.event", "number": number, "subject": subject, **details}
            transaction.on_commit(partial(async_to_sync(broadcast), trip_id, event))


async def broadcast(trip_id: str, message: dict[str, Any]) -> None:
    """Best effort: what was saved stays saved, and pages catch up at the next event or connection."""
    layer = get_channel_layer()
    assert layer is not None
    try:
        await layer.group_send(group_name(trip_id), message)
    except Exception as error:
        logger.warning("Could not reach the channel layer: %s", type(error).__name__)
